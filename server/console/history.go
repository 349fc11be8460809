package console

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// defaultRollbackAge is how far back the history page's form goes by default.
const defaultRollbackAge = 10 * time.Minute

// parseTarget reads the parameters that all of the history's pages share. One that is missing is 0.
func parseTarget(r *http.Request) (target history.Target, from int, err error) {
	parseNumber := func(name string) int {
		number, parseErr := strconv.ParseUint(cmp.Or(r.FormValue(name), "0"), 10, 31)
		if parseErr != nil {
			err = fmt.Errorf("the address is mistyped: its %s must be a whole number", name)
		}
		return int(number)
	}
	target = history.Target{
		Player: world.PlayerID(parseNumber("player")),
		Plot:   classrules.PlotNumber(parseNumber("plot")),
		Before: uint32(parseNumber("before")),
		Undo:   parseNumber("undo"),
	}
	from = parseNumber("from")
	if text := r.FormValue("time"); text != "" && target.Time.UnmarshalText([]byte(text)) != nil {
		err = errors.New("the time needs a date and a time zone, as in 2030-05-17T16:00:00+02:00")
	}
	return target, from, err
}

func (c *console) getAuthorName(player world.PlayerID) string {
	if player == world.SystemPlayerID {
		return "Teacher or server"
	}
	return cmp.Or(c.services.Class.GetDisplayNames()[player], "A deleted person")
}

// describeRollback names the work that a rollback of player on plot reverts. Either may be 0.
func (c *console) describeRollback(player world.PlayerID, plot classrules.PlotNumber) string {
	switch {
	case player == 0:
		return fmt.Sprint("plot ", plot)
	case plot == 0:
		return "the work of " + c.getAuthorName(player)
	}
	return fmt.Sprintf("the work of %s on plot %d", c.getAuthorName(player), plot)
}

type historyEntry struct {
	history.Entry
	Name string
	// IsSystem is set for the server's own edits, which are on every plot, and so are offered for rolling back by the
	// plot.
	IsSystem bool
	// Subject is set for a rollback.
	Subject string
}

type historyPageData struct {
	history.Target
	Subject     string
	HasPlots    bool
	People      []classroom.Person
	Entries     []historyEntry
	From, Older int
}

func (historyPageData) getTemplateName() string { return "history" }

func (c *console) serveHistoryPage(w http.ResponseWriter, r *http.Request) error {
	target, from, err := parseTarget(r)
	if err != nil {
		return err
	}
	list, err := c.services.History.List(r.Context(), history.Filter{Player: target.Player, Plot: target.Plot, From: from})
	if err != nil {
		return err
	}
	page := historyPageData{
		Target:   target,
		HasPlots: c.services.Class.Rules().Grid.Exists(),
		People:   c.services.Class.ListPeople(),
		From:     from,
		Older:    list.Older,
	}
	page.Time = time.Now().Add(-defaultRollbackAge).Truncate(time.Minute)
	if target.Player != 0 || target.Plot != 0 {
		page.Subject = c.describeRollback(target.Player, target.Plot)
	}
	for _, listed := range list.Entries {
		entry := historyEntry{
			Entry:    listed,
			Name:     c.getAuthorName(listed.Player),
			IsSystem: listed.Player == world.SystemPlayerID,
		}
		if listed.Rollback != nil {
			entry.Subject = c.describeRollback(listed.Rollback.Player, listed.Rollback.Plot)
		}
		page.Entries = append(page.Entries, entry)
	}
	return c.renderPage(w, r, "History", page)
}

type rollbackPageData struct {
	history.Preview
	Target  history.Target
	Subject string
	Scenes  []sceneView
}

func (rollbackPageData) getTemplateName() string { return "history-rollback" }

func (c *console) serveRollbackPage(w http.ResponseWriter, r *http.Request) error {
	target, _, err := parseTarget(r)
	if err != nil {
		return err
	}
	preview, err := c.services.History.Preview(r.Context(), target)
	if err != nil {
		return err
	}
	scenes := c.buildSceneViews(preview.Scenes, c.services.Class.Rules())
	return c.renderPage(w, r, "Roll back",
		rollbackPageData{preview, target, c.describeRollback(preview.Rollback.Player, preview.Rollback.Plot), scenes})
}

func (c *console) handleRollback(w http.ResponseWriter, r *http.Request) error {
	target, _, err := parseTarget(r)
	if err != nil {
		return err
	}
	effect, err := c.services.History.RollBack(r.Context(), target)
	if err != nil {
		return err
	}
	rollback := effect.Rollback
	redirect(
		w,
		"history?"+url.Values{"player": {fmt.Sprint(rollback.Player)}, "plot": {fmt.Sprint(rollback.Plot)}}.Encode(),
	)
	return nil
}
