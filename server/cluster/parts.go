package cluster

import (
	"fmt"
	"slices"
)

// partLabelFormat is the "NUMBER/COUNT" label of one part of a message or of a journal entry. NUMBER starts at 1.
const partLabelFormat = "%d/%d"

// labelledPart is a part of a payload that is too long for one NATS message.
type labelledPart struct {
	label string
	data  []byte
}

// splitPayload cuts payload into parts of at most partBytes. An empty payload is one empty part.
func splitPayload(payload []byte, partBytes int) []labelledPart {
	parts := make([]labelledPart, max((len(payload)+partBytes-1)/partBytes, 1))
	for i := range parts {
		parts[i] = labelledPart{
			label: fmt.Sprintf(partLabelFormat, i+1, len(parts)),
			data:  payload[i*partBytes : min((i+1)*partBytes, len(payload))],
		}
	}
	return parts
}

// partAssembler joins the parts of one sender's payloads. The zero value is ready to use.
type partAssembler struct {
	// parts holds the data of the incomplete payload.
	parts [][]byte
}

// addPart returns the payload that part completes, if any. A first part discards an incomplete payload, whose
// sender may have died. A part that is malformed or out of sequence discards it too, and is an error.
func (a *partAssembler) addPart(part labelledPart) (payload []byte, isComplete bool, err error) {
	earlier := a.parts
	a.parts = nil
	var number, count int
	if _, err := fmt.Sscanf(part.label, partLabelFormat, &number, &count); err != nil {
		return nil, false, fmt.Errorf("parse part label %q: %w", part.label, err)
	}
	if number == 1 {
		earlier = nil
	}
	if number != len(earlier)+1 {
		return nil, false, fmt.Errorf("received part %d of %d, expected part %d", number, count, len(earlier)+1)
	}
	if count == 1 {
		return part.data, true, nil
	}
	parts := append(slices.Clip(earlier), part.data)
	if number < count {
		a.parts = parts
		return nil, false, nil
	}
	return slices.Concat(parts...), true, nil
}
