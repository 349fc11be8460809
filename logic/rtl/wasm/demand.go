package wasm

import (
	"math"
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/world/memimage"
)

const allBits = math.MaxUint64

// usage says how the variables of a program are read. A variable needs to be right only in its demanded bits, which
// lets most be computed in 32 bits and some masks be left out.
type usage struct {
	program   *schedule.Program
	demands   []uint64
	useCounts []int32
}

func analyzeUsage(program *schedule.Program) usage {
	count := len(program.Variables)
	u := usage{program: program, demands: make([]uint64, count), useCounts: make([]int32, count)}
	for slot := range program.SlotCount {
		u.demands[slot] = allBits
	}
	for _, code := range [][]schedule.Statement{
		program.Round, program.Outputs, program.Adopt, program.Cycle, program.Fallback,
	} {
		u.addDemands(code)
	}
	return u
}

func (u usage) getMask(variable schedule.Variable) uint64 { return u.program.Variables[variable].Mask }

func (u usage) isConstant(variable schedule.Variable) bool {
	return u.program.Variables[variable].IsConstant
}

// isNarrow reports whether all the bits of variable that matter are among its low 32.
func (u usage) isNarrow(variable schedule.Variable) bool {
	if u.isConstant(variable) {
		return u.getMask(variable)>>32 == 0
	}
	return u.demands[variable]&u.getMask(variable)>>32 == 0
}

func (u usage) addDemands(code []schedule.Statement) {
	for _, s := range slices.Backward(code) {
		if s.Branch != nil {
			u.addDemands(s.Branch.Else)
			u.addDemands(s.Branch.Then)
		}
		demands := u.computeDemands(&s)
		operands, count := s.Operands()
		for index, operand := range operands[:count] {
			u.demands[*operand] |= demands[index]
			u.useCounts[*operand]++
		}
	}
}

// computeDemands returns the bits of each operand of s on which the demanded bits of its result depend.
func (u usage) computeDemands(s *schedule.Statement) [3]uint64 {
	demand := u.demands[s.Result]
	lowBits := rtl.LowMask(bits.Len64(demand))
	constant := u.getMask(s.B)
	isConstant := u.isConstant(s.B)
	switch op := rtl.Op(s.Opcode); {
	case s.Opcode == schedule.WriteMemory:
		port := &u.program.Design.MemoryWrites[s.Index]
		if width := u.program.Design.Memories[port.Memory].Width; width == 8*memimage.CountWordBytes(width) {
			return [3]uint64{allBits, port.Mask}
		}
	case op == rtl.And && isConstant:
		return [3]uint64{demand & constant}
	case s.Opcode == schedule.Move, op == rtl.And, op == rtl.Or, op == rtl.Xor:
		return [3]uint64{demand, demand}
	case op == rtl.Add, op == rtl.Subtract, op == rtl.Multiply:
		return [3]uint64{lowBits, lowBits}
	case op == rtl.ShiftLeft && isConstant:
		return [3]uint64{demand >> (constant & 63)}
	case op == rtl.ShiftLeft:
		return [3]uint64{lowBits, allBits}
	case op == rtl.ShiftRight && isConstant:
		return [3]uint64{demand << (constant & 63)}
	case op == rtl.RotateRight32:
		return [3]uint64{math.MaxUint32, allBits}
	case op == rtl.Mux:
		return [3]uint64{allBits, demand, demand}
	}
	return [3]uint64{allBits, allBits, allBits}
}
