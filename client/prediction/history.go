package prediction

import (
	"slices"

	"gatecraft/net/protocol"
	"gatecraft/world"
)

// input is the controls of one tick, with the body that they were applied to.
type input struct {
	bodyBefore world.Body
	controls   world.Controls
}

// inputHistory holds at least the last [protocol.MaxReplayedInputs] inputs, oldest first.
type inputHistory struct{ inputs []input }

func (h *inputHistory) add(latest input) {
	if len(h.inputs) == 2*protocol.MaxReplayedInputs {
		h.inputs = slices.Delete(h.inputs, 0, protocol.MaxReplayedInputs)
	}
	h.inputs = append(h.inputs, latest)
}

// rewindTo removes and returns the inputs from the latest one that was applied to body, or nil if there is none.
func (h *inputHistory) rewindTo(body world.Body) []input {
	for i, candidate := range slices.Backward(h.inputs) {
		if candidate.bodyBefore == body {
			removed := slices.Clone(h.inputs[i:])
			h.inputs = h.inputs[:i]
			return removed
		}
	}
	return nil
}
