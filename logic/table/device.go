package table

import (
	"context"
	"errors"
	"math/bits"
	"strings"

	"gatecraft/internal/bitset"
)

// Device is a running circuit, local or remote.
type Device interface {
	// Run carries out the steps in order, going on from the state that the previous call left.
	// No step depends on what an earlier one read, so a device may overlap them or take many at
	// once, as long as every Read is filled in as if it had not.
	//
	// Run returns the number of steps that it completed, and an error unless that is all of
	// them: [ErrUnsettled] if the next one did not settle. It keeps nothing of the steps.
	Run(ctx context.Context, steps []Step) (done int, err error)
}

// ErrUnsettled is the error of a circuit that oscillates: the circuit is wrong, not the device.
var ErrUnsettled = errors.New("the circuit does not settle")

// OscillationError is the [ErrUnsettled] of a circuit in which a chip oscillates.
type OscillationError struct {
	// Description is a clause that gives the name and the position of the chip.
	Description string
}

func (e *OscillationError) Error() string { return ErrUnsettled.Error() + " (" + e.Description + ")" }

// Unwrap returns [ErrUnsettled].
func (e *OscillationError) Unwrap() error { return ErrUnsettled }

// Step sets some inputs together, lets the circuit run, and then perhaps reads its outputs.
type Step struct {
	// Set marks the inputs to set, and Levels holds their new levels. Both have room for every
	// input, and steps may share them.
	Set, Levels Bits
	Pace        Pace
	// Read, unless it is nil, has room for every output, and the device overwrites it with them.
	Read Bits
}

// Inputs yields the index and the new level of each input that the step sets.
func (s Step) Inputs(yield func(pin int, on bool) bool) {
	for i, word := range s.Set {
		for ; word != 0; word &= word - 1 {
			if pin := i*64 + bits.TrailingZeros64(word); !yield(pin, s.Levels.Has(pin)) {
				return
			}
		}
	}
}

// Pace says how far a circuit runs once its inputs are set.
type Pace uint8

const (
	// Settle runs the circuit, with its clock parts standing still, until nothing changes.
	Settle Pace = iota
	// Tick runs exactly one tick, clock parts included.
	Tick
)

// AppendPulse appends the steps that turn the marked inputs on and then off, settling after each.
func AppendPulse(steps []Step, inputs Bits) []Step {
	return append(steps, Step{Set: inputs, Levels: inputs}, Step{Set: inputs, Levels: make(Bits, len(inputs))})
}

// Pins names a circuit's pins. Everywhere else a pin is its index in one of these lists.
type Pins struct{ Inputs, Outputs []string }

// IsClock reports whether an input of this name is pulsed when nothing else drives it.
func IsClock(name string) bool { return strings.EqualFold(name, "clock") }

// Bits holds one bit for each pin: pin i is bit i%64 of word i/64.
type Bits = bitset.Set

// NewBits returns Bits for pinCount pins, all off. It is never nil.
func NewBits(pinCount int) Bits { return bitset.New(pinCount) }
