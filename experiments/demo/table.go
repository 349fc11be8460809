package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatecraft/world/blueprint"
)

// printTruthTable has the builder try every row of inputs, and prints what the watcher sees.
func (d *demo) printTruthTable(ctx context.Context) error {
	d.printLine("\nThe builder flips its switches. The watcher reads the switches and the lamps:\n")
	d.printRow(func(pin blueprint.Pin) string { return pin.Name })
	for row := range 1 << len(d.inputs) {
		if err := d.setInputs(ctx, row); err != nil {
			return err
		}
		d.printRow(func(pin blueprint.Pin) string { return fmt.Sprint(d.readPins([]blueprint.Pin{pin})) })
	}
	d.printLine("\nTo build one yourself, run \"gatecraft\" on a machine with a display.")
	return nil
}

// setInputs returns when the watcher sees the switches at the bits of row, and nothing still changing.
func (d *demo) setInputs(ctx context.Context, row int) error {
	for i, pin := range d.inputs {
		d.builder.Set(pin.Pos.Add(d.corner), row>>(len(d.inputs)-1-i)&1 != 0)
	}
	return d.watcher.Await(ctx, func() bool {
		return d.readPins(d.inputs) == row && !slices.ContainsFunc(d.outputs, func(pin blueprint.Pin) bool {
			_, active := d.watcher.Signal(pin.Pos.Add(d.corner))
			return active
		})
	})
}

// readPins returns the number that the watcher sees on some pins, the first being its highest bit.
func (d *demo) readPins(pins []blueprint.Pin) (value int) {
	for _, pin := range pins {
		value <<= 1
		if d.watcher.Lit(pin.Pos.Add(d.corner)) {
			value |= 1
		}
	}
	return value
}

func (d *demo) printRow(cell func(blueprint.Pin) string) {
	var sides []string
	for _, pins := range [][]blueprint.Pin{d.inputs, d.outputs} {
		var side strings.Builder
		for _, pin := range pins {
			fmt.Fprintf(&side, " %*s", len(pin.Name)+1, cell(pin))
		}
		sides = append(sides, side.String())
	}
	d.printLine("  %s", strings.Join(sides, "  |"))
}
