package world

// MaxProbePoints is the maximum number of positions that one player can inspect at once.
const MaxProbePoints = 16

// ProbePoint is the part or net that a probe is attached to. Face selects the lane of a bridge.
type ProbePoint struct {
	Pos  Pos
	Face Dir
	// Record asks for every tick to be kept from one inspection to the next.
	Record bool
}

// Trace is the values that a [ProbePoint] has had since it was last inspected.
type Trace struct {
	// Speed is the speed of its construct, and Now its present value, which for a wire is 0 or 1.
	Speed Speed
	Now   uint32
	// Spans has the value at the start of each of the construct's ticks, oldest first. Gap is set if some before them
	// were dropped.
	Spans []Span
	Gap   bool
}

// Span is some ticks in a row with one value.
type Span struct{ Value, Ticks uint32 }

// Add appends span. If the trace has maxSpans spans already, the older half is dropped and Gap is set.
func (t *Trace) Add(span Span, maxSpans int) {
	const maxSpanTicks = 1 << 30
	switch last := len(t.Spans) - 1; {
	case span.Ticks == 0:
	case last >= 0 && t.Spans[last].Value == span.Value:
		t.Spans[last].Ticks = min(t.Spans[last].Ticks+min(span.Ticks, maxSpanTicks), maxSpanTicks)
	case len(t.Spans) >= maxSpans:
		t.Spans = append(t.Spans[:copy(t.Spans, t.Spans[maxSpans/2:])], span)
		t.Gap = true
	default:
		t.Spans = append(t.Spans, span)
	}
}
