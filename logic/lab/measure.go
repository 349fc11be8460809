package lab

import (
	"strings"

	"gatecraft/logic/chip"
	"gatecraft/world"
)

// countGates excludes the chips themselves, so that packing a circuit does not change its count.
// A RAM or a ROM counts as the gates that it takes to build one.
func countGates(def *chip.Def) int {
	gateCount := def.Gates() - (len(def.AllScopes()) - 1)
	for _, instance := range def.Macros {
		if instance.Macro.Memory != nil {
			gateCount += instance.Macro.CountMemoryGates() - 1
		}
	}
	return gateCount
}

// computeMacroDelay returns the number of gates on the longest path through macro.
func computeMacroDelay(macro *chip.Macro) int {
	switch {
	case macro.Netlist != nil:
		return computeDelay(macro.Netlist)
	case macro.Memory != nil:
		return macro.Memory.AddressBits
	}
	return macro.Design.CountOperations()
}

// computeDelay returns the maximum number of gates on a path that ends at an output, or at a flip-flop that an output
// depends on. A path starts at an input or with a flip-flop, and a cycle counts each of its gates once.
func computeDelay(def *chip.Def) (longest int) {
	p := pathAnalysis{
		def:        def,
		visitOrder: make([]int, len(def.Parts)),
		pathLength: make([]int, len(def.Parts)),
		done:       make([]bool, len(def.Parts)),
	}
	for _, out := range def.Outputs {
		p.endpoints = append(p.endpoints, out.Net)
	}
	for i := 0; i < len(p.endpoints); i++ {
		p.visit(p.endpoints[i])
		longest = max(longest, p.pathLength[p.endpoints[i]])
	}
	return longest
}

// pathAnalysis finds the cycles with Tarjan's algorithm, and the longest path to each part.
type pathAnalysis struct {
	def                    *chip.Def
	endpoints, stack       []chip.Net
	visitOrder, pathLength []int
	done                   []bool
	visitCount             int
}

// visit returns the lowest visit order among the unfinished parts that net depends on.
func (p *pathAnalysis) visit(net chip.Net) (lowLink int) {
	if p.visitOrder[net] != 0 {
		return p.visitOrder[net]
	}
	p.visitCount++
	p.visitOrder[net] = p.visitCount
	lowLink = p.visitCount
	first := len(p.stack)
	inputs := p.def.Parts[net].In
	p.stack = append(p.stack, net)
	if p.def.Parts[net].Op.IsFlipFlop() {
		p.endpoints = append(p.endpoints, inputs...)
		inputs = nil
	} else if p.def.Parts[net].Op == chip.MacroInstance {
		p.endpoints = append(p.endpoints, inputs...)
		inputs = p.def.ListDependencies(net)
	}
	for _, in := range inputs {
		if order := p.visit(in); p.done[in] {
			p.pathLength[net] = max(p.pathLength[net], p.pathLength[in])
		} else {
			lowLink = min(lowLink, order)
		}
	}
	if lowLink < p.visitOrder[net] {
		return lowLink
	}
	before, gates := 0, 0
	for _, member := range p.stack[first:] {
		before = max(before, p.pathLength[member])
		if part := p.def.Parts[member]; part.Op == chip.MacroInstance {
			gates += computeMacroDelay(p.def.Macros[part.MacroIndex].Macro)
		} else if isGate(part) {
			gates++
		}
	}
	for _, member := range p.stack[first:] {
		p.pathLength[member] = before + gates
		p.done[member] = true
	}
	p.stack = p.stack[:first]
	return lowLink
}

// isGate excludes the buffers that represent a chip's outputs. Only their names distinguish them from buffers that a
// player placed.
func isGate(p chip.Part) bool {
	if p.Op == chip.And && len(p.In) == 1 {
		return strings.HasPrefix(p.Name, world.Buffer.String()+" at ")
	}
	return p.Op != chip.Input && p.Op != chip.MacroOutput && !p.Op.Instant()
}
