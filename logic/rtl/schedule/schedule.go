package schedule

import (
	"slices"

	"gatecraft/logic/rtl/profile"

	"gatecraft/logic/rtl"
)

const (
	// minRepeats lets a small design that clocks itself for a while, and then stops, settle.
	minRepeats = 1024
	// maxSettleStatements bounds the time for which a design may go on settling, unless it is so large that this
	// allows fewer than minLargeRepeats rounds.
	maxSettleStatements = 1 << 24
	minLargeRepeats     = 256
	// maxChainStatements bounds the further time that a change may take along a chain of registers without a loop.
	maxChainStatements int64 = 1 << 32
)

// Options chooses the routines of a program. The zero Options gives one for the interpreter.
type Options struct {
	// Shape, unless it is nil, asks for [Program.Cycle].
	Shape *Shape
	// Profile, which may be nil, belongs to the design. It changes only the speed of the program.
	Profile *profile.Profile
	// SearchEffort is about the number of nodes to visit in search of specializations of the cycle.
	SearchEffort int
	// MaxRepeats, unless it is 0, replaces the limit that follows from the design.
	MaxRepeats int
}

// compiler writes the routines of a program.
type compiler struct {
	program *Program
	plan    *plan
	// samples marks all samples of the profile. It is nil without one.
	samples   profile.Samples
	constants map[uint64]Variable
}

// Compile returns the program of design.
func Compile(design *rtl.Design, options Options) *Program {
	program := &Program{Design: design, Shape: options.Shape}
	c := &compiler{program: program, plan: makePlan(program, options.Profile), constants: map[uint64]Variable{}}
	if options.Profile != nil && options.Profile.SampleCount > 0 {
		c.samples = options.Profile.MakeFullSet()
	}
	program.Round = c.emitPhases(c.plan.phases[:], c.emitWholeBlock, func(int) []Statement { return nil })
	program.Outputs = c.emitWholeBlock(c.plan.outputs)
	program.Adopt = slices.Concat(
		c.emitWholeBlock(block{c.plan.graph, c.plan.delays}), c.emitWholeBlock(block{c.plan.graph, c.plan.levels}))
	if slices.ContainsFunc(c.plan.phases[:], func(p phase) bool { return p.repeat != rtl.Zero }) {
		program.MaxRepeats = options.MaxRepeats
		if program.MaxRepeats == 0 {
			program.MaxRepeats = computeMaxRepeats(design)
		}
	}
	if options.Shape != nil {
		program.Cycle = c.emitCycle(options.SearchEffort)
	}
	return program
}

// computeMaxRepeats allows two repeats for each bit of state. A change that passes through no bit twice needs fewer.
func computeMaxRepeats(design *rtl.Design) int {
	repeats := minRepeats
	for _, register := range design.Registers {
		repeats += 2 * register.Width
	}
	chainRepeats := min(2*int64(design.ChainLength), maxChainStatements/int64(len(design.Nodes)))
	return min(repeats, max(maxSettleStatements/len(design.Nodes), minLargeRepeats)) + int(chainRepeats)
}

func (c *compiler) getConstant(value uint64) Variable {
	variable, exists := c.constants[value]
	if !exists {
		variable = c.program.addVariable(value)
		c.program.Variables[variable].IsConstant = true
		c.constants[value] = variable
	}
	return variable
}

func (c *compiler) emitWholeBlock(b block) []Statement { return c.emitBlock(b, c.samples) }

// emitPhases returns the code of phases, each written by emit. After one that asks for a repeat, the code runs what
// emitRepeat returns for its index in place of the later phases.
func (c *compiler) emitPhases(phases []phase, emit func(block) []Statement, emitRepeat func(int) []Statement) (
	code []Statement,
) {
	repeatSlot := c.program.RepeatSlot()
	for index, p := range slices.Backward(phases) {
		if p.repeat != rtl.Zero {
			p.assignments = slices.Concat([]assignment{{slot: repeatSlot, value: p.repeat}}, p.assignments)
			code = []Statement{{Opcode: If, A: repeatSlot, Branch: &Branch{Then: emitRepeat(index), Else: code}}}
		}
		code = append(emit(p.block), code...)
	}
	return code
}
