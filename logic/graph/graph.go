// Package graph defines the intermediate form of one construct: its drivers, chips and connections, without positions.
//
// Package compile produces a [Graph] from blocks, package kernel loads one to run it,
// and package speculation encodes one to send it to a worker.
package graph

import (
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/world"
)

// Source identifies what an input reads. 0 is an undriven input, which is off. The values from 1 to
// [Graph.LaneCount] are lanes plus 1, and the joins follow them.
type Source uint32

// LaneSource returns the Source of the driver, number bit or chip output in lane.
func LaneSource(lane int) Source { return Source(lane + 1) }

// Graph is one construct with its initial state.
//
// Every stored bit has a lane: first the Drivers, then the NumberBits, then the outputs of the Chips, each of which
// starts at a multiple of 64. Build it in that order, and add the joins last.
type Graph struct {
	// Drivers lists GateCount gates and flip-flops, and then the switches, buttons and clocks.
	Drivers   []Driver
	GateCount int
	// NumberBits holds the initial level of each bit of each number input.
	NumberBits []bool
	// Chips that have the same design are adjacent.
	Chips     []Chip
	LaneCount int
	// GateInputs holds the two sources of each gate.
	GateInputs [][2]Source
	// Joins lists the sources of each wired OR. All of them are lower than the Source of the join itself.
	Joins [][]Source
}

// Driver is a part with one output lane. Its fields are those of [world.Block].
type Driver struct {
	Every, Elapsed uint32
	Kind           world.Kind
	On             bool
	LastClock      world.ClockSample
}

// Chip is one placed copy of a design.
type Chip struct {
	Design *world.Design
	// Program is the compiled Design. It is nil until the graph is linked, which a kernel requires.
	Program *chip.Program
	// State is the initial state, as in [world.State.ChipState].
	State       world.ChipState
	Oscillating bool
	// FirstLane is the lane of the first output.
	FirstLane int
	// Inputs holds the source of each input pin.
	Inputs []Source
}

// OscillationLane returns the lane after the outputs of c, which is on while c oscillates.
func (c *Chip) OscillationLane() int { return c.FirstLane + len(c.Design.Outputs) }

// Reset empties g and keeps the capacity of the slices that every construct uses.
func (g *Graph) Reset() {
	*g = Graph{Drivers: g.Drivers[:0], GateInputs: g.GateInputs[:0], Joins: g.Joins[:0]}
}

// AddDriver gives driver the next lane. Gates and flip-flops must be added before other drivers.
func (g *Graph) AddDriver(driver Driver) Source {
	g.Drivers = append(g.Drivers, driver)
	if driver.Kind.Role().IsGate() {
		g.GateCount++
	}
	g.LaneCount++
	return Source(g.LaneCount)
}

// AddNumberBit gives the next lane to one bit of a number input, whose initial level is on.
func (g *Graph) AddNumberBit(on bool) Source {
	g.NumberBits = append(g.NumberBits, on)
	g.LaneCount++
	return Source(g.LaneCount)
}

// AddChip appends a chip of design with undriven inputs. The result is valid until the next call.
func (g *Graph) AddChip(design *world.Design) *Chip {
	firstLane := (g.LaneCount + 63) &^ 63
	g.Chips = append(g.Chips, Chip{Design: design, FirstLane: firstLane, Inputs: make([]Source, len(design.Inputs))})
	added := &g.Chips[len(g.Chips)-1]
	g.LaneCount = added.OscillationLane() + 1
	return added
}

// Or returns a source that is on while sum or operand is on. The joins from index firstOwnedJoin on must have no
// reader but the caller: if sum is one of them, Or extends it instead of adding a join.
func (g *Graph) Or(sum, operand Source, firstOwnedJoin int) Source {
	if sum == 0 || operand == 0 || sum == operand {
		return max(sum, operand)
	}
	if index := g.JoinIndex(sum); index >= firstOwnedJoin {
		g.Joins[index] = append(g.Joins[index], operand)
		return sum
	}
	index := len(g.Joins)
	g.Joins = slices.Grow(g.Joins, 1)[:index+1]
	g.Joins[index] = append(g.Joins[index][:0], sum, operand)
	return g.JoinSource(index)
}

// JoinIndex returns the index of source in g.Joins, or a negative number if source is not a join.
func (g *Graph) JoinIndex(source Source) int { return int(source) - 1 - g.LaneCount }

// JoinSource is the inverse of [Graph.JoinIndex].
func (g *Graph) JoinSource(index int) Source { return Source(g.LaneCount + 1 + index) }

// CountChipGates returns the number of gates inside the chips of g, which must be linked.
func (g *Graph) CountChipGates() (count int) {
	for copies := range g.ChipGroups {
		count += len(copies) * copies[0].Program.Def().Gates()
	}
	return count
}

// ChipGroups yields each run of adjacent chips that have the same design.
func (g *Graph) ChipGroups(yield func([]Chip) bool) {
	for rest := g.Chips; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Design == rest[0].Design {
			count++
		}
		if !yield(rest[:count]) {
			return
		}
		rest = rest[count:]
	}
}
