package terrain

import "gatecraft/world"

// circuitLayout is a busy circuit under construction: its blocks, and the equivalent graph of gates and links.
type circuitLayout struct {
	random randomStream
	cells  [world.LayerCells]layoutCell
	// wireCount counts the wires laid, with those that NOT gates will replace.
	wireCount int32
	// gates are the binary ones, each after those that feed it.
	gates     [busyBinaryGateCount]gate
	gateCount source
	// links[0] is no link.
	links     [64]link
	linkCount linkID
	// slots are the straight pieces of live wire, where a NOT gate could stand.
	slots             [busyWireCount + busyNotCount]slot
	slotCount         int32
	remainingNotCount int32
}

type layoutCell struct {
	kind   world.Kind
	facing world.Dir
	color  world.Color
}

type gate struct {
	kind        world.Kind
	inputs      [2]linkID
	readsItself bool
}

// source is what drives a link: the index of a gate, the clock, or a switch, which is off.
type source uint8

const (
	fromClock source = busyBinaryGateCount + iota
	fromSwitch
)

// link is a wire segment, with the NOT gates in it.
type link struct {
	source source
	// parent is the link that this one branches from, if any.
	parent   linkID
	notCount uint8
}

type linkID uint8

type slot struct {
	cell   uint8
	facing world.Dir
	link   linkID
}

func getCellIndex(x, z int32) uint8 { return uint8(z*world.ChunkSize + x) }

func (b *circuitLayout) newLink(from source, parent linkID) linkID {
	b.linkCount++
	b.links[b.linkCount-1] = link{source: from, parent: parent}
	return b.linkCount - 1
}

// addBranch starts a link at the end of trunk.
func (b *circuitLayout) addBranch(trunk linkID) linkID {
	return b.newLink(b.links[trunk].source, trunk)
}

// drawWire fills row z with wire of color, from the x coordinate from to the x coordinate to, both included.
func (b *circuitLayout) drawWire(from, to, z int32, color world.Color) {
	for x := min(from, to); x <= max(from, to); x++ {
		b.cells[getCellIndex(x, z)] = layoutCell{kind: world.Wire, color: color}
		b.wireCount++
	}
}

// getStepDirection returns the x increment and the direction that lead from the x coordinate from to the x
// coordinate to.
func getStepDirection(from, to int32) (int32, world.Dir) {
	if to < from {
		return -1, world.West
	}
	return 1, world.East
}

// addSlotRange makes slots of the cells of a row that lie between two x, for a signal that runs from the first.
func (b *circuitLayout) addSlotRange(from, to, z int32, l linkID) {
	step, facing := getStepDirection(from, to)
	for x := from + step; (to-x)*step > 0; x += step {
		b.addSlot(slot{getCellIndex(x, z), facing, l})
	}
}

func (b *circuitLayout) addSlot(s slot) {
	b.slots[b.slotCount] = s
	b.slotCount++
}

// insertNotGate replaces the wire in slot s with a NOT gate.
func (b *circuitLayout) insertNotGate(s slot) {
	b.cells[s.cell] = layoutCell{kind: world.Not, facing: s.facing}
	b.links[s.link].notCount++
	b.remainingNotCount--
}

// scatterNots puts the remaining NOT gates in random slots, and reports whether there were enough.
func (b *circuitLayout) scatterNots() bool {
	if b.slotCount < b.remainingNotCount {
		return false
	}
	for b.remainingNotCount > 0 {
		i := b.random.nextBelow(b.slotCount)
		b.insertNotGate(b.slots[i])
		b.slotCount--
		b.slots[i] = b.slots[b.slotCount]
	}
	return true
}

func (b *circuitLayout) copyTo(c *world.Chunk, y int) {
	for i, t := range &b.cells {
		if t.kind == world.Air {
			continue
		}
		block := world.Block{Kind: t.kind, Facing: t.facing, Color: t.color}
		if t.kind == world.Clock {
			block.Every = 1
		}
		c.Set(world.Cell(y*world.LayerCells+i), block)
	}
}
