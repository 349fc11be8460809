package compile

import (
	"fmt"

	"gatecraft/logic/chip"
	"gatecraft/world"
)

// MaxFlatParts is the maximum number of parts, including those in chips, that [DescribeCircuit] accepts.
const MaxFlatParts = 1 << 24

// DescribeCircuit returns blocks as gates, with their chips flattened.
// The pins are the labelled blocks at the positions in inputs and outputs.
func DescribeCircuit(name string, blocks *world.Batch, inputs, outputs []world.Pos) (*chip.Def, error) {
	partCount, err := measureCircuit(blocks, MaxFlatParts)
	if err != nil {
		return nil, err
	}
	if partCount > MaxFlatParts {
		return nil, fmt.Errorf("with its chips flattened, %s would have more than %d parts, which is the limit",
			name, MaxFlatParts)
	}
	return describeCircuit(name, blocks, inputs, outputs, true), nil
}

// describeCircuit is [DescribeCircuit] for blocks that have been measured. timedButtons is false for the inside of a
// chip, where buttons do not count down.
func describeCircuit(name string, blocks *world.Batch, inputs, outputs []world.Pos, timedButtons bool) *chip.Def {
	pending := &pendingSet{wiring: NewWiring()}
	for _, edit := range Edits(blocks) {
		if edit.Layout == nil {
			continue
		}
		region := pending.wiring.regions.addRegion(edit.Pos)
		region.replaceLayout(&edit)
		for device := range region.slots {
			pending.addPlacedDevice(region, device, &edit)
		}
	}
	pending.connectDevices()

	builder := newNetlistBuilder(name, blocks, inputs, timedButtons)
	r := &resolver{pending: pending}
	for devices := range pending.components {
		r.resolveConstruct(devices)
		builder.addConstruct(r, devices)
	}
	return builder.finishDefinition(blocks, outputs)
}
