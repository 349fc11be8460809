package verilog

import (
	"fmt"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl"
)

// macroPlan is how all instances of one macro are written.
type macroPlan struct {
	design *rtl.Design
	// edges is the result of findPinEdges.
	edges map[rtl.NodeID]pinEdge
}

// planMacros returns the plan of each macro of def, and whether all of them are clocked straight from their pins.
func planMacros(def *chip.Def) (plans map[*chip.Macro]macroPlan, areClockedByPins bool) {
	plans = map[*chip.Macro]macroPlan{}
	areClockedByPins = true
	for _, instance := range def.Macros {
		if _, isPlanned := plans[instance.Macro]; isPlanned {
			continue
		}
		plan := macroPlan{design: simplifyDesign(instance.Macro.Design)}
		var isClockedByPins bool
		plan.edges, isClockedByPins = findPinEdges(plan.design)
		plans[instance.Macro] = plan
		areClockedByPins = areClockedByPins && isClockedByPins
	}
	return plans, areClockedByPins
}

// newMacroWriter returns the writer of the macro instance at index. The nets of its pins must have been declared.
func (m *writer) newMacroWriter(index int) *macroWriter {
	instance := m.Def.Macros[index]
	design := m.plans[instance.Macro].design
	w := &macroWriter{
		out: m.out, scope: m.scope, prefix: fmt.Sprintf("chip%d_", index),
		design: design, start: design.ImportSnapshot(instance.Start),
		outputs: m.names[instance.Net+1:][:len(design.Pins.Outputs)],
	}
	for _, net := range m.Def.Parts[instance.Net].In {
		w.inputs = append(w.inputs, m.names[net])
	}
	return w
}

// writeMacroProcesses writes each macro as a process, and returns the updates that pass it its inputs.
func (m *writer) writeMacroProcesses() (updates []registerUpdate) {
	scopes := m.Def.AllScopes()
	for index, instance := range m.Def.Macros {
		for _, update := range m.newMacroWriter(index).writeProcess() {
			update.depth = scopes[m.Def.Parts[instance.Net].Scope].Depth
			updates = append(updates, update)
		}
	}
	return updates
}

// isMacroPart reports whether a [macroWriter] writes the logic of part.
func isMacroPart(part *chip.Part) bool {
	return part.Op == chip.MacroInstance || part.Op == chip.MacroOutput
}
