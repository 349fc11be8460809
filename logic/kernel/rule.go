package kernel

import (
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// rule says how one word changes in a tick.
type rule struct {
	// Any gate of two inputs is one XOR a&timesA XOR b&timesB XOR a&b&timesBoth.
	one, timesA, timesB, timesBoth uint64
	flipFlops                      uint64
	// holds marks the lanes that keep their level by themselves: flip-flops, and all that are no gates.
	holds uint64
}

// newRule returns the rule of word w of g.
func newRule(g *graph.Graph, w int) (r rule) {
	gateCount := min(max(g.GateCount-64*w, 0), 64)
	r.holds = ^uint64(0) << gateCount
	for lane := range gateCount {
		r.addLane(uint32(lane), g.Drivers[64*w+lane].Kind)
	}
	return r
}

// addLane makes a lane of the word a gate or a flip-flop of the given kind.
func (r *rule) addLane(lane uint32, kind world.Kind) {
	if kind.Role() == world.RoleFlipFlop {
		r.flipFlops |= 1 << lane
		r.holds |= 1 << lane
		return
	}
	t := uint64(kind.Spec().Truth)
	r.one |= t & 1 << lane
	r.timesA |= (t ^ t>>1) & 1 << lane
	r.timesB |= (t ^ t>>2) & 1 << lane
	r.timesBoth |= (t ^ t>>1 ^ t>>2 ^ t>>3) & 1 << lane
}

// evaluate returns the outputs and seen clock levels after a tick in which the lanes read a and b.
func (r *rule) evaluate(a, b, on, seen uint64) (nextOn, nextSeen uint64) {
	nextSeen = b & r.flipFlops
	rising := nextSeen &^ seen
	return r.one ^ a&(r.timesA^b&r.timesBoth) ^ b&r.timesB | a&rising | on&r.holds&^rising, nextSeen
}
