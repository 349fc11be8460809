package circuit

import (
	"fmt"
	"slices"
	"strings"

	"gatecraft/logic"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// maxListedLoops is the number of nested chips with a loop of gates that the error of a chip names.
const maxListedLoops = 3

// ListUnstableChips returns the position of the first block of each chip that can oscillate. Those blocks are on
// while it does, and the circuit around it may settle all the same.
func (p Plan) ListUnstableChips() (positions []world.Pos) {
	canOscillate := map[*world.Design]bool{}
	hasAny := false
	for _, block := range p.Blocks.Palette {
		if _, isKnown := canOscillate[block.Design]; block.Design != nil && !isKnown {
			def, err := compile.Definition(block.Design)
			canOscillate[block.Design] = err == nil && !def.Timeless()
			hasAny = hasAny || canOscillate[block.Design]
		}
	}
	if !hasAny {
		return nil
	}
	for pos, block := range p.Blocks.Blocks {
		if block.Piece == 0 && canOscillate[block.Design] {
			positions = append(positions, pos)
		}
	}
	return positions
}

// NewOscillationError returns the error of the oscillating chip whose first block is at pos.
func (p Plan) NewOscillationError(pos world.Pos) error {
	design := p.Blocks.At(pos).Design
	description := fmt.Sprintf("the chip %s at %v oscillates", design.Name, pos.Sub(p.origin))
	if loops := listNestedLoops(design, "", map[*world.Design]bool{}); len(loops) > 0 {
		description += "; it has a loop of gates in " + strings.Join(loops[:min(len(loops), maxListedLoops)], ", and in ")
	}
	return &table.OscillationError{Description: description}
}

// listNestedLoops describes the chips inside design that have a loop of gates of their own, one of each design that is
// not in isVisited. location says where design is, and is empty for the outermost chip.
func listNestedLoops(design *world.Design, location string, isVisited map[*world.Design]bool) (loops []string) {
	if design.Circuit == nil {
		return nil
	}
	for pos, block := range design.Circuit.Blocks.Blocks {
		if block.Design == nil || block.Piece != 0 || isVisited[block.Design] {
			continue
		}
		isVisited[block.Design] = true
		innerLocation := fmt.Sprintf("%s at %v%s", block.Design.Name, pos, location)
		if def, err := compile.Definition(block.Design); err == nil && def.HasOwnLoop() {
			loops = append(loops, "its chip "+innerLocation)
		}
		loops = append(loops, listNestedLoops(block.Design, " inside "+innerLocation, isVisited)...)
	}
	return loops
}

// ChipMonitor finds the chips of a running plan that oscillate.
type ChipMonitor struct {
	plan      Plan
	sim       *logic.Sim
	positions []world.Pos
	// marks has the signal of each of positions, and levels is scratch space for reading them.
	marks  logic.Bundle
	levels table.Bits
}

// NewChipMonitor returns the monitor of plan, whose blocks sim runs.
func NewChipMonitor(plan Plan, sim *logic.Sim) *ChipMonitor {
	m := &ChipMonitor{plan: plan, sim: sim, positions: plan.ListUnstableChips()}
	signals := make([]logic.Signal, len(m.positions))
	for index, pos := range m.positions {
		if found := sim.Signals(pos); len(found) > 0 {
			signals[index] = found[0]
		}
	}
	m.marks = logic.NewBundle(signals)
	m.levels = table.NewBits(len(signals))
	return m
}

// CheckChips returns a [table.OscillationError] if any chip oscillated in its last tick.
func (m *ChipMonitor) CheckChips() error {
	m.sim.ReadBundle(m.marks, m.levels)
	if !slices.ContainsFunc(m.levels, func(word uint64) bool { return word != 0 }) {
		return nil
	}
	index := 0
	for !m.levels.Has(index) {
		index++
	}
	return m.plan.NewOscillationError(m.positions[index])
}
