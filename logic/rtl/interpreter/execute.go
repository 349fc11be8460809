package interpreter

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
)

// jump continues at the instruction with the given index. It takes the number of an opcode that only a cycle has.
const jump = schedule.CallFallback

// instruction is a statement without its branch. The index of an If is that of the instruction after its first arm.
type instruction struct {
	opcode          schedule.Opcode
	index           int32
	result, a, b, c schedule.Variable
}

// flatten appends the instructions of statements to code.
func flatten(code []instruction, statements []schedule.Statement) []instruction {
	for _, s := range statements {
		position := len(code)
		code = append(code, instruction{s.Opcode, s.Index, s.Result, s.A, s.B, s.C})
		if s.Branch == nil {
			continue
		}
		code = flatten(code, s.Branch.Then)
		if len(s.Branch.Else) > 0 {
			code[position].index = int32(len(code) + 1)
			position = len(code)
			code = flatten(append(code, instruction{opcode: jump}), s.Branch.Else)
		}
		code[position].index = int32(len(code))
	}
	return code
}

func (in *Instance) execute(code []instruction, variables []uint64) {
	executedCount := len(code)
	for position := 0; position < len(code); position++ {
		i := &code[position]
		a := variables[i.a]
		switch i.opcode {
		// The commonest operations save the call of Evaluate.
		case schedule.Opcode(rtl.And):
			variables[i.result] = a & variables[i.b]
		case schedule.Opcode(rtl.Or):
			variables[i.result] = a | variables[i.b]
		case schedule.Opcode(rtl.Xor):
			variables[i.result] = a ^ variables[i.b]
		case schedule.Move:
			variables[i.result] = a
		case schedule.ReadMemory:
			variables[i.result] = in.memories[i.index].read(a)
		case schedule.WriteMemory:
			port := &in.code.program.Design.MemoryWrites[i.index]
			pageCost := in.memories[port.Memory].write(a, variables[i.b], port.Mask)
			executedCount += pageCost
			in.pageCost += int64(pageCost)
		case schedule.If, jump:
			if a == 0 || i.opcode == jump {
				executedCount -= int(i.index) - 1 - position
				position = int(i.index) - 1
			}
		default:
			variables[i.result] = rtl.Op(i.opcode).Evaluate(a, variables[i.b], variables[i.c])
		}
	}
	in.executedCount += int64(executedCount)
}
