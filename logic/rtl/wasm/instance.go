package wasm

import (
	"context"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

// Instance is one copy of a module, with its own state. It is for one goroutine at a time.
type Instance struct {
	module  *Module
	storage *storage
	// callContext lets [handleFault] find storage.
	callContext context.Context
	functions   [len(functionNames)]api.Function
	callStack   [1]uint64
	// slotsBeforeStep is what a step that does not settle goes back to.
	slotsBeforeStep []uint64
	statementCount  int64
}

// NewInstance returns a copy with the state in snapshot.
func (m *Module) NewInstance(ctx context.Context, snapshot rtl.Snapshot) (*Instance, error) {
	ctx = experimental.WithMemoryAllocator(ctx, newAllocator(m.layout))
	instantiated, err := m.runtime.InstantiateModule(ctx, m.compiled, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return nil, fmt.Errorf("instantiate machine code with %d bytes of memory: %w", m.layout.size, err)
	}
	in := &Instance{module: m, storage: &storage{layout: m.layout, linear: instantiated.Memory()}}
	runtime.AddCleanup(in, func(module api.Module) { _ = module.Close(context.Background()) }, instantiated)
	in.callContext = context.WithValue(context.Background(), storageKey{}, in.storage)
	for index := stepFunction; index < len(functionNames); index++ {
		in.functions[index] = instantiated.ExportedFunction(functionNames[index])
	}
	in.storage.updateViews()
	in.Load(snapshot)
	return in, nil
}

// Module returns the module of in.
func (in *Instance) Module() *Module { return in.module }

// call runs a function, which cannot be preempted, and returns its result.
func (in *Instance) call(functionIndex, parameter int) int {
	in.callStack[0] = uint64(parameter)
	if err := in.functions[functionIndex].CallWithStack(in.callContext, in.callStack[:]); err != nil {
		panic(fmt.Errorf("generated code trapped, though its addresses are masked and its divisors checked: %w", err))
	}
	work := &in.storage.words[in.module.layout.workOffset/8]
	in.statementCount += int64(*work)
	*work = 0
	return int(uint32(in.callStack[0]))
}

// takeFailure reports whether the design has failed to settle since the last call.
func (in *Instance) takeFailure() bool {
	failure := &in.storage.words[in.module.layout.failureOffset/8]
	hasFailed := *failure != 0
	*failure = 0
	return hasFailed
}

// GetInputs returns the levels of the inputs, for reading until in next runs.
func (in *Instance) GetInputs() table.Bits { return in.module.program.GetInputs(in.storage.words) }

// Step settles in with inputs, and then writes outputs unless that is nil. If in oscillates, it keeps its registers
// and its inputs.
func (in *Instance) Step(inputs, outputs table.Bits) (hasSettled bool) {
	program := in.module.program
	if program.MaxRepeats > 0 {
		in.slotsBeforeStep = append(in.slotsBeforeStep[:0], in.storage.words[:program.SlotCount]...)
	}
	copy(program.GetInputs(in.storage.words), inputs)
	if in.call(stepFunction, len(outputs)) != 0 {
		in.takeFailure()
		copy(in.storage.words, in.slotsBeforeStep)
		return false
	}
	copy(outputs, program.GetOutputs(in.storage.words))
	return true
}

// ReadOutputs writes the present outputs.
func (in *Instance) ReadOutputs(outputs table.Bits) {
	in.call(outputsFunction, 0)
	copy(outputs, in.module.program.GetOutputs(in.storage.words))
}

// RunCycles runs cycles, which have the shape of the program, while their clocks are off. It returns how many it has
// completed. It stops at one that does not settle, or whose watched outputs differ from those before the call.
func (in *Instance) RunCycles(cycles table.Cycles) (done int, hasSettled bool) {
	program := in.module.program
	l := in.module.layout
	if program.Shape.Watched != nil {
		in.call(outputsFunction, 0)
	}
	for done < cycles.Count {
		batch := cycles.Slice(done, min(done+in.module.batchSize, cycles.Count))
		in.writeRecords(&batch)
		recordBytes := 8 * l.recordWords
		count := (in.call(cyclesFunction, l.recordsOffset+batch.Count*recordBytes) - l.recordsOffset) / recordBytes
		copyRows(batch.Outputs, len(batch.Outputs)/batch.Count, in.getRecords(), l.recordWords,
			program.OutputWords, min(count+1, batch.Count))
		done += count
		if in.takeFailure() {
			return done, false
		}
		if program.Shape.Watched != nil && in.storage.words[program.StopSlot()] != 0 {
			break
		}
	}
	return done, true
}

func (in *Instance) getRecords() []uint64 { return in.storage.words[in.module.layout.recordsOffset/8:] }

// writeRecords fills in a record with all the inputs of each of cycles.
func (in *Instance) writeRecords(cycles *table.Cycles) {
	records := in.getRecords()
	stride := in.module.layout.recordWords
	copyRows(records, stride, cycles.Inputs, len(cycles.Set), len(cycles.Set), cycles.Count)
	for wordIndex, held := range in.GetInputs() {
		if cycles.Set == nil {
			fillColumn(records[wordIndex:cycles.Count*stride], stride, held)
			continue
		}
		kept := cycles.Set[wordIndex]
		held &^= kept
		if held == 0 {
			continue
		}
		for position := wordIndex; position < cycles.Count*stride; position += stride {
			records[position] = records[position]&kept | held
		}
	}
}

// fillColumn writes value to every stride-th word of target.
func fillColumn(target []uint64, stride int, value uint64) {
	for position := uint(0); position < uint(len(target)); position += uint(stride) {
		target[position] = value
	}
}

// copyRows copies the first wordCount words of each of rowCount rows.
func copyRows(target []uint64, targetStride int, source []uint64, sourceStride, wordCount, rowCount int) {
	if targetStride == wordCount && sourceStride == wordCount {
		copy(target, source[:rowCount*wordCount])
		return
	}
	for wordIndex := range wordCount {
		copyColumn(target[wordIndex:], targetStride, source[wordIndex:(rowCount-1)*sourceStride+wordIndex+1], sourceStride)
	}
}

// copyColumn copies every sourceStride-th word of source.
func copyColumn(target []uint64, targetStride int, source []uint64, sourceStride int) {
	var to uint
	for from := uint(0); from < uint(len(source)) && to < uint(len(target)); from += uint(sourceStride) {
		target[to] = source[from]
		to += uint(targetStride)
	}
}

// Save returns the state of in.
func (in *Instance) Save() rtl.Snapshot {
	snapshot := in.module.program.SaveSlots(in.storage.words)
	snapshot.Memories = in.storage.saveImages()
	return snapshot
}

// Load gives in the state in snapshot. A memory without a write port keeps its initial contents.
func (in *Instance) Load(snapshot rtl.Snapshot) {
	program := in.module.program
	var images []memimage.Image
	for index, m := range in.module.layout.memories {
		if m.isWritable {
			images = append(images, snapshot.Memories[index])
		} else {
			images = append(images, program.Design.Memories[index].Initial)
		}
	}
	in.storage.loadImages(images)
	program.LoadSlots(in.storage.words[:program.SlotCount], snapshot)
	in.call(adoptFunction, 0)
}

// AdoptInputs gives in the levels in inputs without firing a trigger.
func (in *Instance) AdoptInputs(inputs table.Bits) {
	copy(in.GetInputs(), inputs)
	in.call(adoptFunction, 0)
}

// TakeStatementCount returns about the number of statements that in has run since the last call.
func (in *Instance) TakeStatementCount() int64 {
	count := in.statementCount
	in.statementCount = 0
	return count
}
