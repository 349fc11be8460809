package console

import (
	"net/http"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/world"
)

// maxListedLoads is the number of plots that the health page lists.
const maxListedLoads = 10

// Health is how a server is doing.
type Health struct {
	// Median and Worst are of the last minute's ticks.
	Median, Worst time.Duration
	MaxPlayers    int
	// Memory is what the server holds, and MachineMemory what there is, or 0 if that is unknown. Both are in bytes.
	Memory, MachineMemory int64
	// Disk says why edits are refused, or is nil.
	Disk error
}

type loadRow struct {
	classroom.PlotLoad
	Name  string
	Owner world.PlayerID
}

type healthPageData struct {
	Health
	Players int
	Budget  time.Duration
	Loads   []loadRow
}

func (healthPageData) getTemplateName() string { return "health" }

func (c *console) serveHealthPage(w http.ResponseWriter, r *http.Request) error {
	allLoads, err := c.services.Monitor.ListLoads(r.Context())
	if err != nil {
		return err
	}
	present, err := c.services.Monitor.ListOnline(r.Context())
	if err != nil {
		return err
	}
	class := c.services.Class
	var loads []loadRow
	for _, load := range allLoads[:min(len(allLoads), maxListedLoads)] {
		row := loadRow{PlotLoad: load, Name: "Nobody's"}
		if plot := class.Rules().Plots[load.Plot]; plot != nil && len(plot.Owners) > 0 {
			row.Name = class.GetDisplayNames().RenamePlot(plot).Name
			row.Owner = plot.Owners[0]
		} else if person, err := class.GetPerson(load.Builder); err == nil {
			row.Name = class.GetDisplayNames()[person.Player]
			row.Owner = person.Player
		} else if class.Rules().Grid.Exists() && load.Plot == 0 {
			row.Name = "The commons"
		}
		loads = append(loads, row)
	}
	return c.renderPage(w, r, "Health", healthPageData{c.services.Monitor.GetHealth(), len(present), world.Tick, loads})
}
