package kernel

import (
	"iter"

	"gatecraft/logic/graph"
)

// target is one input of one lane: word<<7 | input<<6 | lane within the word.
type target uint32

func newTarget(lane uint32, input int) target {
	return target(lane>>6<<7 | uint32(input)<<6 | lane&63)
}

func (t target) getLane() uint32 { return uint32(t>>7<<6 | t&63) }

// fanout lists the gate inputs and joins that read each lane of an event-driven construct.
type fanout struct {
	// rows has, for each word, its index in first, and that of its 64 entries in overflowStart. All words without a
	// reader, such as most outputs of chips, share row 0.
	rows []uint32
	// readByGate marks the lanes that a gate reads. first holds two readers of each lane, padded with
	// targets in a spare word, so that most lanes need no loop.
	readByGate []uint64
	first      [][64][2]target
	// hasOverflow marks the lanes with further readers: see getOverflow.
	hasOverflow   []uint64
	overflowStart []uint32
	overflow      []target
}

// edge connects a lane to one of its readers.
type edge struct {
	lane   uint32
	reader target
}

func newFanout(g *graph.Graph, placement Placement, wordCount int) fanout {
	rows, rowCount := assignRows(g, placement, wordCount)
	f := fanout{
		rows:          rows,
		readByGate:    make([]uint64, wordCount),
		first:         make([][64][2]target, rowCount),
		hasOverflow:   make([]uint64, wordCount),
		overflowStart: make([]uint32, 64*rowCount+2),
	}
	spare := newTarget(uint32(wordCount)<<6, 0)
	for w := range f.first {
		for lane := range f.first[w] {
			f.first[w][lane] = [2]target{spare, spare + 64}
		}
	}
	var overflow []edge
	for gate, sources := range g.GateInputs {
		for input, source := range sources {
			if source == 0 {
				continue
			}
			lane := placement.laneOf(source)
			reader := newTarget(uint32(gate), input)
			f.readByGate[lane>>6] |= 1 << (lane & 63)
			switch pair := &f.first[rows[lane>>6]][lane&63]; {
			case pair[0] >= spare:
				pair[0] = reader
			case pair[1] >= spare:
				pair[1] = reader
			default:
				overflow = append(overflow, edge{lane, reader})
			}
		}
	}
	for join, sources := range g.Joins {
		reader := newTarget(placement.firstJoin+uint32(join), 0)
		for _, source := range sources {
			overflow = append(overflow, edge{placement.laneOf(source), reader})
		}
	}
	f.storeOverflow(overflow)
	return f
}

// assignRows returns [fanout.rows] for g, and the number of rows.
func assignRows(g *graph.Graph, placement Placement, wordCount int) (rows []uint32, rowCount int) {
	rows = make([]uint32, wordCount)
	markWords := func(sources []graph.Source) {
		for _, source := range sources {
			if source != 0 {
				rows[placement.laneOf(source)>>6] = 1
			}
		}
	}
	for gate := range g.GateInputs {
		markWords(g.GateInputs[gate][:])
	}
	for _, sources := range g.Joins {
		markWords(sources)
	}
	rowCount = 1
	for w, isRead := range rows {
		rows[w] *= uint32(rowCount)
		rowCount += int(isRead)
	}
	return rows, rowCount
}

// getEntry returns the index of lane in f.overflowStart.
func (f *fanout) getEntry(lane uint32) uint32 { return f.rows[lane>>6]<<6 | lane&63 }

// getOverflow returns the readers that do not fit f.first, of the lane whose entry is given.
func (f *fanout) getOverflow(entry uint32) []target {
	return f.overflow[f.overflowStart[entry]:f.overflowStart[entry+1]]
}

// storeOverflow is a counting sort of edges by lane. Filling moves the start of each to its own entry.
func (f *fanout) storeOverflow(edges []edge) {
	for _, e := range edges {
		f.hasOverflow[e.lane>>6] |= 1 << (e.lane & 63)
		f.overflowStart[f.getEntry(e.lane)+2]++
	}
	for i := 1; i < len(f.overflowStart); i++ {
		f.overflowStart[i] += f.overflowStart[i-1]
	}
	f.overflow = make([]target, len(edges))
	for _, e := range edges {
		start := &f.overflowStart[f.getEntry(e.lane)+1]
		f.overflow[*start] = e.reader
		*start++
	}
}

// listReaders yields every reader of lane.
func (f *fanout) listReaders(lane uint32) iter.Seq[target] {
	return func(yield func(target) bool) {
		for _, reader := range f.first[f.rows[lane>>6]][lane&63] {
			if isPadding := int(reader>>7) == len(f.rows); !isPadding && !yield(reader) {
				return
			}
		}
		for _, reader := range f.getOverflow(f.getEntry(lane)) {
			if !yield(reader) {
				return
			}
		}
	}
}
