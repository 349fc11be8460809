package yosys

import "slices"

// expandWiredAnds turns the AND cells that Yosys makes of a wand net back into drivers, so that a z has no effect.
// Those cells have no source position, and for more than two drivers they form a chain.
func expandWiredAnds(flat *netlist) {
	if len(flat.wiredAndNets) == 0 {
		return
	}
	generatedAnds := map[net]*cell{}
	for _, c := range flat.cells {
		isAnd := c.cellType == andType && checkEqualWidths(c) == nil ||
			c.cellType == reduceAndType && len(c.getOutput()) == 1
		if isAnd && len(c.getOutput()) > 0 && c.definition.value.Attributes.Source == "" {
			generatedAnds[c.getOutput()[0]] = c
		}
	}
	pending := slices.DeleteFunc(slices.Clone(flat.cells), func(c *cell) bool {
		return len(c.outputs) == 0 || len(c.getOutput()) == 0 || !flat.wiredAndNets[c.getOutput()[0]]
	})
	isExpanded := map[*cell]bool{}
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		output := c.getOutput()
		if isExpanded[c] || generatedAnds[output[0]] != c {
			continue
		}
		isExpanded[c] = true
		for _, bit := range output {
			flat.wiredAndNets[bit] = true
		}
		for operand := range slices.Chunk(slices.Concat(c.getInputs()...), len(output)) {
			flat.cells = append(flat.cells, c.deriveCell(bufferType, operand, slices.Clone(output)))
			if inner := generatedAnds[operand[0]]; inner != nil {
				pending = append(pending, inner)
			}
		}
	}
	flat.cells = slices.DeleteFunc(flat.cells, func(c *cell) bool { return isExpanded[c] })
}
