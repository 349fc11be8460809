package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gatecraft/logic"
	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
)

const (
	// MaxWork is the maximum number of gate evaluations for one table; an answer that needs more fails. Work is counted
	// rather than timed, so that a busy server gives the same report.
	MaxWork = 50_000_000
	// tickWork is the fixed cost of a tick, in gate evaluations.
	tickWork = 200
)

var errWorkLimit = fmt.Errorf("simulation exceeded %d gate evaluations", MaxWork)

// deviceFactory creates independent simulations of an answer.
type deviceFactory struct {
	plan       circuit.Plan
	inputCount int
	// program is set if the outputs depend only on the inputs, so that the compiled form gives the same result as
	// ticking.
	program *chip.Program
}

func newDeviceFactory(plan circuit.Plan, def *chip.Def) (factory deviceFactory, err error) {
	factory = deviceFactory{plan: plan, inputCount: def.Inputs}
	if !def.HasMemory() && def.Timeless() {
		factory.program, err = chip.Compile(def, chip.Options{})
	}
	return factory, err
}

func (c deviceFactory) newDevice() table.Device {
	if c.program != nil {
		return &warmUpDevice{Device: c.program.New(), inputCount: c.inputCount}
	}
	sim := logic.New(1)
	sim.Rewire(compile.Edits(c.plan.Blocks))
	newBundle := func(positions []world.Pos) logic.Bundle {
		var signals []logic.Signal
		for _, pos := range positions {
			signals = append(signals, sim.Signals(pos)...)
		}
		return logic.NewBundle(signals)
	}
	device := &meteredDevice{
		sim: sim, inputs: newBundle(c.plan.Inputs), outputs: newBundle(c.plan.Outputs),
		monitor: circuit.NewChipMonitor(c.plan, sim),
	}
	return &warmUpDevice{Device: device, inputCount: c.inputCount}
}

// warmUpDevice lets a table start from any state. Its first step also turns off the inputs that the table does not set.
// The steps before the first comparison need not settle, since a latch may oscillate until it is first set.
type warmUpDevice struct {
	table.Device
	inputCount        int
	isStarted, isWarm bool
}

// Run implements [table.Device].
func (w *warmUpDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	if !w.isStarted {
		steps = slices.Clone(steps)
		w.isStarted = true
		steps[0].Set = table.NewBits(w.inputCount)
		for pin := range w.inputCount {
			steps[0].Set.Put(pin, true)
		}
	}
	for ; !w.isWarm && done < len(steps); done++ {
		w.isWarm = steps[done].Read != nil
		if w.isWarm {
			break
		}
		if _, err := w.Device.Run(ctx, steps[done:done+1]); err != nil && !errors.Is(err, table.ErrUnsettled) {
			return done, err
		}
	}
	remainingDone, err := w.Device.Run(ctx, steps[done:])
	return done + remainingDone, err
}

// meteredDevice runs a circuit without clocks tick by tick, on the server's simulator, and counts the work.
type meteredDevice struct {
	sim             *logic.Sim
	inputs, outputs logic.Bundle
	monitor         *circuit.ChipMonitor
	work            int64
}

// Run implements [table.Device].
func (m *meteredDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	for i, step := range steps {
		m.sim.SetBundle(m.inputs, step.Set, step.Levels)
		if err := m.settle(ctx); err != nil {
			return i, err
		}
		if step.Read != nil {
			m.sim.ReadBundle(m.outputs, step.Read)
		}
	}
	return len(steps), nil
}

func (m *meteredDevice) settle(ctx context.Context) error {
	// One more tick finds that nothing changes, and another that every construct is idle.
	for range chip.SettleLimit(m.sim.Counts().Gates) + 2 {
		work := m.sim.Run(1, 2*MaxWork).Work
		m.work += work + tickWork
		switch {
		case m.work > MaxWork:
			return errWorkLimit
		case work == 0 || ctx.Err() != nil:
			return cmp.Or(ctx.Err(), m.monitor.CheckChips())
		}
	}
	return table.ErrUnsettled
}
