package wasm

import (
	"gatecraft/logic/rtl/schedule"
)

const (
	// maxFunctionStatements bounds the size of a function, since wazero's time to compile one grows with the square of
	// the longest path through it.
	maxFunctionStatements = 3000
	// shorterArmDivisor lets the statements beside that path count for less.
	shorterArmDivisor = 8
)

// callPart calls the function whose index is the statement's Index.
const callPart = schedule.CallFallback + 1

// The indices of the functions. The first two are imported, and those from firstPartFunction on are parts of routines.
const (
	faultFunction = iota
	yieldFunction
	stepFunction
	outputsFunction
	adoptFunction
	cyclesFunction
	settleFunction
	fallbackFunction
	firstPartFunction
)

// functionList has the statements of each function, by its index.
type functionList [][]schedule.Statement

func listFunctions(program *schedule.Program) functionList {
	functions := make(functionList, firstPartFunction)
	routines := [firstPartFunction][]schedule.Statement{
		outputsFunction: program.Outputs, adoptFunction: program.Adopt, cyclesFunction: program.Cycle,
		settleFunction: program.Round, fallbackFunction: program.Fallback,
	}
	for index, routine := range routines {
		code, _ := functions.split(routine)
		functions[index] = code
	}
	return functions
}

// split returns a copy of code that has at most maxFunctionStatements, and their number. It moves the others to parts.
func (f *functionList) split(code []schedule.Statement) (result []schedule.Statement, size int) {
	sizes := make([]int, len(code))
	for index, statement := range code {
		sizes[index] = 1
		if statement.Branch != nil {
			thenCode, thenSize := f.split(statement.Branch.Then)
			elseCode, elseSize := f.split(statement.Branch.Else)
			statement.Branch = &schedule.Branch{Then: thenCode, Else: elseCode}
			sizes[index] += max(thenSize, elseSize) + min(thenSize, elseSize)/shorterArmDivisor
		}
		result = append(result, statement)
		size += sizes[index]
	}
	if size <= maxFunctionStatements {
		return result, size
	}
	var calls []schedule.Statement
	for start := 0; start < len(result); {
		end := start + 1
		for partSize := sizes[start]; end < len(result) && partSize+sizes[end] <= maxFunctionStatements; end++ {
			partSize += sizes[end]
		}
		calls = append(calls, schedule.Statement{Opcode: callPart, Index: int32(len(*f))})
		*f = append(*f, result[start:end])
		start = end
	}
	return calls, len(calls)
}

// findSharedTemporaries returns the temporaries of program that more than one function uses.
func (f functionList) findSharedTemporaries(program *schedule.Program) (shared []schedule.Variable) {
	const isShared = -1
	users := make([]int32, len(program.Variables))
	for index, code := range f {
		use := func(variable schedule.Variable) {
			switch user := users[variable]; {
			case program.IsSlot(variable) || program.Variables[variable].IsConstant:
			case user == 0:
				users[variable] = int32(index)
			case user != int32(index) && user != isShared:
				users[variable] = isShared
				shared = append(shared, variable)
			}
		}
		schedule.ForEachStatement(code, func(statement *schedule.Statement) {
			operands, count := statement.Operands()
			for _, operand := range operands[:count] {
				use(*operand)
			}
			if statement.HasResult() {
				use(statement.Result)
			}
		})
	}
	return shared
}
