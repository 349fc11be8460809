// Package schedule orders the nodes of a design into routines of statements, which the back ends run.
//
// A program keeps no node's value between steps. It computes only what a step needs: the triggers, the inputs of
// the flip-flops that fire and are enabled, and the outputs if they are read. Within those, a node that only one
// arm of a multiplexer needs is computed only when that arm is selected, if that repays the branch.
//
// For machine code it also makes one routine of a whole clock cycle (cycle.go), and specializes that for the
// conditions that a profile shows to be predictable (tree.go).
package schedule

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// Variable holds a 64-bit value. The first variables of a program are its slots, which are the state of a copy.
// Each of the others is a constant, or a temporary that is assigned before it is read.
type Variable int32

// Opcode is the operation of a statement. One below [Move] is the [rtl.Op] with the same number, on A, B and C.
type Opcode uint8

// The operations that a program has besides those of nodes.
const (
	// Move sets Result to A.
	Move = Opcode(rtl.OpCount) + iota
	// ReadMemory sets Result to the word at the address A of the memory with the index Index.
	ReadMemory
	// WriteMemory writes B at the address A, through the element of [rtl.Design.MemoryWrites] with the index Index.
	WriteMemory
	// If runs Branch.Then if A is not zero, and Branch.Else otherwise. Index is 1 if the latter is known to be likelier.
	If
	// CallSettle settles the design, as described for [Program.Round].
	CallSettle
	// CallFallback runs [Program.Fallback].
	CallFallback
)

// Statement is one operation. It reads all its operands before it assigns Result.
type Statement struct {
	Opcode          Opcode
	Index           int32
	Result, A, B, C Variable
	Branch          *Branch
}

// Branch is the two arms of an [If].
type Branch struct{ Then, Else []Statement }

// Operands returns the addresses of the operands that s reads, and their number.
func (s *Statement) Operands() (operands [3]*Variable, count int) {
	operands = [3]*Variable{&s.A, &s.B, &s.C}
	switch {
	case s.Opcode < Move:
		return operands, rtl.Op(s.Opcode).OperandCount()
	case s.Opcode == WriteMemory:
		return operands, 2
	case s.Opcode <= If:
		return operands, 1
	}
	return operands, 0
}

// HasResult reports whether s assigns its Result.
func (s *Statement) HasResult() bool { return s.Opcode <= ReadMemory }

// ForEachStatement calls visit for each statement of code, including those in branches, in order.
func ForEachStatement(code []Statement, visit func(*Statement)) {
	for index := range code {
		visit(&code[index])
		if branch := code[index].Branch; branch != nil {
			ForEachStatement(branch.Then, visit)
			ForEachStatement(branch.Else, visit)
		}
	}
}

// CountStatements returns the number of statements in code, including those in branches.
func CountStatements(code []Statement) (count int) {
	ForEachStatement(code, func(*Statement) { count++ })
	return count
}

// VariableInfo describes a variable.
type VariableInfo struct {
	// Mask has a one for every bit that can be one. For a constant, that is its value.
	Mask       uint64
	IsConstant bool
}

// Program is the code of a design. It never changes, so any number of instances may share it.
type Program struct {
	Design *rtl.Design
	Layout
	Variables []VariableInfo

	// Round is one round of settling. It is run until it leaves [Layout.RepeatSlot] at zero. If that takes more than
	// MaxRepeats further rounds, the design oscillates. MaxRepeats is 0 if one round always suffices.
	Round      []Statement
	MaxRepeats int
	// Outputs assigns the slots of the outputs.
	Outputs []Statement
	// Adopt assigns the slots that follow from the inputs and the registers, after those have been loaded.
	Adopt []Statement

	// Cycle, if the program has a [Shape], runs one cycle of that shape. The slots of the inputs have its levels, and
	// the design has settled with the clocks off. Fallback is its part for the cases that the profile did not have.
	Cycle, Fallback []Statement
	Shape           *Shape
	// CycleCost is about the machine instructions that the main part of Cycle takes in the samples of the profile.
	CycleCost float64
	// NeedsMoreEffort is set if [Options.SearchEffort] cut the specialization of Cycle short.
	NeedsMoreEffort bool
}

// Shape is what a routine for [table.Cycles] is specialized for.
type Shape struct {
	Clocks table.Bits
	// Watched, unless it is nil, marks outputs. If one differs from its slot at the start of a cycle, the cycle
	// assigns the outputs and a non-zero [Layout.StopSlot], and does nothing else.
	Watched table.Bits
}

// IsSlot reports whether variable is part of the state.
func (p *Program) IsSlot(variable Variable) bool { return int(variable) < p.SlotCount }
