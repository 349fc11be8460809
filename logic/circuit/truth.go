package circuit

import (
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"gatecraft/logic/table"
)

// MaxTruthInputs is the most inputs of a circuit whose truth table is written. One with more is refused.
const MaxTruthInputs = 20

// WriteTruthTable writes the outputs for every setting of the inputs, as a test table.
// The first input is the highest bit of a row's number.
func (c *Circuit) WriteTruthTable(ctx context.Context, w io.Writer) error {
	if err := c.checkTruthTableLimits(ctx); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	if err := out.Write(slices.Concat(c.pins.Inputs, c.pins.Outputs)); err != nil {
		return err
	}
	out.Flush()
	if err := out.Error(); err != nil {
		return err
	}
	var text []byte
	return c.forEachTruthBatch(ctx, func(rows *table.Cycles) error {
		text = text[:0]
		for index := range rows.Count {
			text = appendCells(text, rows.GetInputs(index), len(c.pins.Inputs))
			text = appendCells(text, rows.GetOutputs(index), len(c.pins.Outputs))
			text[len(text)-1] = '\n'
		}
		_, err := w.Write(text)
		return err
	})
}

// appendCells appends the first pinCount levels as digits, each followed by a comma.
func appendCells(text []byte, levels table.Bits, pinCount int) []byte {
	// The product moves each of the four bits of a nibble to its own pair of bytes.
	const spreadFactor = 1 | 1<<15 | 1<<30 | 1<<45
	const digitBits = 0x0001000100010001
	const zeroCells = ('0' | ','<<8) * digitBits
	end := len(text) + 2*pinCount
	for pin := 0; pin < pinCount; pin += 4 {
		nibble := levels[pin/64] >> (pin % 64) & 15
		text = binary.LittleEndian.AppendUint64(text, nibble*spreadFactor&digitBits|zeroCells)
	}
	return text[:end]
}

// ComputeTruthTable returns the table that [Circuit.WriteTruthTable] writes. Its Lines is nil.
func (c *Circuit) ComputeTruthTable(ctx context.Context) (table.Grid, error) {
	if err := c.checkTruthTableLimits(ctx); err != nil {
		return table.Grid{}, err
	}
	grid := table.Grid{Heading: slices.Concat(c.pins.Inputs, c.pins.Outputs), InputColumns: len(c.pins.Inputs)}
	err := c.forEachTruthBatch(ctx, func(rows *table.Cycles) error {
		for index := range rows.Count {
			cells := make([]string, 0, len(grid.Heading))
			for pin := range c.pins.Inputs {
				cells = append(cells, formatBit(rows.GetInputs(index).Has(pin)))
			}
			outputs := rows.GetOutputs(index)
			for pin := range c.pins.Outputs {
				cells = append(cells, formatBit(outputs.Has(pin)))
			}
			grid.Rows = append(grid.Rows, cells)
		}
		return nil
	})
	if err != nil {
		return table.Grid{}, err
	}
	return grid, nil
}

// checkTruthTableLimits returns an error unless c is combinational, with outputs and at most MaxTruthInputs inputs.
func (c *Circuit) checkTruthTableLimits(ctx context.Context) error {
	hasState, err := c.hasState()
	switch {
	case err != nil:
		return err
	case len(c.pins.Outputs) == 0:
		return errors.New("the circuit has no outputs: give a lamp a label")
	case len(c.pins.Inputs) > MaxTruthInputs:
		return fmt.Errorf("the circuit has %d inputs, and a truth table is written for at most %d: "+
			"test it with a table of your own", len(c.pins.Inputs), MaxTruthInputs)
	case hasState:
		// The first rows show whether the loop is one that oscillates, which is the more useful error.
		err := c.forEachTruthBatch(ctx, func(*table.Cycles) error { return io.EOF })
		if errors.Is(err, table.ErrUnsettled) {
			return err
		}
		return errors.New("the circuit has a flip-flop, a clock or a loop of gates, " +
			"so its outputs follow from more than its inputs: " +
			"test it with a table of your own, and see what it does with check --vcd")
	default:
		return nil
	}
}

// forEachTruthBatch runs every row in order, and calls visit with some rows at a time. It reuses their levels.
func (c *Circuit) forEachTruthBatch(ctx context.Context, visit func(rows *table.Cycles) error) error {
	inputCount := len(c.pins.Inputs)
	rows := table.Cycles{Count: min(1<<inputCount, maxBatchCycles), Set: table.NewBits(inputCount)}
	for pin := range inputCount {
		rows.Set.Put(pin, true)
	}
	rows.Inputs = make([]uint64, rows.Count*len(rows.Set))
	rows.Outputs = make([]uint64, rows.Count*len(table.NewBits(len(c.pins.Outputs))))
	for firstRow := 0; firstRow < 1<<inputCount; firstRow += rows.Count {
		for index := range rows.Inputs {
			rows.Inputs[index] = bits.Reverse64(uint64(firstRow+index)) >> (64 - inputCount)
		}
		if _, err := table.RunCycles(ctx, c.Device, rows); err != nil {
			return err
		}
		if err := visit(&rows); err != nil {
			return err
		}
	}
	return nil
}

func formatBit(on bool) string {
	if on {
		return "1"
	}
	return "0"
}
