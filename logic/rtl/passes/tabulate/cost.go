package tabulate

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl/gates"
	"gatecraft/world/memimage"
)

// Costs are in machine instructions.
const (
	// readCost covers the check of the bounds and the latency of a load, and the error of this model.
	readCost = 16
	// moveCost takes a bit or a field out of a word, or puts it into one.
	moveCost = 2
	// bytesPerInstruction makes a larger table cost more, since it misses the caches more often.
	bytesPerInstruction = 16 << 10
	// maxBytesPerGate keeps the memory and the compile time of a design in proportion to its size.
	maxBytesPerGate = 4 << 10
)

// costModel compares a cone with its table.
type costModel struct {
	network *gates.Network
	// outerUses counts, by gate, the uses outside the cone that is being measured. Otherwise it counts all.
	outerUses []int32
	// sinkUses counts, by gate, the registers and concatenations that read it. Those can take many outputs at once.
	sinkUses []int32
}

func newCostModel(network *gates.Network, useCounts []int32) costModel {
	m := costModel{network, slices.Clone(useCounts), slices.Clone(useCounts)}
	for id, gate := range network.Gates {
		if useCounts[id] > 0 && gate.Kind != gates.Concat {
			for _, operand := range network.GetOperands(gates.ID(id)) {
				m.sinkUses[operand.ID()]--
			}
		}
	}
	return m
}

// countInnerUses adds change to outerUses for each use by a gate of inner.
func (m costModel) countInnerUses(inner []gates.ID, change int32) {
	for _, id := range inner {
		for _, operand := range m.network.GetOperands(id) {
			m.outerUses[operand.ID()] += change
		}
	}
}

// makeCone returns the cone of leaves and inner. The bits of a word are adjacent in its index, and so are registers.
func (m costModel) makeCone(leaves, inner []gates.ID) cone {
	c := cone{leaves: slices.Clone(leaves), inner: slices.Sorted(slices.Values(inner))}
	slices.SortFunc(c.leaves, func(a, b gates.ID) int {
		first, second := m.network.Gates[a], m.network.Gates[b]
		return cmp.Or(cmp.Compare(second.Operands[0], first.Operands[0]), cmp.Compare(first.Index, second.Index))
	})
	m.countInnerUses(inner, -1)
	for _, id := range c.inner {
		if m.outerUses[id] > 0 {
			c.outputs = append(c.outputs, id)
		}
	}
	m.countInnerUses(inner, 1)
	return c
}

func countTableBytes(c cone) (count int) {
	for columns := range slices.Chunk(c.outputs, wordBits) {
		count += memimage.CountWordBytes(len(columns)) << len(c.leaves)
	}
	return count
}

// estimateSaving returns how many instructions fewer a table takes than the gates of c.
func (m costModel) estimateSaving(c cone) (saving int) {
	tableBytes := countTableBytes(c)
	if tableBytes > maxBytesPerGate*len(c.inner) {
		return 0
	}
	m.countInnerUses(c.inner, -1)
	defer m.countInnerUses(c.inner, 1)
	saving = len(c.inner) - readCost - tableBytes/bytesPerInstruction
	for _, id := range c.outputs {
		if m.outerUses[id] > m.sinkUses[id] {
			saving -= moveCost
		}
	}
	var previous gates.Gate
	for _, id := range c.leaves {
		gate := m.network.Gates[id]
		previous.Index++
		isReadOutside := m.outerUses[id] > 0
		if gate != previous || gate.Kind == gates.Register && isReadOutside {
			saving -= moveCost
		}
		if !isReadOutside {
			saving += moveCost
		}
		previous = gate
	}
	return saving
}
