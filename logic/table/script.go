package table

// scriptRows is the most rows that a device gets in one call. It is enough to fill a network's
// pipeline or the bits of a word, and it bounds the memory that a long table of wide pins takes.
const scriptRows = 1024

// script is the steps of some consecutive rows of a table. It reuses its memory for the next rows.
type script struct {
	table *Table
	steps []Step
	// ends holds, for each row, the index of the step that it compares and of its last step.
	ends []rowEnd
	// words holds the bits of the steps, and clockPulse the steps that follow each row.
	words      []uint64
	clockPulse []Step
}

type rowEnd struct{ compare, last int }

func newScript(t *Table) *script {
	s := &script{table: t}
	if t.clocks != nil {
		s.clockPulse = AppendPulse(nil, t.clocks)
	}
	return s
}

// allocateBits returns Bits for pinCount pins, all off. They are valid until the next call of setRows.
func (s *script) allocateBits(pinCount int) Bits {
	start := len(s.words)
	s.words = append(s.words, make([]uint64, (pinCount+63)/64)...)
	return s.words[start:len(s.words):len(s.words)]
}

// setRows replaces the steps with those of rows.
func (s *script) setRows(rows []row) {
	s.steps = s.steps[:0]
	s.ends = s.ends[:0]
	s.words = s.words[:0]
	for _, r := range rows {
		s.appendInputSteps(r)
		compare := len(s.steps) - 1
		if s.table.hasComparison(r) {
			s.steps[compare].Read = s.allocateBits(len(s.table.pins.Outputs))
		}
		s.steps = append(s.steps, s.clockPulse...)
		s.ends = append(s.ends, rowEnd{compare: compare, last: len(s.steps) - 1})
	}
}

// appendInputSteps appends the step that sets the inputs of r, and those that pulse its inputs with C.
func (s *script) appendInputSteps(r row) {
	t := s.table
	set := s.allocateBits(len(t.pins.Inputs))
	levels := s.allocateBits(len(t.pins.Inputs))
	var pulsed Bits
	for index, v := range t.getValues(r) {
		switch c := &t.columns[index]; {
		case v == noValue || c.output:
		case v == pulse:
			if pulsed == nil {
				pulsed = s.allocateBits(len(t.pins.Inputs))
			}
			pulsed.Put(c.pins[0], true)
		default:
			for bit, pin := range c.pins {
				set[pin>>6] |= 1 << (pin & 63)
				levels[pin>>6] |= t.wide.getBit(v, bit) << (pin & 63)
			}
		}
	}
	s.steps = append(s.steps, Step{Set: set, Levels: levels, Pace: t.pace})
	if pulsed != nil {
		s.steps = AppendPulse(s.steps, pulsed)
	}
}
