package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gatecraft/world/textfile"
)

// Load reads a table file for a circuit with the given pins. Each row will run at the given pace.
func Load(path string, pins Pins, pace Pace) (*Table, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, pins, pace)
}

// Parse is [Load] for a table's text. An error gives the name, the line and what to change.
// A table that it accepts compares at least one output.
func Parse(name string, text []byte, pins Pins, pace Pace) (*Table, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: a table may be at most %d MiB: split it into several", name, MaxBytes>>20)
	}
	text, err := textfile.Decode(name, text)
	if err = cmp.Or(err, textfile.CheckColumns(name, text, separators)); err != nil {
		return nil, err
	}

	t := &Table{name: name, pins: pins, pace: pace}
	p := newPortIndex(pins)
	h := findHeader(text, p)
	if err := t.readHeader(h, p); err != nil {
		return nil, t.newLineError(max(h.line, 1), err)
	}
	lineCount := bytes.Count(text, []byte{'\n'}) + 1
	// A cell that is not empty takes at least two bytes.
	t.values = make([]value, 0, min(lineCount*len(t.columns), len(text)/2))
	s := newRecordReader(text, h.separator)
	s.ReuseRecord = true
	for {
		r, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if r.line <= h.line {
			continue
		}
		if err == nil {
			err = t.readRow(r)
		}
		if err != nil {
			return nil, t.newLineError(r.line, err)
		}
	}
	if err := t.requireComparison(p); err != nil {
		return nil, t.newLineError(h.line, err)
	}
	return t, nil
}

func (t *Table) newLineError(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", t.name, line, err)
}

func (t *Table) readHeader(h header, p *portIndex) error {
	if h.err != nil {
		return h.err
	}
	if h.line == 0 {
		return fmt.Errorf("the table is empty: start it with a row that names pins. %s", p.describe())
	}
	columns, taken, err := p.bindColumns(h.cells)
	if err != nil {
		return err
	}
	t.columns = columns
	for pin, name := range t.pins.Inputs {
		if t.pace == Settle && IsClock(name) && !taken[pinID{index: pin}] {
			if t.clocks == nil {
				t.clocks = NewBits(len(t.pins.Inputs))
			}
			t.clocks.Put(pin, true)
		}
	}
	return nil
}

func (t *Table) readRow(r record) error {
	start := len(t.values)
	t.values = append(t.values, make([]value, len(r.cells))...)
	values := t.values[start:]
	for i, cell := range r.cells {
		cell = strings.TrimSpace(cell)
		if cell == "" {
			continue
		}
		if i >= len(t.columns) || t.columns[i].pins == nil {
			return fmt.Errorf(
				"%s is in column %d, which has no heading: remove it, or name a pin above it",
				quoteCell(cell),
				i+1,
			)
		}
		var err error
		if values[i], err = t.columns[i].parse(cell, t.pace, &t.wide); err != nil {
			return fmt.Errorf("column %q: %w", t.columns[i].name, err)
		}
	}
	t.rows = append(t.rows, row{line: int32(r.line), start: int32(start), end: int32(len(t.values))})
	return nil
}

func (t *Table) requireComparison(p *portIndex) error {
	switch {
	case slices.ContainsFunc(t.rows, t.hasComparison):
		return nil
	case !slices.ContainsFunc(t.columns, func(c column) bool { return c.output }):
		return fmt.Errorf("the table compares nothing: add a column for an output. %s", p.describe())
	case len(t.rows) == 0:
		return errors.New("the table compares nothing: add rows of values below this header")
	}
	return errors.New("the table compares nothing, because every output is x or empty: write the values that you expect")
}

func (t *Table) hasComparison(r row) bool {
	for i, v := range t.getValues(r) {
		if v != noValue && t.columns[i].output {
			return true
		}
	}
	return false
}
