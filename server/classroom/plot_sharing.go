package classroom

import (
	"fmt"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// maxGuests is the maximum number of guests of one plot.
const maxGuests = 32

// updatePlot applies edit to the plot of owner in a transaction of its own, so its caller must not hold the mutex.
func (r *PlotRegistry) updatePlot(owner world.PlayerID, edit func(*classrules.Plot) error) error {
	return r.db.update(func() error {
		old := r.getOwnedPlot(owner)
		if old == nil {
			return errNoPlot
		}
		plot := *old
		err := edit(&plot)
		if err == nil {
			r.putPlot(plot)
		}
		return err
	})
}

// Share lets guest build on the plot of owner or, if guest is 0, makes it public.
func (r *PlotRegistry) Share(owner, guest world.PlayerID) error {
	return r.updatePlot(owner, func(plot *classrules.Plot) error {
		switch {
		case guest == 0:
			plot.Public = true
			plot.Viewable = false
		case r.people.findPerson(guest) == nil:
			return ErrPersonNotFound
		case len(plot.Guests) >= maxGuests:
			return fmt.Errorf("a plot has at most %d guests: unshare it first", maxGuests)
		case !slices.Contains(plot.Owners, guest):
			plot.Guests = withPlayer(plot.Guests, guest)
		}
		return nil
	})
}

// Show lets everyone look at the plot of owner, and withdraws any right of theirs to try or copy it. Guests stay.
func (r *PlotRegistry) Show(owner world.PlayerID) error {
	return r.updatePlot(owner, func(plot *classrules.Plot) error {
		plot.Public = false
		plot.Viewable = true
		return nil
	})
}

// Unshare makes the plot of owner private.
func (r *PlotRegistry) Unshare(owner world.PlayerID) error {
	return r.updatePlot(owner, func(plot *classrules.Plot) error {
		plot.MakePrivate()
		return nil
	})
}
