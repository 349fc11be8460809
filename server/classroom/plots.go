package classroom

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

var errNoPlot = errors.New("that takes a plot: only students have one, and only in a world made with --terrain " +
	"classroom")

// PlotRegistry owns the plots of a class, with their owners and guests.
type PlotRegistry struct {
	db     *database
	grid   classrules.Grid
	people *PersonRegistry
	// byNumber has immutable values: a change replaces the pointer.
	byNumber map[classrules.PlotNumber]*classrules.Plot
	byOwner  map[world.PlayerID]classrules.PlotNumber
	// version is incremented by each change of a plot.
	version uint64
}

func newPlotRegistry(db *database, grid classrules.Grid, people *PersonRegistry) *PlotRegistry {
	return &PlotRegistry{
		db: db, grid: grid, people: people,
		byNumber: map[classrules.PlotNumber]*classrules.Plot{},
		byOwner:  map[world.PlayerID]classrules.PlotNumber{},
	}
}

// findPlot returns the plot number, which must not be modified, or nil.
func (r *PlotRegistry) findPlot(number classrules.PlotNumber) *classrules.Plot {
	return r.byNumber[number]
}

// getPlotNumber returns the number of the plot that player owns, or [classrules.Commons].
func (r *PlotRegistry) getPlotNumber(player world.PlayerID) classrules.PlotNumber {
	return r.byOwner[player]
}

// getOwnedPlot returns the plot that player owns, which must not be modified, or nil.
func (r *PlotRegistry) getOwnedPlot(player world.PlayerID) *classrules.Plot {
	return r.byNumber[r.byOwner[player]]
}

// getUnusedPlotNumber returns the number of the next new plot. Numbers are never reused.
func (r *PlotRegistry) getUnusedPlotNumber() classrules.PlotNumber {
	return classrules.PlotNumber(len(r.byNumber) + 1)
}

func (r *PlotRegistry) copyPlots() map[classrules.PlotNumber]*classrules.Plot {
	return maps.Clone(r.byNumber)
}

func (r *PlotRegistry) indexPlot(plot *classrules.Plot) {
	if old := r.byNumber[plot.Number]; old != nil {
		for _, player := range old.Owners {
			if r.byOwner[player] == plot.Number {
				delete(r.byOwner, player)
			}
		}
	}
	r.byNumber[plot.Number] = plot
	for _, player := range plot.Owners {
		r.byOwner[player] = plot.Number
	}
}

// putPlot stores plot, and names it after its owners.
func (r *PlotRegistry) putPlot(plot classrules.Plot) {
	names := make([]string, len(plot.Owners))
	for i, player := range plot.Owners {
		names[i] = r.people.findPerson(player).Name
	}
	plot.Name = strings.Join(names, " and ")
	r.version++
	r.indexPlot(&plot)
	putJSON(r.db, kindPlot, int64(plot.Number), &plot)
}

// assignPlot gives player a new plot, if the world has plots and they have none. Their person must be stored.
func (r *PlotRegistry) assignPlot(player world.PlayerID) {
	if r.grid.Exists() && r.getPlotNumber(player) == classrules.Commons {
		r.addPlotOwner(player, r.getUnusedPlotNumber())
	}
}

// addPlotOwner moves player to the plot number, which it creates if necessary. A player who leaves a plot
// without owners stays its guest, and so can copy their work from it.
func (r *PlotRegistry) addPlotOwner(player world.PlayerID, number classrules.PlotNumber) {
	if old := r.getOwnedPlot(player); old != nil {
		vacated := *old
		vacated.Owners = withoutPlayer(vacated.Owners, player)
		if len(vacated.Owners) == 0 {
			vacated.MakePrivate()
			vacated.Guests = []world.PlayerID{player}
		}
		r.putPlot(vacated)
	}
	plot := classrules.Plot{Number: number}
	if old := r.byNumber[number]; old != nil {
		plot = *old
	}
	plot.Owners = withPlayer(plot.Owners, player)
	plot.Guests = withoutPlayer(plot.Guests, player)
	r.putPlot(plot)
}

// removeFromPlots removes player from all owners and guests. A plot that is left without owners becomes private.
func (r *PlotRegistry) removeFromPlots(player world.PlayerID) {
	for _, old := range r.byNumber {
		if plot := *old; slices.Contains(plot.Owners, player) || slices.Contains(plot.Guests, player) {
			plot.Owners = withoutPlayer(plot.Owners, player)
			plot.Guests = withoutPlayer(plot.Guests, player)
			if len(plot.Owners) == 0 {
				plot.MakePrivate()
			}
			r.putPlot(plot)
		}
	}
}

// GetPlot returns the plot that player owns, or nil.
func (r *PlotRegistry) GetPlot(player world.PlayerID) *classrules.Plot {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	return r.getOwnedPlot(player)
}

// CheckOwnWork returns an error unless box counts as the own work of principal, for a check or a submission.
func (r *PlotRegistry) CheckOwnWork(principal classrules.Principal, box world.Box) error {
	if plot := r.GetPlot(principal.Player); plot != nil && !principal.Role.IsStaff() {
		if own := r.grid.Box(plot.Number); !own.Contains(box.Min) || !own.Contains(box.Max) {
			return errors.New("a lab must lie wholly on your own plot: lay it out there")
		}
	}
	return nil
}

// FindFormerPlot returns the plot that player left vacant when they were paired, or [classrules.Commons].
func (r *PlotRegistry) FindFormerPlot(player world.PlayerID) classrules.PlotNumber {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	return r.findFormerPlot(player)
}

// findFormerPlot relies on addPlotOwner, which keeps the last owner of a vacated plot as its only guest.
// Of several such plots it returns the newest.
func (r *PlotRegistry) findFormerPlot(player world.PlayerID) classrules.PlotNumber {
	former := classrules.Commons
	for number, plot := range r.byNumber {
		if len(plot.Owners) == 0 && slices.Contains(plot.Guests, player) {
			former = max(former, number)
		}
	}
	return former
}

// transferPlots makes kept an owner of ownedPlot, and a guest of every other plot that either entry could build on.
func (r *PlotRegistry) transferPlots(kept, removed world.PlayerID, ownedPlot classrules.PlotNumber) {
	isEither := func(player world.PlayerID) bool { return player == kept || player == removed }
	for _, old := range r.byNumber {
		if !slices.ContainsFunc(old.Owners, isEither) && !slices.ContainsFunc(old.Guests, isEither) {
			continue
		}
		plot := *old
		plot.Owners = slices.DeleteFunc(slices.Clone(old.Owners), isEither)
		plot.Guests = slices.DeleteFunc(slices.Clone(old.Guests), isEither)
		if plot.Number == ownedPlot {
			plot.Owners = append(plot.Owners, kept)
		} else {
			plot.Guests = append(plot.Guests, kept)
		}
		if len(plot.Owners) == 0 {
			// No owner is left to end its sharing, and findFormerPlot would give the plot to any guest.
			plot = classrules.Plot{Number: plot.Number, Guests: []world.PlayerID{kept}}
		}
		r.putPlot(plot)
	}
}

// withPlayer returns a copy of players that has player once, at the end.
func withPlayer(players []world.PlayerID, player world.PlayerID) []world.PlayerID {
	return append(withoutPlayer(players, player), player)
}

// withoutPlayer returns a copy of players without player.
func withoutPlayer(players []world.PlayerID, player world.PlayerID) []world.PlayerID {
	return slices.DeleteFunc(slices.Clone(players), func(other world.PlayerID) bool { return other == player })
}
