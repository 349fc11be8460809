package compile

import (
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// invalidator erases the nets and lists the constructs that edits may change.
type invalidator struct {
	wiring     *Wiring
	constructs []kernel.ConstructID
}

// invalidateEdit handles one edit of r, which must still have its old layout.
// It returns the [Wiring.CompileCost] of the constructs that it adds to the list.
func (v *invalidator) invalidateEdit(r *Region, edit *Edit) (cost int) {
	firstAdded := len(v.constructs)
	if isWholeChunkEdit(edit) {
		v.invalidateRegion(r, edit)
	} else {
		visitEditedCells(r, edit, v.invalidateFace)
	}
	for _, id := range v.constructs[firstAdded:] {
		cost += v.wiring.CompileCost(id)
	}
	return cost
}

// invalidateRegion invalidates everything in r, and everything that touches its parts before or after edit.
func (v *invalidator) invalidateRegion(r *Region, edit *Edit) {
	for signal := range r.layout.PlainSignalCount() {
		v.invalidateSignal(r, signal)
	}
	for _, face := range world.Dirs {
		if neighbor := r.neighbors[face]; neighbor != nil && neighbor.layout != nil {
			visitBorder(r, edit, face, v.invalidateFace)
		}
	}
}

func (v *invalidator) invalidateFace(r *Region, cell world.Cell, face world.Dir) {
	if signal, ok := r.layout.Signal(cell, face); ok {
		v.invalidateSignal(r, signal)
	}
}

// invalidateSignal invalidates the construct that owns the device or the segment with index signal in r.
func (v *invalidator) invalidateSignal(r *Region, signal int) {
	if signal < len(r.slots) {
		v.invalidateConstruct(r.slots[signal].Owner)
	} else {
		v.invalidateConstruct(v.wiring.nets.eraseNet(r, signal-len(r.slots)))
	}
}

func (v *invalidator) invalidateConstruct(id kernel.ConstructID) {
	if c := &v.wiring.constructs[id]; id != 0 && !c.invalid {
		c.invalid = true
		v.constructs = append(v.constructs, id)
	}
}
