package machine

import (
	"context"
	"runtime"
	"slices"

	"gatecraft/logic/table"
)

// stepsPerCheck is the number of steps or cycles between two checks for cancellation.
const stepsPerCheck = 1024

// cyclesPerYield is the number of cycles after which a device lets a compilation have the only core again.
const cyclesPerYield = 32

// Device is a machine of one copy as a [table.CycleDevice]. A design settles within a tick, so the pace of a step
// makes no difference.
type Device struct {
	machine    *Machine
	hasOneCore bool
}

// NewDevice returns a copy of program that has settled with all its inputs off.
func NewDevice(program *Program) *Device {
	return &Device{machine: program.NewMachine(1), hasOneCore: runtime.GOMAXPROCS(0) == 1}
}

// Machine returns the machine of d, whose only copy has the index 0.
func (d *Device) Machine() *Machine { return d.machine }

// Run implements [table.Device].
func (d *Device) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	inputs := slices.Clone(d.machine.GetInputs(0))
	for index := range steps {
		if index%stepsPerCheck == 0 && ctx.Err() != nil {
			return index, ctx.Err()
		}
		step := &steps[index]
		for word := range inputs {
			inputs[word] ^= (inputs[word] ^ step.Levels[word]) & step.Set[word]
		}
		if !d.machine.Step(0, inputs, step.Read) {
			return index, table.ErrUnsettled
		}
	}
	return len(steps), nil
}

// RunCycles implements [table.CycleDevice].
func (d *Device) RunCycles(ctx context.Context, cycles table.Cycles) (done int, err error) {
	for done < cycles.Count {
		if err := ctx.Err(); err != nil {
			return done, err
		}
		batchSize := stepsPerCheck
		if pendingCompileCount.Load() > 0 && d.hasOneCore {
			// The sooner the faster code is ready, the less time the whole run takes.
			runtime.Gosched()
			batchSize = cyclesPerYield
		}
		count, hasSettled := d.machine.RunCycles(0, cycles.Slice(done, min(done+batchSize, cycles.Count)))
		done += count
		if !hasSettled {
			return done, table.ErrUnsettled
		}
	}
	return done, nil
}
