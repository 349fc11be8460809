// Package tabulate has the pass that replaces much logic of few inputs, such as a state machine, by a look-up table.
package tabulate

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
	"gatecraft/world/memimage"
)

const wordBits = 64

// cone is all logic that is still gates and depends on nothing but leaves.
type cone struct {
	// leaves are registers and bits of inputs or of wider registers. They form the index of the table.
	leaves []gates.ID
	// inner is in ascending order. outputs has those of inner that something outside the cone reads.
	inner, outputs []gates.ID
}

// Apply returns design with a constant memory in place of each cone of gates that costs more than reading one.
func Apply(design *rtl.Design) *rtl.Design {
	network := gates.Lift(design)
	s := newSearch(network)
	cones := s.findCones()
	if len(cones) == 0 {
		return design
	}
	emitter := gates.NewEmitter(network)
	for id, isPrimary := range s.isPrimary {
		if isPrimary {
			emitter.Emit(gates.ID(id))
		}
	}
	ranks := rankSinks(network, s.useCounts)
	for _, c := range cones {
		emitCone(emitter, network, c, ranks)
	}
	for id, useCount := range s.useCounts {
		if useCount > 0 && !s.isPrimary[id] && !s.isReplaced[id] {
			emitter.Emit(gates.ID(id))
		}
	}
	emitter.ConnectSinks()
	return emitter.Finish()
}

// rankSinks numbers from 1 the bits of each concatenation and then the next value of each register, by literal.
// Outputs that a table has in that order move to their words with few shifts.
func rankSinks(network *gates.Network, useCounts []int32) map[gates.Literal]int {
	ranks := map[gates.Literal]int{}
	add := func(literal gates.Literal) {
		if ranks[literal] == 0 && ranks[literal.Invert()] == 0 {
			ranks[literal] = len(ranks) + 1
		}
	}
	for id, gate := range network.Gates {
		if gate.Kind == gates.Concat && useCounts[id] > 0 {
			for _, literal := range network.GetOperands(gates.ID(id)) {
				add(literal)
			}
		}
	}
	for index := range network.Source.Registers {
		add(network.GetNext(index))
	}
	return ranks
}

func emitCone(emitter *gates.Emitter, network *gates.Network, c cone, ranks map[gates.Literal]int) {
	var indexBits, outputs []gates.Literal
	for _, id := range c.leaves {
		indexBits = append(indexBits, id.Literal())
	}
	for _, id := range c.outputs {
		outputs = append(outputs, id.Literal().InvertIf(ranks[id.Literal().Invert()] > 0))
	}
	slices.SortStableFunc(outputs, func(a, b gates.Literal) int {
		return cmp.Compare(cmp.Or(ranks[a], math.MaxInt), cmp.Or(ranks[b], math.MaxInt))
	})
	index := emitter.Concatenate(indexBits)
	design := emitter.Design
	for columns := range slices.Chunk(outputs, wordBits) {
		memoryIndex := len(design.Memories)
		design.Memories = append(design.Memories, rtl.Memory{
			Name: fmt.Sprint("table ", memoryIndex), Width: len(columns), AddressBits: len(c.leaves),
			Initial: memimage.FromWords(computeRows(network, c, columns), len(columns)),
		})
		design.Origins.Memories = append(design.Origins.Memories, -1)
		read := rtl.Node{Op: rtl.Read, A: index, Value: uint64(memoryIndex), Mask: rtl.LowMask(len(columns))}
		row := emitter.Graph.CopyNode(read)
		for position, literal := range columns {
			emitter.DefineBit(literal.ID(), gates.Location{Word: row, Position: position, IsInverted: literal.IsInverted()})
		}
	}
}

// computeRows returns the value of columns, as the bits of a word, for each value of the leaves of c.
func computeRows(network *gates.Network, c cone, columns []gates.Literal) []uint64 {
	rows := make([]uint64, max(1<<len(c.leaves), wordBits))
	values := make([]uint64, max(slices.Max(c.inner), slices.Max(c.leaves))+1)
	for firstRow := 0; firstRow < len(rows); firstRow += wordBits {
		for position, id := range c.leaves {
			values[id] = gates.EnumerateBit(position, firstRow)
		}
		for _, id := range c.inner {
			values[id] = network.Gates[id].Evaluate(values)
		}
		for position, literal := range columns {
			for ones := literal.Read(values); ones != 0; ones &= ones - 1 {
				rows[firstRow+bits.TrailingZeros64(ones)] |= 1 << position
			}
		}
	}
	return rows[:1<<len(c.leaves)]
}
