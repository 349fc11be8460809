package terrain

import (
	"math/bits"

	"gatecraft/world"
)

// A busy circuit has the parts of the reference circuit, on the same frame: a clock's wire along
// the south edge, and seven rows of gates that face north, with a switch at each end of each.
// The clock's signal climbs from row to row. What is random is where the gates stand and of what
// kind they are, what each row takes from the one before, and where NOT gates cut the wires.
const (
	busyRowCount        = 7
	busyBinaryGateCount = 16
	busyNotCount        = 16
	busyWireCount       = 95
	// A circuit is drawn again unless this share of its gates switches on an average tick from
	// the 32nd to the 63rd. The margin above the promised 30% covers slower rhythms.
	minBusyPercent = 45
)

var busyKinds = [busyBinaryGateCount]world.Kind{
	world.Or, world.Or, world.Or, world.Or, world.Or, world.Or, world.Or,
	world.And, world.And, world.And, world.And, world.And,
	world.Xor, world.Xor, world.Xor, world.Xor,
}

func drawBusy(c *world.Chunk, y int, random randomStream) {
	for {
		b := circuitLayout{random: random}
		if b.generate() && b.isBusy() {
			b.copyTo(c, y)
			return
		}
		random = b.random
	}
}

// waveform is a signal over time: bit t is its level after t ticks.
type waveform uint64

const clockWaveform waveform = 0xaaaa_aaaa_aaaa_aaaa

// isBusy works out the first 64 ticks of every gate at once, and counts the changes in the later half.
func (b *circuitLayout) isBusy() bool {
	var waves [fromSwitch + 1]waveform
	waves[fromClock] = clockWaveform
	changes := 0
	for i := range b.gates {
		g := &b.gates[i]
		// A gate that reads itself gets at least one more tick right with each round.
		for settled := false; !settled; {
			out := g.output(b.computeLinkOutput(g.inputs[0], &waves), b.computeLinkOutput(g.inputs[1], &waves))
			settled = out == waves[i] || !g.readsItself
			waves[i] = out
		}
		changes += waves[i].countLateChanges()
	}
	// Once it has settled, a NOT gate changes as often as the gate that feeds it.
	for _, l := range b.links[:b.linkCount] {
		changes += int(l.notCount) * waves[l.source].countLateChanges()
	}
	return changes*100 >= minBusyPercent*(busyBinaryGateCount+busyNotCount)*32
}

// computeLinkOutput returns the waveform at the far end of the link id.
func (b *circuitLayout) computeLinkOutput(id linkID, waves *[fromSwitch + 1]waveform) waveform {
	l := b.links[id]
	w := waves[l.source]
	for range l.notCount + b.links[l.parent].notCount {
		w = ^w << 1
	}
	return w
}

func (g *gate) output(a, b waveform) waveform {
	switch g.kind {
	case world.And:
		return (a & b) << 1
	case world.Or:
		return (a | b) << 1
	default:
		return (a ^ b) << 1
	}
}

func (w waveform) countLateChanges() int { return bits.OnesCount32(uint32((w ^ w<<1) >> 32)) }
