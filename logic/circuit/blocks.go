package circuit

import (
	"cmp"
	"context"
	"runtime"

	"gatecraft/logic"
	"gatecraft/logic/chip"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// MaxParts is the most parts, counting those in chips, that a plan may have to be started.
const MaxParts = 1 << 27

// Plan is a circuit's blocks, with the places of its labelled inputs and outputs in order.
type Plan struct {
	Name            string
	Blocks          *world.Batch
	Inputs, Outputs []world.Pos
	// origin is the position that errors call 0,0,0.
	origin world.Pos
}

// PlanOf returns a blueprint's, with its 0,0,0 at the given place.
func PlanOf(b *blueprint.Blueprint, at world.Pos) (plan Plan, err error) {
	inputs, outputs, err := b.Pins()
	if err != nil {
		return plan, err
	}
	plan = Plan{Name: b.Name(), Inputs: blueprint.TranslatePins(inputs, at), Outputs: blueprint.TranslatePins(outputs, at)}
	plan.Blocks, err = b.Batch(at)
	return plan, err
}

// Pins returns the plan's pins as tables know them.
func (p Plan) Pins() table.Pins {
	names := func(positions []world.Pos) (list []string) {
		for _, pos := range positions {
			list = append(list, p.Blocks.At(pos).PinNames()...)
		}
		return list
	}
	return table.Pins{Inputs: names(p.Inputs), Outputs: names(p.Outputs)}
}

// Pack returns the plan as a chip.
func (p Plan) Pack() (*world.Design, error) {
	design, err := world.PackChip(p.Name, p.Blocks, p.Inputs, p.Outputs)
	if err == nil {
		_, err = compile.Definition(design)
	}
	return design, err
}

// blockDevice is a plan running on the engine that the server uses.
type blockDevice struct {
	sim             *logic.Sim
	inputs, outputs logic.Bundle
	monitor         *ChipMonitor
}

// New returns the blueprint's circuit in the state that its file records. No tick has run yet.
func New(b *blueprint.Blueprint) (*Circuit, error) {
	origin := chooseOrigin(b.Bounds())
	plan, err := PlanOf(b, origin)
	if err != nil {
		return nil, err
	}
	plan.origin = origin
	return plan.Start()
}

// Start returns the plan's circuit in the state that its blocks record. No tick has run yet.
func (p Plan) Start() (*Circuit, error) {
	if _, err := compile.PrepareBatch(p.Blocks, MaxParts); err != nil {
		return nil, err
	}
	sim := logic.New(runtime.GOMAXPROCS(0))
	sim.Rewire(compile.Edits(p.Blocks))
	bundle := func(positions []world.Pos) logic.Bundle {
		var signals []logic.Signal
		for _, pos := range positions {
			signals = append(signals, sim.Signals(pos)...)
		}
		return logic.NewBundle(signals)
	}
	return &Circuit{
		Device: &blockDevice{
			sim,
			bundle(p.Inputs),
			bundle(p.Outputs),
			NewChipMonitor(p, sim),
		},
		pins:  p.Pins(),
		gates: sim.Counts().Gates + sim.Counts().ChipGates,
		def:   func() (*chip.Def, error) { return compile.DescribeCircuit(p.Name, p.Blocks, p.Inputs, p.Outputs) },
	}, nil
}

// chooseOrigin returns a place at which the box lies in the world, if there is one.
func chooseOrigin(box world.Box) world.Pos {
	return world.Pos{X: min(0, world.Extent-box.Max.X), Y: -box.Min.Y, Z: min(0, world.Extent-box.Max.Z)}
}

// Run implements [table.Device].
func (c *blockDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	for index := range steps {
		if err := c.runStep(ctx, c.inputs, &steps[index]); err != nil {
			return index, err
		}
	}
	return len(steps), nil
}

// RunCycles implements [table.CycleDevice].
func (c *blockDevice) RunCycles(ctx context.Context, cycles table.Cycles) (done int, err error) {
	// Selecting the signals once lets a pulse take no time for the other inputs.
	dataInputs := c.inputs.Select(cycles.Set)
	var clocks logic.Bundle
	var pulse []table.Step
	if cycles.Clocks != nil {
		clocks = c.inputs.Select(cycles.Clocks)
		pulse = table.AppendPulse(nil, cycles.Clocks)
	}
	for index := range cycles.Count {
		step := table.Step{Levels: cycles.GetInputs(index), Pace: cycles.Pace, Read: cycles.GetOutputs(index)}
		err = c.runStep(ctx, dataInputs, &step)
		for edge := 0; edge < len(pulse) && err == nil; edge++ {
			err = c.runStep(ctx, clocks, &pulse[edge])
		}
		if err != nil {
			return index, err
		}
	}
	return cycles.Count, nil
}

// runStep carries out step on inputs, which is c.inputs or a selection of it.
func (c *blockDevice) runStep(ctx context.Context, inputs logic.Bundle, step *table.Step) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c.sim.SetBundle(inputs, step.Set, step.Levels)
	if step.Pace == table.Tick {
		c.sim.Run(1, logic.Unlimited)
	} else if !c.sim.Settle(ctx) {
		return cmp.Or(ctx.Err(), c.monitor.CheckChips(), table.ErrUnsettled)
	}
	if step.Read != nil {
		c.sim.ReadBundle(c.outputs, step.Read)
	}
	return c.monitor.CheckChips()
}
