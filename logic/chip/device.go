package chip

import (
	"context"
	"slices"

	"gatecraft/logic/rtl/bitparallel"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// workPerCancellationCheck is the most work between two checks of a context: some tens of milliseconds.
const workPerCancellationCheck = 1 << 24

// New returns a copy in the state that its definition starts in, for one goroutine at a time. A chip settles within a
// tick, so the pace of a step makes no difference. After [table.ErrUnsettled] it has the state from before that step.
func (p *Program) New() table.Device {
	startPins := p.loadStart().levels.On[:p.def.Inputs]
	if p.def.bareMacro != nil || p.timed == nil && !p.untimed.design.HasState() && !slices.Contains(startPins, true) {
		return bitparallel.Accelerate(p.code.design, machine.NewDevice(p.code.program))
	}
	d := &steppedDevice{copies: p.Place(make([]world.ChipState, 1))}
	copy(d.copies.inputs, p.loadStart().pins)
	return d
}

// steppedDevice runs a table on a single placed copy.
type steppedDevice struct{ copies *Copies }

// Run implements [table.Device].
func (d *steppedDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	c := d.copies
	indexes := []int32{0}
	for index := range steps {
		step := &steps[index]
		for word := range c.inputs {
			c.inputs[word] ^= (c.inputs[word] ^ step.Levels[word]) & step.Set[word]
		}
		for isReady := false; !isReady; {
			if err := ctx.Err(); err != nil {
				return index, err
			}
			_, isReady = c.WorkAhead(indexes, workPerCancellationCheck)
		}
		c.Tick(indexes)
		if c.getOutputs(0).Has(len(c.program.def.Outputs)) {
			return index, table.ErrUnsettled
		}
		copy(step.Read, c.outputs)
	}
	return len(steps), nil
}
