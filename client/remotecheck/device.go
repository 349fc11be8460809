package remotecheck

import (
	"context"
	"slices"

	"gatecraft/client"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// remoteDevice is a [table.Device] that runs in a server's world.
type remoteDevice struct {
	*Circuit
	client   *client.Client
	isPasted bool
	// inputBits has, for each input pin, the index of its block in inputs and its bit in that block. values has the
	// value of each such block.
	inputBits [][2]int
	values    []uint32
}

func newRemoteDevice(c *Circuit, session *client.Client) *remoteDevice {
	d := &remoteDevice{Circuit: c, client: session}
	for i, pos := range c.inputs {
		b := c.blocks.At(pos)
		for bit := range max(b.Bits(), 1) {
			d.inputBits = append(d.inputBits, [2]int{i, bit})
		}
		d.values = append(d.values, b.Value)
	}
	return d
}

// pendingStep is a step that has been sent and has no result yet.
type pendingStep struct {
	edit    *client.Receipt
	reading client.PendingInspection
}

func (d *remoteDevice) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	var inFlight []pendingStep
	for ; done < len(steps); done++ {
		for len(inFlight) < min(done+maxStepsInFlight, len(steps)) {
			step := steps[len(inFlight)]
			if step.Pace != table.Settle {
				return done, ErrTicks
			}
			inFlight = append(inFlight, d.sendStep(step))
		}
		if err := d.receiveStep(ctx, inFlight[done], steps[done].Read); err != nil {
			return done, err
		}
	}
	return done, nil
}

func (d *remoteDevice) sendStep(step table.Step) pendingStep {
	// After the first step, only the constructs that contain an input can change.
	batch := &world.Batch{}
	settle := d.inputs
	if !d.isPasted {
		// The first flips are part of the paste, so no tick can run before them.
		batch.Palette = d.blocks.Palette
		batch.Patches = d.blocks.Patches
		d.isPasted = true
		settle = slices.Concat(d.inputs, d.outputs, listGates(d.blocks))
	}
	for pin, on := range step.Inputs {
		block := d.inputBits[pin][0]
		bit := d.inputBits[pin][1]
		d.values[block] &^= 1 << bit
		if on {
			d.values[block] |= 1 << bit
		}
		if n := len(batch.Flips) - 1; n >= 0 && batch.Flips[n].Pos == d.inputs[block] {
			batch.Flips = batch.Flips[:n]
		}
		batch.Flips = append(batch.Flips, world.Flip{Pos: d.inputs[block], Value: d.values[block]})
	}
	read := d.unstableChips
	if step.Read != nil {
		read = slices.Concat(read, d.outputs)
	}
	return pendingStep{d.client.Apply(batch), d.client.Probe(settle, read)}
}

func listGates(batch *world.Batch) (positions []world.Pos) {
	for pos, b := range batch.Blocks {
		if b.Kind.Role().IsGate() || b.Design != nil && b.Piece == 0 {
			positions = append(positions, pos)
		}
	}
	return positions
}

func (d *remoteDevice) receiveStep(ctx context.Context, s pendingStep, outputs table.Bits) error {
	if err := s.edit.Wait(ctx); err != nil {
		return err
	}
	values, settled, err := s.reading.Wait(ctx)
	if err != nil {
		return err
	}
	// A chip reads as 1 while it oscillates.
	if index := slices.Index(values[:len(d.unstableChips)], 1); index >= 0 {
		return d.plan.NewOscillationError(d.unstableChips[index])
	}
	if !settled {
		return table.ErrUnsettled
	}
	pin := 0
	for i, value := range values[len(d.unstableChips):] {
		for bit := range max(d.blocks.At(d.outputs[i]).Bits(), 1) {
			outputs.Put(pin, value>>bit&1 != 0)
			pin++
		}
	}
	return nil
}
