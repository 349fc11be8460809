// Package verilog writes circuits as Verilog: gates as gates, and word-level designs as words and arrays.
package verilog

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gatecraft/logic/chip"
)

type writer struct {
	Def   *chip.Def
	out   *bufio.Writer
	scope nameScope
	// names has the identifier of each net.
	names []string
	// ticking is set if time passes. Otherwise a button is a switch.
	ticking bool
	plans   map[*chip.Macro]macroPlan
}

func (m *writer) isButton(p *chip.Part) bool { return m.ticking && p.Every > 0 && p.Op != chip.Clock }

// Write writes a design as one module, whose ports are its inputs and then its outputs.
//
// Where the delays of gates cannot matter, gates are continuous assignments. Otherwise each is a register that follows
// its inputs one step later, so that loops and gated clocks do as they do in the world. With ticks, those steps are the
// rising edges of a last port, tick, and clocks run; without, they go on until all has settled, and clocks stand still.
//
// A netlist or a word-level design settles in zero time either way. Unless its clocks are straight from pins, it is
// one process that follows the rules of package rtl, so no glitch of a simulator's own ordering can clock it.
func Write(w io.Writer, def *chip.Def, ticks bool) error {
	if isNetlist := !def.Packed && def.GetBareMacro() == nil; isNetlist && (len(def.Macros) > 0 || !def.Timeless()) {
		def = chip.OfMacro(chip.NewNetlistMacro(def))
	}
	plans, areMacrosClockedByPins := planMacros(def)
	m := writer{
		Def:     def.Starting(def.Start()),
		out:     bufio.NewWriter(w),
		scope:   nameScope{},
		plans:   plans,
		ticking: ticks && def.Packed,
		names:   make([]string, len(def.Parts)),
	}
	var ports, outputs []string
	for i, p := range def.Parts[:def.Inputs] {
		m.names[i] = m.scope.allocateName(p.Name)
		ports = append(ports, "input "+m.names[i])
	}
	for i, out := range def.Outputs {
		outputs = append(outputs, m.scope.allocateName(out.Name))
		ports = append(ports, "output "+outputs[i])
	}
	var tick string
	if ticks {
		tick = m.scope.allocateName("tick")
		ports = append(ports, "input "+tick)
	}
	for i := def.Inputs; i < len(m.names); i++ {
		m.names[i] = m.scope.allocateName(fmt.Sprint("n_", i))
	}

	fmt.Fprintf(
		m.out,
		"module %s(\n  %s\n);\n",
		nameScope{}.allocateName(cmp.Or(def.Name, "top")),
		strings.Join(ports, ",\n  "),
	)
	switch {
	case m.ticking:
		m.writeTickDriven(tick)
	case def.Timeless() && areMacrosClockedByPins:
		m.writeZeroDelay()
	default:
		m.writeSelfTimed()
	}
	for i, out := range def.Outputs {
		fmt.Fprintf(m.out, "  assign %s = %s;\n", outputs[i], m.names[out.Net])
	}
	fmt.Fprintln(m.out, "endmodule")
	return m.out.Flush()
}

// declareNets declares every net, as a register where isRegister says so, and assigns the others.
func (m *writer) declareNets(isRegister func(i int) bool) {
	for i := m.Def.Inputs; i < len(m.names); i++ {
		p := &m.Def.Parts[i]
		if p.Op == chip.MacroInstance {
			continue
		}
		declaration := fmt.Sprintf("  wire %s;", m.names[i])
		if isRegister(i) {
			declaration = fmt.Sprintf("  reg %s = %s;", m.names[i], formatBit(p.On))
		}
		if p.Name != "" {
			declaration += " // " + formatComment(p.Name)
		}
		fmt.Fprintln(m.out, declaration)
	}
	for i := m.Def.Inputs; i < len(m.names); i++ {
		if !isRegister(i) && !isMacroPart(&m.Def.Parts[i]) {
			fmt.Fprintf(m.out, "  assign %s = %s;\n", m.names[i], formatExpression(&m.Def.Parts[i], m.names))
		}
	}
}

func (m *writer) writeZeroDelay() {
	m.declareNets(func(i int) bool { return m.Def.Parts[i].Op.IsFlipFlop() })
	for i, p := range m.Def.Parts {
		if p.Op.IsFlipFlop() {
			eventControl := formatEventControl(m.scope, m.names[p.In[1]], p.Op == chip.FallingFlipFlop)
			fmt.Fprintf(m.out, "  %s %s <= %s;\n", eventControl, m.names[i], m.names[p.In[0]])
		}
	}
	for index, instance := range m.Def.Macros {
		m.newMacroWriter(index).writeClocked(m.plans[instance.Macro].edges)
	}
}

// registerUpdate is a register, and the net that holds its level after the next step.
type registerUpdate struct {
	register, next string
	depth          int
}

// declareRegisters declares the whole design with every gate as a register.
func (m *writer) declareRegisters() (updates []registerUpdate) {
	// A pin that nothing drives yet keeps the level that it starts with.
	for i, p := range m.Def.Parts[:m.Def.Inputs] {
		known := m.scope.allocateName(fmt.Sprint("n_", i))
		if m.isButton(&p) {
			fmt.Fprintf(m.out, "  reg %s = %s;\n", known, formatBit(p.On))
		} else {
			fmt.Fprintf(
				m.out,
				"  wire %s = %s %s;\n",
				known,
				m.names[i],
				map[bool]string{false: "=== 1'b1", true: "!== 1'b0"}[p.On],
			)
		}
		m.names[i] = known
	}
	m.declareNets(func(i int) bool {
		part := &m.Def.Parts[i]
		return !part.Op.Instant() && !isMacroPart(part) || m.isButton(part)
	})
	updates = m.writeMacroProcesses()
	scopes := m.Def.AllScopes()
	var p *chip.Part
	follow := func(register, value string) {
		next := m.scope.allocateName("next_" + register)
		fmt.Fprintf(m.out, "  wire %s = %s;\n", next, value)
		updates = append(updates, registerUpdate{register, next, scopes[p.Scope].Depth})
	}
	for i := m.Def.Inputs; i < len(m.names); i++ {
		p = &m.Def.Parts[i]
		switch {
		case p.Op.Instant() || p.Op == chip.Clock || isMacroPart(p):
		case p.Op.IsFlipFlop():
			armed := m.scope.allocateName(fmt.Sprint("armed_", i))
			activeLevel := m.names[p.In[1]]
			idleLevel := "~" + m.names[p.In[1]]
			if p.Op == chip.FallingFlipFlop {
				activeLevel, idleLevel = idleLevel, activeLevel
			}
			fmt.Fprintf(m.out, "  reg %s = %s;\n", armed, formatBit(p.Armed))
			follow(armed, idleLevel)
			follow(m.names[i], fmt.Sprintf("%s & %s ? %s : %s", armed, activeLevel, m.names[p.In[0]], m.names[i]))
		default:
			follow(m.names[i], formatExpression(p, m.names))
		}
	}
	return updates
}

// declareStepLogic declares what steps the registers from one depth of nesting on. It returns a wire that is on while
// any would change, and a statement that gives one tick to the deepest chips that have yet to settle.
func (m *writer) declareStepLogic(updates []registerUpdate, from int) (changing, step string) {
	var byDepth [][]registerUpdate
	for _, u := range updates {
		for len(byDepth) <= u.depth {
			byDepth = append(byDepth, nil)
		}
		byDepth[u.depth] = append(byDepth[u.depth], u)
	}
	var text strings.Builder
	var wires []string
	for depth := len(byDepth) - 1; depth >= from; depth-- {
		wire := m.scope.allocateName(fmt.Sprint("Moving_", depth))
		wires = append(wires, wire)
		fmt.Fprintf(m.out, "  wire %s = |{1'b0", wire)
		for _, u := range byDepth[depth] {
			fmt.Fprintf(m.out, ",\n    %s ^ %s", u.register, u.next)
		}
		fmt.Fprintln(m.out, "};")
		fmt.Fprintf(&text, "    if (%s) begin\n%s    end else\n", wire, formatAssignments(byDepth[depth]))
	}
	changing = m.scope.allocateName("Moving")
	round := m.scope.allocateName("Round")
	fmt.Fprintf(m.out, "  wire %s = %s;\n  reg %s = 1'b0;\n", changing, joinTerms(wires, " | ", "1'b0"), round)
	fmt.Fprintf(m.out, "  // Each round is one tick and takes no time. A #0 lets the assignments above finish first.\n")
	return changing, fmt.Sprintf("%s    ;\n    %s <= ~%[2]s;\n    @(%[2]s);\n    #0;\n", text.String(), round)
}

func formatAssignments(updates []registerUpdate) string {
	var text strings.Builder
	for _, u := range updates {
		fmt.Fprintf(&text, "      %s <= %s;\n", u.register, u.next)
	}
	return text.String()
}

func (m *writer) writeTickDriven(tick string) {
	ports := slices.Clone(m.names[:m.Def.Inputs])
	updates := m.declareRegisters()
	var presses, settleChips string
	if len(m.Def.Scopes) > 1 {
		changing, step := m.declareStepLogic(updates, 1)
		settleChips = fmt.Sprintf("    while (%s) begin\n%s    end\n", changing, step)
	}
	updates = slices.DeleteFunc(updates, func(u registerUpdate) bool { return u.depth > 0 })
	for i, p := range m.Def.Parts {
		if p.Every == 0 {
			continue
		}
		count := m.scope.allocateName(fmt.Sprint("elapsed_", i))
		fmt.Fprintf(m.out, "  reg [31:0] %s = %d;\n", count, p.Elapsed)
		counting := "1'b1"
		if m.isButton(&p) {
			counting = m.names[i]
		}
		if p.Op == chip.Input {
			// A port that is not driven leaves its button to count down.
			presses += fmt.Sprintf(
				"    if (%s === 1'b0 || %[1]s === 1'b1) begin %s = %[1]s; %[3]s = 0; end\n",
				ports[i],
				m.names[i],
				count,
			)
		}
		updates = append(
			updates,
			registerUpdate{register: count, next: fmt.Sprintf("%s == %d ? 0 : %[1]s + %[3]s", count, p.Every-1, counting)},
			registerUpdate{
				register: m.names[i],
				next:     fmt.Sprintf("%s ^ (%s && %s == %d)", m.names[i], counting, count, p.Every-1),
			},
		)
	}
	if presses+settleChips != "" {
		presses += "    #0;\n"
	}
	fmt.Fprintf(
		m.out,
		"  always @(posedge %s) begin\n%s%s%s  end\n",
		tick,
		presses,
		settleChips,
		formatAssignments(updates),
	)
}

func (m *writer) writeSelfTimed() {
	changing, step := m.declareStepLogic(m.declareRegisters(), 0)
	fmt.Fprintf(m.out, "  always begin\n    #0 wait (%s);\n    #0;\n%s  end\n", changing, step)
}
