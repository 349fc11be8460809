package compile

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

// pendingModule is a tap, a display, a number input or one block of a chip, while its construct is compiled.
type pendingModule struct {
	block  world.Block
	device uint32
	// isRunning is set for the first block of a chip that is in the graph.
	isRunning bool
	// next is the following block in the row of a chip.
	next *pendingModule
	// tapBundles holds the bundles on the back and the front of a tap.
	tapBundles [2]int
	// outputs has the source of each bit that the block drives, and displayed that of each bit of a display.
	outputs, displayed []graph.Source
}

// isCompleteChip reports whether m is the first block of a chip whose row has all its blocks.
func (m *pendingModule) isCompleteChip() bool {
	if m.block.Design == nil || m.block.Piece != 0 {
		return false
	}
	length := 0
	for piece := m; piece != nil; piece = piece.next {
		length++
	}
	return length == m.block.Design.Length()
}

// selectModules fills r.numbers, and r.chips with the chips that can run, grouped by design.
func (r *resolver) selectModules() {
	designRanks := map[*world.Design]int{}
	var design *world.Design
	var entry *designEntry
	for _, module := range r.modules {
		if module.block.Kind == world.Number {
			r.numbers = append(r.numbers, module)
		}
		if !module.isCompleteChip() {
			continue
		}
		if module.block.Design != design {
			design = module.block.Design
			entry = lookUpDesign(design)
		}
		// An invalid chip is refused before it is placed, unless it is part of the terrain. It then does nothing.
		module.isRunning = entry.checkState(design, module.block.ChipState) == nil
		if !module.isRunning {
			continue
		}
		r.chips = append(r.chips, module)
		if designRanks[design] == 0 {
			designRanks[design] = len(designRanks) + 1
		}
	}
	if len(designRanks) > 1 {
		slices.SortStableFunc(r.chips, func(a, b *pendingModule) int {
			return designRanks[a.block.Design] - designRanks[b.block.Design]
		})
	}
}

// sortSourcesByChipPin sorts the drivers that are not gates, and the number inputs, in the order in which chips read
// them, so that their levels can be copied a word at a time.
func (r *resolver) sortSourcesByChipPin() {
	sources := r.driverDevices
	for len(sources) > 0 && r.pending.roleOf(sources[0]).IsGate() {
		sources = sources[1:]
	}
	if len(sources) < 2 && len(r.numbers) < 2 {
		return
	}
	ranks := map[contact]int{}
	for _, module := range r.chips {
		for piece := module; piece != nil; piece = piece.next {
			for _, c := range r.pending.contactsOf(piece.device) {
				isFromChip := c.kind == toDriver && r.pending.roleOf(c.target) == world.RoleChip
				if c.pin == pinA && !isFromChip && ranks[c] == 0 {
					ranks[c] = len(ranks) + 1
				}
			}
		}
	}
	rankOf := func(device uint32) int {
		rank := ranks[contact{device, toDriver, pinA}]
		for _, c := range r.pending.contactsOf(device) {
			rank = cmp.Or(rank, ranks[contact{c.target, c.kind, pinA}])
		}
		return cmp.Or(rank, math.MaxInt32)
	}
	slices.SortStableFunc(sources, func(a, b uint32) int { return rankOf(a) - rankOf(b) })
	slices.SortStableFunc(r.numbers, func(a, b *pendingModule) int { return rankOf(a.device) - rankOf(b.device) })
}

// addModuleLanes adds the number inputs and the chips to the graph, and sets the outputs of their blocks.
func (r *resolver) addModuleLanes() {
	for _, module := range r.numbers {
		for bit := range module.block.Width {
			module.outputs = append(module.outputs, r.graph.AddNumberBit(module.block.Value>>bit&1 != 0))
		}
		r.deviceSources[module.device] = module.outputs[0]
	}
	r.graph.Chips = slices.Grow(r.graph.Chips, len(r.chips))
	for _, module := range r.chips {
		added := r.graph.AddChip(module.block.Design)
		added.State = module.block.ChipState
		added.Oscillating = module.block.On
		for piece := module; piece != nil; piece = piece.next {
			// Every block of a chip shows whether the chip oscillates.
			r.deviceSources[piece.device] = graph.LaneSource(added.OscillationLane())
			if _, port := piece.block.Ports(); port != nil {
				for _, pin := range port.Pins {
					piece.outputs = append(piece.outputs, graph.LaneSource(added.FirstLane+pin))
				}
			}
		}
	}
}

// resolveModuleInputs finds the sources that taps and displays show and that chips read.
func (r *resolver) resolveModuleInputs() {
	for _, module := range r.modules {
		switch module.block.Kind.Role() {
		case world.RoleTap:
			r.deviceSources[module.device] = *r.bundles.sourceOf(module.tapBundles[pinB], 0)
		case world.RoleDisplay:
			for bit := range module.block.Bits() {
				module.displayed = append(module.displayed, r.resolveInput(module.device, pinA, bit))
			}
			r.deviceSources[module.device] = module.displayed[0]
		default:
		}
	}
	for index, module := range r.chips {
		for piece := module; piece != nil; piece = piece.next {
			if port, _ := piece.block.Ports(); port != nil {
				for bit, pin := range port.Pins {
					r.graph.Chips[index].Inputs[pin] = r.resolveInput(piece.device, pinA, bit)
				}
			}
		}
	}
}
