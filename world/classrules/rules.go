package classrules

import (
	"errors"
	"fmt"
	"slices"

	"gatecraft/world"
)

// Plot is the owners of a plot and their sharing settings.
type Plot struct {
	Number PlotNumber `json:"Number"`
	// Name is that of its owners, as everyone sees it. It is empty while there are none.
	Name string `json:"Name"`
	// Guests may do all that Owners may, but hand it in.
	Owners []world.PlayerID `json:"Owners"`
	Guests []world.PlayerID `json:"Guests"`
	// Public lets every student flip its switches and copy from it.
	Public bool `json:"Public"`
	// Viewable lets everyone see its blocks and signals, but not the insides of its chips.
	Viewable bool `json:"Viewable,omitempty"`
}

// Rules is who may do what just now. It never changes, so any goroutine may read it.
// The zero Rules let students build anywhere.
type Rules struct {
	Grid Grid
	// Frozen keeps all but staff from moving, building and flipping, and ChatOff from chatting.
	Frozen, ChatOff bool
	Plots           map[PlotNumber]*Plot
}

// Principal is a player in a role.
type Principal struct {
	Player world.PlayerID
	Role   Role
}

// Operation is something that is done to a block.
type Operation uint8

// The operations. Copy covers packing, exporting and checking too.
const (
	Change Operation = iota
	Flip
	Copy
)

var (
	errVisitor = errors.New("a visitor can only look: to build, join with the personal code from your teacher")
	errFrozen  = errors.New("the teacher has frozen the class: wait until it is thawed")
)

// CheckBatch returns why principal may not apply batch, or nil.
func (r *Rules) CheckBatch(principal Principal, batch *world.Batch) error {
	if err := r.checkPerson(principal, Change); err != nil || !r.Grid.Exists() {
		return err
	}
	for _, patch := range batch.Patches {
		number := r.Grid.At(patch.Chunk.Origin())
		plotBox := r.Grid.Box(number)
		for _, edit := range patch.Edits {
			if pos := patch.Chunk.At(edit.Cell); !plotBox.Contains(pos) {
				return fmt.Errorf("%v is on a path, where nobody can build: keep within the plot", pos)
			}
		}
		if err := r.checkPlot(principal, Change, number); err != nil {
			return err
		}
	}
	for _, flip := range batch.Flips {
		if err := r.checkPlot(principal, Flip, r.Grid.At(flip.Pos)); err != nil {
			return err
		}
	}
	for _, change := range batch.SpeedChanges {
		if err := r.checkPlot(principal, Change, r.Grid.At(change.Pos)); err != nil {
			return err
		}
	}
	return nil
}

// CheckBox returns why principal may not apply operation to everything in box, or nil. Paths hold nothing, and do not
// count.
func (r *Rules) CheckBox(principal Principal, operation Operation, box world.Box) error {
	if err := r.checkPerson(principal, operation); err != nil || !r.Grid.Exists() || principal.Role.IsStaff() {
		return err
	}
	grid := r.Grid
	box = world.BoxOf(box.Min, box.Max)
	for z := grid.getCellIndex(box.Min.Z + Margin); z <= grid.getCellIndex(box.Max.Z-Margin); z++ {
		for x := grid.getCellIndex(box.Min.X + Margin); x <= grid.getCellIndex(box.Max.X-Margin); x++ {
			if err := r.checkPlot(principal, operation, getPlotNumber(x, z)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Rules) checkPerson(principal Principal, operation Operation) error {
	switch {
	case principal.Role == Visitor:
		return errVisitor
	case r.IsFrozen(principal.Role) && operation != Copy:
		return errFrozen
	}
	return nil
}

func (r *Rules) checkPlot(principal Principal, operation Operation, number PlotNumber) error {
	plot := r.Plots[number]
	switch {
	case principal.Role.IsStaff(), number == Commons && operation != Change:
		return nil
	case number == Commons:
		return errors.New("only staff can build on the commons: go to your own plot")
	case plot == nil:
		return fmt.Errorf("plot %d is nobody's: go to your own", number)
	case slices.Contains(plot.Owners, principal.Player),
		slices.Contains(plot.Guests, principal.Player),
		plot.Public && operation != Change:
		return nil
	case plot.Name == "":
		return fmt.Errorf("plot %d is nobody's: go to your own", number)
	}
	return fmt.Errorf("this is the plot of %s, who has not shared it with you", plot.Name)
}

// CheckMove returns why people in a role may not move, or nil.
func (r *Rules) CheckMove(role Role) error {
	if r.IsFrozen(role) {
		return errFrozen
	}
	return nil
}

// IsFrozen reports whether people in a role are frozen.
func (r *Rules) IsFrozen(role Role) bool { return r.Frozen && !role.IsStaff() }

// RestrictControls returns what is left of a player's controls: when frozen they can look around, and stay in the air.
func (r *Rules) RestrictControls(role Role, controls world.Controls) world.Controls {
	if r.IsFrozen(role) {
		controls.Keys &= world.KeyFly
	}
	return controls
}
