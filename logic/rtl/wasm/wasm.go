// Package wasm is the back end that turns a program into machine code, through WebAssembly and wazero.
//
// The loop over cycles is inside the generated code, so one call runs many. wazero optimizes next to nothing, so the
// translator chooses the width of each operation and the order of its operands itself.
package wasm

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"gatecraft/logic/rtl/schedule"
	"gatecraft/world/memimage"
)

// IsSupported says whether wazero makes machine code for this processor.
const IsSupported = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

// Module is the machine code of a program. Any number of instances, on any goroutines, may share it.
type Module struct {
	program  *schedule.Program
	layout   *layout
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	// batchSize is the most cycles of one call.
	batchSize      int
	canFailInCycle bool
}

// Compile returns the machine code of program, whose memories must fit 2 GiB together.
func Compile(ctx context.Context, program *schedule.Program) (*Module, error) {
	binary, memoryLayout := translate(program)
	m := &Module{program: program, layout: memoryLayout, runtime: wazero.NewRuntime(ctx)}
	cycleSize := schedule.CountStatements(program.Cycle) + schedule.CountStatements(program.Fallback) + 1
	m.batchSize = max(min(maxCallStatements/cycleSize, memoryLayout.recordCount), 1)
	schedule.ForEachStatement(program.Cycle, func(s *schedule.Statement) {
		m.canFailInCycle = m.canFailInCycle || s.Opcode == schedule.CallSettle
	})
	// Closing this runtime only frees its code.
	runtime.AddCleanup(m, func(r wazero.Runtime) { _ = r.Close(context.Background()) }, m.runtime)

	oneInteger := []api.ValueType{api.ValueTypeI32}
	_, hostErr := m.runtime.NewHostModuleBuilder(hostModuleName).NewFunctionBuilder().
		WithGoModuleFunction(api.GoModuleFunc(handleFault), oneInteger, oneInteger).
		Export(functionNames[faultFunction]).NewFunctionBuilder().
		WithGoFunction(api.GoFunc(handleYield), nil, nil).
		Export(functionNames[yieldFunction]).Instantiate(ctx)
	var compileErr error
	m.compiled, compileErr = m.runtime.CompileModule(ctx, binary)
	if err := errors.Join(hostErr, compileErr); err != nil {
		return nil, fmt.Errorf("compile %d bytes of WebAssembly: %w", len(binary), err)
	}
	return m, nil
}

// handleYield is the imported function that long settling calls. Machine code cannot be preempted, so without it the
// garbage collector would stop every other goroutine until the design had settled.
func handleYield(context.Context, []uint64) { runtime.Gosched() }

// Program returns the program that m was compiled from.
func (m *Module) Program() *schedule.Program { return m.program }

// CanFailInCycle reports whether [Instance.RunCycles] can stop at a cycle that does not settle.
func (m *Module) CanFailInCycle() bool { return m.canFailInCycle }

// EstimateInstanceBytes returns about the memory that an instance takes, without the pages that it writes.
func (m *Module) EstimateInstanceBytes() int64 {
	const runtimeBytes = wasmPageBytes + 48<<10
	size := int64(runtimeBytes + m.layout.size)
	for index, memory := range m.layout.memories {
		if memory.isPaged {
			size += int64(len(m.program.Design.Memories[index].Initial)) * memimage.PageBytes
		}
	}
	return size
}
