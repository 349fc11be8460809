package bitparallel

import (
	"context"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

const (
	// compileAfterRows is the number of rows before the first attempt to compile.
	compileAfterRows = 200
	// operationsPerGate is about the number of operations that are interpreted in the time that a gate takes to compile.
	operationsPerGate = 50
)

// Accelerate returns a device for design that behaves as fallback, which runs the same design and has all its inputs
// off. If design has no state, the device evaluates many rows at once as soon as that is estimated to be faster.
func Accelerate(design *rtl.Design, fallback table.Device) table.Device {
	if design.HasState() {
		return fallback
	}
	return &rowDevice{
		design: design, fallback: fallback, attemptRowCount: compileAfterRows,
		levels: table.NewBits(len(design.Pins.Inputs)),
	}
}

// rowDevice runs a design without state, whose rows do not depend on each other.
type rowDevice struct {
	design *rtl.Design
	// fallback runs the design while evaluator is nil.
	fallback  table.Device
	evaluator *rowEvaluator
	// rowCount counts the rows. The next attempt to compile comes at attemptRowCount, which is 0 after the last.
	rowCount, attemptRowCount int64
	// levels has the present level of every input.
	levels table.Bits
	// inputs and outputs have a record for each lane, for rows that do not come as complete records.
	inputs, outputs []uint64
}

// prepareRows counts rowCount more rows, and reports whether the evaluator is to run them.
func (d *rowDevice) prepareRows(rowCount int) bool {
	d.rowCount += int64(rowCount)
	if d.attemptRowCount > 0 && d.rowCount >= d.attemptRowCount {
		d.attemptCompilation()
	}
	return d.evaluator != nil
}

// attemptCompilation compiles for about as long as the rows so far take to interpret. So a short table does not wait
// for a design of wide words, which has many gates.
func (d *rowDevice) attemptCompilation() {
	machineCost := machineRowCost + estimateMachineCost(d.design)
	maxGateCount := computeGateLimit(d.design, machineCost)
	affordableCount := baseGateCount + d.rowCount*int64(d.design.CountOperations())/operationsPerGate
	program, isFaster := compileIfFaster(d.design, machineCost, int(min(affordableCount, int64(maxGateCount))))
	switch {
	case isFaster:
		d.startEvaluator(program)
	case affordableCount < int64(maxGateCount):
		d.attemptRowCount = 4 * d.rowCount
	default:
		d.attemptRowCount = 0
	}
}

func (d *rowDevice) startEvaluator(program *Program) {
	d.evaluator = newRowEvaluator(program)
	d.inputs = make([]uint64, laneCount*len(d.levels))
	d.outputs = make([]uint64, laneCount*len(program.outputs))
	d.fallback = nil
	d.attemptRowCount = 0
}

func (d *rowDevice) setLevels(set, levels table.Bits) {
	for index := range d.levels {
		d.levels[index] = d.levels[index]&^set[index] | levels[index]&set[index]
	}
}

// Run implements [table.Device].
func (d *rowDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	isParallel := d.prepareRows(len(steps))
	if !isParallel {
		done, err = d.fallback.Run(ctx, steps)
		for _, step := range steps[:done] {
			d.setLevels(step.Set, step.Levels)
		}
		return done, err
	}
	for done < len(steps) {
		if err := ctx.Err(); err != nil {
			return done, err
		}
		done += d.runSteps(steps[done:])
	}
	return done, nil
}

// runSteps carries out steps until every lane has one that reads the outputs, and returns their number.
func (d *rowDevice) runSteps(steps []table.Step) (done int) {
	rowCount := 0
	for ; done < len(steps) && rowCount < laneCount; done++ {
		step := &steps[done]
		d.setLevels(step.Set, step.Levels)
		if step.Read != nil {
			copy(d.inputs[rowCount*len(d.levels):], d.levels)
			rowCount++
		}
	}
	if rowCount == 0 {
		return done
	}
	d.evaluator.evaluateRows(d.inputs, d.outputs, rowCount)
	outputs := d.outputs
	for index := range done {
		if read := steps[index].Read; read != nil {
			copy(read, outputs[:len(d.design.Outputs)])
			outputs = outputs[len(d.design.Outputs):]
		}
	}
	return done
}

// RunCycles implements [table.CycleDevice].
func (d *rowDevice) RunCycles(ctx context.Context, cycles table.Cycles) (done int, err error) {
	isParallel := d.prepareRows(cycles.Count)
	if isParallel {
		done, err = d.evaluateCycles(ctx, cycles)
	} else {
		done, err = table.RunCycles(ctx, d.fallback, cycles)
	}
	if done > 0 {
		d.setLevels(cycles.Set, cycles.GetInputs(done-1))
		for index, clocks := range cycles.Clocks {
			d.levels[index] &^= clocks
		}
	}
	return done, err
}

func (d *rowDevice) evaluateCycles(ctx context.Context, cycles table.Cycles) (done int, err error) {
	for index, levels := range d.levels {
		// An input that stays on must be added to every record.
		if levels&^cycles.Set[index] != 0 {
			return table.RunCyclesAsSteps(ctx, d, cycles)
		}
	}
	for done < cycles.Count {
		if err := ctx.Err(); err != nil {
			return done, err
		}
		inputs := cycles.Inputs[done*len(d.levels):]
		outputs := cycles.Outputs[done*len(d.design.Outputs):]
		done += d.evaluator.evaluateRows(inputs, outputs, cycles.Count-done)
	}
	return cycles.Count, nil
}
