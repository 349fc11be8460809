package kernel

import (
	"encoding/binary"
	"fmt"
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/graph"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// State is everything that the future of an [EventDriven] construct depends on.
//
// Its encoding has the levels of the driver words, the last clock levels of the gate words, a varint for each timer,
// the length-prefixed state of each chip, and one byte for [ChipSet.IsDirty].
type State struct {
	on, lastClock []byte
	// Timers is as [EventDriven.Timers].
	Timers []Timer
	// Chips holds the state of each chip.
	Chips      []world.ChipState
	chipsDirty bool
}

// LastClockWords yields the index and the [Word.LastClock] of each word that contains gates.
func (s State) LastClockWords(yield func(int, uint64) bool) {
	for w := range len(s.lastClock) / 8 {
		if !yield(w, readWord(s.lastClock, w)) {
			return
		}
	}
}

// readWord returns the little-endian word with index w in data, or 0 past the end of data.
func readWord(data []byte, w int) uint64 {
	if 8*w >= len(data) {
		return 0
	}
	return binary.LittleEndian.Uint64(data[8*w:])
}

// StateDecoder decodes the states of the constructs that are loaded from one graph. It is immutable.
type StateDecoder struct {
	driverWords, gateWords int
	timers                 timerList
	programs               []*chip.Program
}

// NewStateDecoder returns the decoder for g, whose chips must be linked.
func NewStateDecoder(g *graph.Graph) *StateDecoder {
	d := &StateDecoder{
		driverWords: countWords(g.LaneCount),
		gateWords:   countWords(g.GateCount),
		timers:      newTimerList(g),
	}
	for i := range g.Chips {
		d.programs = append(d.programs, g.Chips[i].Program)
	}
	return d
}

// WordBytes returns the size of the fixed part of an encoded state, which precedes the timers and chips.
func (d *StateDecoder) WordBytes() int { return 8 * (d.driverWords + d.gateWords) }

// MaxBytes returns the size of an encoded state whose memories are full, less a few bytes for each of their pages.
func (d *StateDecoder) MaxBytes() int {
	size := d.WordBytes() + binary.MaxVarintLen32*(len(d.timers)+len(d.programs)+1)
	for _, program := range d.programs {
		size += program.StateBytes() + int(program.MemoryBytes())
	}
	return size
}

// Decode is the inverse of [EventDriven.AppendState], for untrusted data. The result refers to data.
func (d *StateDecoder) Decode(data []byte) (State, error) {
	r := codec.NewReader(data)
	state := State{Timers: slices.Clone(d.timers), Chips: make([]world.ChipState, len(d.programs))}
	state.on = r.Take(8 * d.driverWords)
	state.lastClock = r.Take(8 * d.gateWords)
	for i := range state.Timers {
		state.Timers[i].Elapsed = uint32(r.UintBelow(uint64(state.Timers[i].Every)))
	}
	for i, program := range d.programs {
		chipState, err := world.DecodeChipState(r.Bytes())
		r.Fail(err)
		r.Fail(program.CheckState(chipState))
		state.Chips[i] = chipState
	}
	state.chipsDirty = r.Bool()
	if err := r.Close(); err != nil {
		return State{}, fmt.Errorf("the state of %d bytes does not fit the construct: %w", len(data), err)
	}
	return state, nil
}

// AppendState appends the encoded [State] of e to data.
func (e *EventDriven) AppendState(data []byte) []byte {
	words := e.Words()
	for w := range e.driverWords {
		data = binary.LittleEndian.AppendUint64(data, words[w].On)
	}
	for w := range e.gateWords {
		data = binary.LittleEndian.AppendUint64(data, words[w].LastClock)
	}
	for _, t := range e.timers {
		data = codec.AppendUint(data, t.Elapsed)
	}
	for _, b := range e.chips.banks {
		for i := range b.count {
			data = codec.AppendBytes(data, b.copies.State(i).Encode())
		}
	}
	return codec.AppendBool(data, e.chips.IsDirty())
}

// RestoreState sets e to state, runs tickCount ticks from there, and returns the work of those ticks.
func (e *EventDriven) RestoreState(state State, tickCount int) (work int64) {
	words := e.Words()
	for w := range words {
		words[w].On = readWord(state.on, w)
		words[w].LastClock = readWord(state.lastClock, w)
	}
	copy(e.timers, state.Timers)
	e.chips.restoreStates(state.Chips)
	e.initializeInputs(words)
	e.chips.SetDirty(state.chipsDirty)
	return e.RunTicks(RunOptions{Ticks: tickCount, Allowance: Unlimited}).Work
}

// EndReplay is [EventDriven.RestoreState] after [EventDriven.BeginReplay]. It keeps the marks of the lanes that
// changed in the replay, so viewers see no difference.
func (e *EventDriven) EndReplay(state State, tickCount int) (work int64) {
	words := e.Words()
	replayed := slices.Clone(words)
	changed := slices.Clone(e.marks.changed)
	work = e.RestoreState(state, tickCount)
	for w := range words {
		words[w].Fast = replayed[w].Fast
	}
	e.marks.changed = changed
	e.marks.includeAllWords()
	return work
}
