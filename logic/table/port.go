package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatecraft/world"
)

// port is something that a column can name: a pin, or the number that pins A[0], A[1], … form.
type port struct {
	column
	// gap is the name of the first pin that a number lacks, if it lacks one.
	gap string
}

// portIndex finds the ports of a circuit by name.
type portIndex struct {
	pins Pins
	// folded lists the ports, inputs first, whose names differ only in case and surrounding spaces.
	folded map[string][]port
}

func foldName(name string) string { return strings.ToLower(strings.ToUpper(strings.TrimSpace(name))) }

func newPortIndex(pins Pins) *portIndex {
	p := &portIndex{pins, map[string][]port{}}
	p.addSide(pins.Inputs, false)
	p.addSide(pins.Outputs, true)
	return p
}

func (p *portIndex) addSide(names []string, output bool) {
	add := func(name string, pins []int, gap string) {
		p.folded[foldName(name)] = append(p.folded[foldName(name)], port{column{name, output, pins}, gap})
	}
	for i, name := range names {
		add(name, []int{i}, "")
	}
	for name, bits := range world.GroupNumberPins(names) {
		if gap := slices.Index(bits, -1); gap >= 0 {
			add(name, nil, fmt.Sprintf("%s[%d]", name, gap))
		} else {
			add(name, bits, "")
		}
	}
}

// findMatches returns the ports that fit a heading best, inputs first.
func (p *portIndex) findMatches(heading string) []port {
	foldedMatches := p.folded[foldName(heading)]
	for _, name := range []string{heading, strings.TrimSpace(heading)} {
		exact := slices.DeleteFunc(slices.Clone(foldedMatches), func(q port) bool { return q.name != name })
		if len(exact) > 0 {
			return exact
		}
	}
	return foldedMatches
}

// pinID tells an input from the output with the same index.
type pinID struct {
	output bool
	index  int
}

// bindColumns returns the column that each heading names, and the pins that they cover.
func (p *portIndex) bindColumns(headings []string) ([]column, map[pinID]bool, error) {
	columns := make([]column, len(headings))
	taken := map[pinID]bool{}
	for i, heading := range headings {
		if strings.TrimSpace(heading) == "" {
			continue
		}
		c, err := p.chooseColumn(heading, taken)
		if err != nil {
			return nil, nil, fmt.Errorf("column %d, %s, %w", i+1, quoteCell(heading), err)
		}
		for _, pin := range c.pins {
			taken[pinID{c.output, pin}] = true
		}
		columns[i] = c
	}
	return columns, taken, nil
}

// chooseColumn picks the first match whose pins no earlier column has. Its errors continue a sentence.
func (p *portIndex) chooseColumn(heading string, taken map[pinID]bool) (column, error) {
	matches := p.findMatches(heading)
	if len(matches) == 0 {
		return column{}, fmt.Errorf("names no pin: rename it, or label a switch or lamp so. %s", p.describe())
	}
	for i, m := range matches {
		switch {
		case i+1 < len(matches) && matches[i+1].output == m.output && (!m.output || matches[i+1].name != m.name):
			// A netlist may list one output twice, and then each column takes the next.
			return column{}, fmt.Errorf("could be %q or %q: write the name exactly", m.name, matches[i+1].name)
		case m.gap != "":
			return column{}, fmt.Errorf(
				"is no number, because the circuit has no pin %q: add that pin, or give each bit a column",
				m.gap,
			)
		case !slices.ContainsFunc(m.pins, func(pin int) bool { return taken[pinID{m.output, pin}] }):
			return m.column, nil
		}
	}
	return column{}, errors.New("names a pin that an earlier column already has: remove one of the two")
}

func (p *portIndex) describe() string {
	return fmt.Sprintf(
		"The circuit's inputs: %s. Its outputs: %s",
		formatNames(p.pins.Inputs),
		formatNames(p.pins.Outputs),
	)
}

func formatNames(names []string) string {
	const maxCount = 16
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > maxCount:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxCount], ", "), len(names)-maxCount)
	}
	return strings.Join(names, ", ")
}
