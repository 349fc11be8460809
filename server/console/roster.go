package console

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// cardLifetime is how long new codes stay in memory, to be printed. They are never written to disk.
const cardLifetime = 30 * time.Minute

const csvContentType = "text/csv; charset=utf-8"

type rosterPageData struct {
	classOverview
	NeverJoined []world.PlayerID
	Batches     []cardBatch
}

func (rosterPageData) getTemplateName() string { return "roster" }

func (c *console) serveRosterPage(w http.ResponseWriter, r *http.Request) error {
	overview, err := c.buildOverview(r.Context())
	if err != nil {
		return err
	}
	var neverJoined []world.PlayerID
	for _, row := range overview.Rows {
		if row.ID != "" && row.Joined.IsZero() {
			neverJoined = append(neverJoined, row.Player)
		}
	}
	return c.renderPage(w, r, "Roster", rosterPageData{overview, neverJoined, c.listBatches()})
}

// cardBatch is the cards that one command made.
type cardBatch struct {
	Name    string
	Created time.Time
	Cards   []classrules.Card
}

// listBatches returns every batch that still has a card to print, newest first.
func (c *console) listBatches() (batches []cardBatch) {
	for name, created := range c.cardBatches.listEntries() {
		outcome, _ := c.cardBatches.get(name)
		if cards := c.filterWorkingCards(outcome.Cards); len(cards) > 0 {
			batches = append(batches, cardBatch{name, created, cards})
		}
	}
	slices.SortFunc(batches, func(a, b cardBatch) int { return b.Created.Compare(a.Created) })
	return batches
}

// filterWorkingCards returns the cards whose codes still work, with the current name and id of each holder.
func (c *console) filterWorkingCards(cards []classrules.Card) (working []classrules.Card) {
	for _, card := range cards {
		if person, works := c.services.Class.FindByCode(card.Code); works {
			working = append(working, classrules.Card{Player: person.Player, ID: person.ID, Name: person.Name, Code: card.Code})
		}
	}
	return working
}

// findCardBatch returns the outcome that a request names, with only the cards whose codes still work.
func (c *console) findCardBatch(r *http.Request) (classrules.Outcome, error) {
	outcome, ok := c.cardBatches.get(r.FormValue("batch"))
	if !ok {
		return classrules.Outcome{}, errors.New("these codes can no longer be shown, though they still work: if they are " +
			"lost, make new cards on the Roster page")
	}
	outcome.Cards = c.filterWorkingCards(outcome.Cards)
	return outcome, nil
}

type cardsPageData struct {
	classrules.Outcome
	Invite  invitation
	Batch   string
	Minutes float64
}

func (cardsPageData) getTemplateName() string { return "cards" }

func (c *console) serveCardsPage(w http.ResponseWriter, r *http.Request) error {
	outcome, err := c.findCardBatch(r)
	if err != nil {
		return err
	}
	return c.renderPage(w, r, "Cards",
		cardsPageData{outcome, c.buildInvitation(), r.FormValue("batch"), cardLifetime.Minutes()})
}

func (c *console) serveCardsCSV(w http.ResponseWriter, r *http.Request) error {
	outcome, err := c.findCardBatch(r)
	if err != nil {
		return err
	}
	return sendDownload(w, "codes.csv", csvContentType,
		func(file io.Writer) error { return classroom.WriteCodes(file, outcome.Cards) })
}
