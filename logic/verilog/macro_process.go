package verilog

import (
	"fmt"
	"strings"

	"gatecraft/logic/rtl"
)

// writeProcess writes the design as one process, which settles it in zero time by the rules of package rtl whenever
// one of the returned registers changes. Each of those holds up to 64 inputs, and its next value is the pins.
func (w *macroWriter) writeProcess() (inputUpdates []registerUpdate) {
	w.declareState()
	var inputWords []string
	for index, pins := range concatenateWords(w.inputs) {
		name := w.allocateName(fmt.Sprint("inputs_", index))
		next := w.allocateName(fmt.Sprint("pins_", index))
		w.writeLine("reg [63:0] %s;", name)
		w.writeLine("wire [63:0] %s = %s;", next, pins)
		inputWords = append(inputWords, name)
		inputUpdates = append(inputUpdates, registerUpdate{register: name, next: next})
	}
	evaluate := w.declareEvaluation(inputWords)
	w.assignOutputs()
	triggers, lastLevels := w.declareTriggerLevels()
	hasChanged := w.allocateName("has_changed")
	w.writeLine("reg %s;", hasChanged)
	saveLevels := func(indentation string) {
		for _, trigger := range triggers {
			w.writeLine("%s%s = %s;", indentation, lastLevels[trigger], w.nodes[trigger])
		}
	}

	w.beginInitialBlock()
	for index, name := range inputWords {
		w.writeLine("  %s = %s;", name, formatLiteral(w.start.Inputs[index]))
	}
	w.writeLine("  %s;", evaluate)
	saveLevels("  ")
	if len(inputWords) == 0 {
		w.writeLine("end")
		return nil
	}
	w.writeDelayUpdates()
	w.writeLine("  forever begin")
	w.writeLine("    @(%s);", strings.Join(inputWords, " or "))
	w.writeLine("    %s = 1'b1;", hasChanged)
	w.writeLine("    while (%s) begin", hasChanged)
	w.writeLine("      %s;", evaluate)
	w.writeLine("      %s = 1'b0;", hasChanged)
	w.writeRegisterPhase(rtl.Feedback, hasChanged, nil)
	w.writeLine("      if (!%s) begin", hasChanged)
	w.writeRegisterPhase(rtl.Latch, hasChanged, nil)
	w.writeLine("      end")
	w.writeLine("      if (!%s) begin", hasChanged)
	w.writeEdgePhase(hasChanged, lastLevels)
	saveLevels("        ")
	w.writeLine("      end")
	w.writeLine("    end")
	w.writeLine("  end")
	w.writeLine("end")
	return inputUpdates
}

// declareEvaluation declares a variable for each node, and returns the name of the task that computes them all.
func (w *macroWriter) declareEvaluation(inputWords []string) (task string) {
	for id, node := range w.design.Nodes {
		if node.Op != rtl.Constant {
			w.writeLine("reg %s%s;", formatRange(measureWidth(node.Mask)), w.nodes[id])
		}
	}
	task = w.allocateName("evaluate")
	w.writeLine("task %s; begin", task)
	for id, node := range w.design.Nodes {
		if node.Op != rtl.Constant {
			w.writeLine("  %s = %s;", w.nodes[id], w.formatNode(node, inputWords))
		}
	}
	w.writeLine("end endtask")
	return task
}

// declareTriggerLevels declares a variable for the last level of each distinct trigger.
func (w *macroWriter) declareTriggerLevels() (triggers []rtl.NodeID, lastLevels map[rtl.NodeID]string) {
	lastLevels = map[rtl.NodeID]string{}
	for _, trigger := range w.design.ListTriggerNodes() {
		if lastLevels[trigger] == "" {
			triggers = append(triggers, trigger)
			lastLevels[trigger] = w.allocateName(fmt.Sprint("last_", trigger))
			w.writeLine("reg %s;", lastLevels[trigger])
		}
	}
	return triggers, lastLevels
}

// writeDelayUpdates gives each delay register its next value, which it has in every settled state.
func (w *macroWriter) writeDelayUpdates() {
	for index, register := range w.design.Registers {
		if register.Kind == rtl.Delay {
			w.writeLine("  %s = %s;", w.registers[index], w.nodes[register.Next])
		}
	}
}

// writeRegisterPhase updates the registers of kind, and sets the variable hasChanged if any changes.
func (w *macroWriter) writeRegisterPhase(kind rtl.RegisterKind, hasChanged string, lastLevels map[rtl.NodeID]string) {
	for index, register := range w.design.Registers {
		if register.Kind != kind {
			continue
		}
		condition := w.formatRise(lastLevels, register.Triggers...) + w.formatCondition(register.Enable)
		w.writeLine("        %sif (%s != %s) begin %[2]s = %[3]s; %[4]s = 1'b1; end",
			condition, w.registers[index], w.nodes[register.Next], hasChanged)
	}
}

func (w *macroWriter) writeEdgePhase(hasChanged string, lastLevels map[rtl.NodeID]string) {
	w.writeRegisterPhase(rtl.FlipFlop, hasChanged, lastLevels)
	w.writeRegisterPhase(rtl.Delay, hasChanged, nil)
	for _, write := range w.design.MemoryWrites {
		w.writeLine("        %s%sbegin %s %s = 1'b1; end", w.formatRise(lastLevels, write.Trigger),
			w.formatCondition(write.Enable), w.formatStores(write, "="), hasChanged)
	}
}

// formatRise returns the start of a statement that runs only if one of triggers has risen, or "" if there are none.
func (w *macroWriter) formatRise(lastLevels map[rtl.NodeID]string, triggers ...rtl.Trigger) string {
	if len(triggers) == 0 {
		return ""
	}
	var rises []string
	for _, trigger := range triggers {
		rises = append(rises, fmt.Sprintf("%s && !%s", w.nodes[trigger.Node], lastLevels[trigger.Node]))
	}
	return "if (" + strings.Join(rises, " || ") + ") "
}
