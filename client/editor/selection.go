package editor

import (
	"context"
	"errors"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Selection is the parts in a box. Terrain is never selected.
type Selection struct {
	// Box is the bounding box of Parts.
	Box   world.Box
	Parts []world.Pos
}

// Select selects the parts in box, those in the contiguous layers of parts above and below it, and the remaining pieces
// of any selected chip.
func (v *View) Select(box world.Box) (s Selection) {
	selectedPieces := map[world.Pos]bool{}
	selectLayer := func(y int32) (found bool) {
		slice := box
		slice.Min.Y, slice.Max.Y = y, y
		for p := range slice.Positions {
			b := v.Block(p)
			found = found || b.Kind.Role() != world.RoleNone
			if b.Design == nil && b.Kind.Role() != world.RoleNone {
				s.Parts = append(s.Parts, p)
			} else if b.Design != nil && !selectedPieces[p] {
				for at := range v.PiecePositions(p) {
					s.Parts = append(s.Parts, at)
					selectedPieces[at] = true
				}
			}
		}
		return found
	}
	for y := box.Min.Y; y <= box.Max.Y; y++ {
		selectLayer(y)
	}
	for y, hasParts := box.Max.Y+1, len(s.Parts) > 0; hasParts; y++ {
		hasParts = selectLayer(y)
	}
	for y, hasParts := box.Min.Y-1, len(s.Parts) > 0; hasParts; y-- {
		hasParts = selectLayer(y)
	}
	return newSelection(s.Parts)
}

// SelectPart selects the part at p, or the whole chip that it is a piece of.
func (v *View) SelectPart(p world.Pos) Selection {
	if v.Block(p).Kind.Role() == world.RoleNone {
		return Selection{}
	}
	return newSelection(slices.Collect(v.PiecePositions(p)))
}

func newSelection(parts []world.Pos) Selection {
	if len(parts) == 0 {
		return Selection{}
	}
	return Selection{computeBounds(parts), parts}
}

// SelectPlacedParts selects the parts that batch places.
func SelectPlacedParts(batch *world.Batch) Selection {
	var parts []world.Pos
	for p, b := range batch.Blocks {
		if b.Kind.Role() != world.RoleNone {
			parts = append(parts, p)
		}
	}
	return newSelection(parts)
}

// IsEmpty reports whether nothing is selected.
func (s Selection) IsEmpty() bool { return len(s.Parts) == 0 }

// BuildClearBatch returns the edit that removes the remaining parts of s and then applies nextEdit, which may be nil.
func (v *View) BuildClearBatch(s Selection, nextEdit *world.Batch) *world.Batch {
	var builder world.BatchBuilder
	for p := range v.ReadParts(s).Blocks {
		builder.Set(p, world.Block{})
	}
	if nextEdit != nil {
		builder.SetAll(nextEdit, world.Pos{})
	}
	return builder.Batch()
}

// ReadParts returns the remaining parts of s, as [View.BlockWithState] returns them.
func (v *View) ReadParts(s Selection) *world.Batch {
	var builder world.BatchBuilder
	for _, p := range s.Parts {
		if b := v.BlockWithState(p); b.Kind.Role() != world.RoleNone {
			builder.Set(p, b)
		}
	}
	return builder.Batch()
}

var errSelectionGone = errors.New("nothing is left of the selection")

// Copy calls onComplete with the parts of s, at their positions and with their exact state. It does so at once if the
// client knows the state, and otherwise in a later [Editor.Poll].
func (e *Editor) Copy(s Selection, onComplete func(*world.Batch, error)) {
	if err := e.CheckPermission(classrules.Copy, s.Box); err != nil {
		onComplete(nil, err)
		return
	}
	view := e.NewView()
	parts := view.ReadParts(s)
	isStateKnown := true
	for p, b := range parts.Blocks {
		_, active := view.getChunk(p).Signal(p.Cell(), world.East)
		isStateKnown = isStateKnown && !active && b.Design == nil && !b.Kind.Role().IsTimed()
	}
	switch {
	case parts.Size() == 0:
		onComplete(nil, errSelectionGone)
	case isStateKnown && e.client.Unanswered() == 0, !slices.ContainsFunc(parts.Palette, hasState):
		onComplete(parts, nil)
	default:
		export := e.client.StartFilteredExport(s.Box, listChipPositions(parts))
		e.Tasks.RunInBackground(func(ctx context.Context) func() {
			states, err := export.Wait(ctx)
			if err == nil {
				parts = withStates(parts, states)
			}
			return func() { onComplete(parts, err) }
		})
	}
}
