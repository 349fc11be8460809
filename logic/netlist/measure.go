package netlist

import (
	"slices"
	"strings"
)

// measureModel computes the size and depth that m has when flattened, without flattening it.
func (f *netlistFile) measureModel(m *model, path []string) error {
	path = append(path, m.name)
	m.size = -1
	size := int64(1 + len(m.nets))
	for _, p := range m.parts {
		size += int64(1 + len(p.In)*(1+len(p.Rows)))
		if p.cell != nil {
			size += int64(len(p.cell.Design.Nodes))
		}
	}
	isPin := map[*model]map[string]bool{}
	for _, c := range m.copies {
		inner := f.models[c.model]
		switch {
		case inner == nil && strings.HasPrefix(c.model, "$"):
			return f.newLineError(
				c.line,
				"the Yosys cell %s cannot be read from BLIF: give the Verilog itself, or run synth before write_blif",
				c.model,
			)
		case inner == nil || inner.blackBox:
			return f.newLineError(c.line, "the model %q is not defined in this file: add it", c.model)
		case inner.size < 0:
			cycle := slices.Concat(path[slices.Index(path, inner.name):], []string{inner.name})
			return f.newLineError(c.line, "a model cannot contain itself: %s", strings.Join(cycle, " contains "))
		case inner.size == 0 && len(path) <= MaxDepth:
			if err := f.measureModel(inner, path); err != nil {
				return err
			}
		}
		m.depth = max(m.depth, inner.depth+1)
		if int64(len(path))+inner.depth > MaxDepth {
			return f.newLineError(c.line, "models are nested more than %d deep: flatten some of them", MaxDepth)
		}
		if isPin[inner] == nil {
			isPin[inner] = inner.listPins()
		}
		for _, b := range c.bindings {
			if !isPin[inner][b.pin] {
				return f.newLineError(c.line, "the model %q has no pin %q", c.model, b.pin)
			}
		}
		size += inner.size + int64(len(c.bindings))
		if size > f.maxSize {
			return f.newSizeError(c.line)
		}
	}
	m.size = size
	if size > f.maxSize {
		return f.newSizeError(m.line)
	}
	return nil
}

func (f *netlistFile) newSizeError(line int) error {
	return f.newLineError(
		line,
		"flattened, the netlist would have more than %d nets, parts and connections, which is the limit",
		f.maxSize,
	)
}

func (m *model) listPins() map[string]bool {
	pins := map[string]bool{}
	for _, p := range slices.Concat(m.inputs, m.outputs) {
		pins[m.nets[p.net]] = true
	}
	return pins
}
