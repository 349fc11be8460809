package table

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
)

// Check runs the table on a device that has the table's pins and is in its starting state.
// A wrong or oscillating circuit gives a failed result; an error means that the device failed.
func (t *Table) Check(ctx context.Context, device Device) (*Result, error) {
	c := checker{
		Table:       t,
		result:      &Result{Table: t.name, Rows: len(t.rows), Failures: []Failure{}},
		inputValues: make([]value, len(t.columns)),
	}
	s := newScript(t)
	for rows := range slices.Chunk(t.rows, scriptRows) {
		s.setRows(rows)
		done, err := device.Run(ctx, s.steps)
		if err != nil && !errors.Is(err, ErrUnsettled) {
			return nil, err
		}
		if (err == nil) != (done == len(s.steps)) {
			return nil, fmt.Errorf("the device's count of %d steps out of %d contradicts its report", done, len(s.steps))
		}
		for i, r := range rows {
			c.recordInputs(r)
			if end := s.ends[i]; end.compare < done {
				c.compareOutputs(r, s.steps[end.compare].Read)
			}
			if s.ends[i].last >= done {
				c.result.Unsettled = &Row{int(r.line), c.listInputs()}
				if oscillation, isChip := errors.AsType[*OscillationError](err); isChip {
					c.result.OscillatingChip = oscillation.Description
				}
				return c.result, nil
			}
		}
	}
	c.result.Passed = len(c.result.Failures) == 0
	return c.result, nil
}

// checker builds the result of one check.
type checker struct {
	*Table
	result *Result
	// inputValues is each input column's value in the current row, kept values included.
	inputValues []value
	// listed is about the bytes that the failures take.
	listed int
}

func (c *checker) recordInputs(r row) {
	values := c.getValues(r)
	for i, v := range c.inputValues {
		if i < len(values) && values[i] != noValue && !c.columns[i].output {
			c.inputValues[i] = values[i]
		} else if v == pulse {
			c.inputValues[i] = zero
		}
	}
}

func (c *checker) listInputs() []Input {
	inputs := []Input{}
	for i, v := range c.inputValues {
		if v != noValue {
			inputs = append(inputs, Input{c.columns[i].name, c.wide.formatValue(v)})
		}
	}
	return inputs
}

// isMatch reports whether pins, lowest bit first, have the number expected in levels.
func (c *checker) isMatch(expected value, pins []int, levels Bits) bool {
	var difference uint64
	for bit, pin := range pins {
		difference |= levels[pin>>6]>>(pin&63)&1 ^ c.wide.getBit(expected, bit)
	}
	return difference == 0
}

// readNumber returns the number that pins, lowest bit first, have in levels.
func readNumber(pins []int, levels Bits) *big.Int {
	number := new(big.Int)
	for bit, pin := range slices.Backward(pins) {
		if levels.Has(pin) {
			number.SetBit(number, bit, 1)
		}
	}
	return number
}

func (c *checker) compareOutputs(r row, outputs Bits) {
	var wrong []Mismatch
	for i, expected := range c.getValues(r) {
		col := &c.columns[i]
		if expected == noValue || !col.output || c.isMatch(expected, col.pins, outputs) {
			continue
		}
		if c.listed > maxListedBytes {
			c.result.Unlisted++
			return
		}
		actual := expected.getRadix().formatNumber(readNumber(col.pins, outputs))
		wrong = append(wrong, Mismatch{col.name, c.wide.formatValue(expected), actual})
	}
	if wrong == nil {
		return
	}
	const entryBytes = 64
	inputs := c.listInputs()
	for _, in := range inputs {
		c.listed += entryBytes + len(in.Value)
	}
	for _, m := range wrong {
		c.listed += entryBytes + len(m.Expected) + len(m.Actual)
	}
	c.result.Failures = append(c.result.Failures, Failure{Row{int(r.line), inputs}, wrong})
}
