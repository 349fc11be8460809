// Package enables simplifies the inputs of flip-flops and write ports by what their enables imply.
//
// Yosys replaces each arm of a multiplexer in which a flip-flop keeps its value with an undefined value, and adds the
// path to that arm to the enable. So it leaves multiplexers that select nothing, and enables that test all their
// conditions a second time. The address and the data of a write port have such multiplexers too.
package enables

import (
	"slices"

	"gatecraft/logic/rtl"
)

// maxMuxCount bounds the multiplexers that are visited for one input.
const maxMuxCount = 64

// inliner rewrites the sinks of one design.
type inliner struct {
	*rtl.Graph
	design *rtl.Design
	// isCondition marks the nodes that select the arm of a multiplexer of the source.
	isCondition map[rtl.NodeID]bool
	// remainingMuxCount is what the present input has left of maxMuxCount.
	remainingMuxCount int
}

// Inline returns source without the arms that are selected only while their flip-flop or write port is disabled.
// Where a flip-flop had such arms, they keep its value in place of its enable.
func Inline(source *rtl.Design) *rtl.Design {
	n := &inliner{isCondition: map[rtl.NodeID]bool{}}
	n.design, n.Graph = rtl.Restart(source)
	newIDs := make([]rtl.NodeID, len(source.Nodes))
	for id, node := range source.Nodes {
		node.A = newIDs[node.A]
		node.B = newIDs[node.B]
		node.C = newIDs[node.C]
		newIDs[id] = n.CopyNode(node)
		if copied := n.design.Nodes[newIDs[id]]; copied.Op == rtl.Mux {
			n.isCondition[copied.A] = true
		}
	}
	for sink := range n.design.IterateSinks() {
		*sink = newIDs[*sink]
	}
	for index := range n.design.MemoryWrites {
		write := &n.design.MemoryWrites[index]
		write.Address = n.dropDisabledArms(write.Address, write.Enable)
		write.Data = n.dropDisabledArms(write.Data, write.Enable)
	}
	for index := range n.design.Registers {
		register := &n.design.Registers[index]
		if register.Kind == rtl.FlipFlop && register.Enable != rtl.One {
			n.inlineEnable(register, n.AddState(index))
		}
	}
	return rtl.DropUnseen(n.design)
}

// dropDisabledArms returns a node that equals value while enable is 1.
func (n *inliner) dropDisabledArms(value, enable rtl.NodeID) rtl.NodeID {
	n.remainingMuxCount = maxMuxCount
	return n.pruneTree(value, enable, nil)
}

// pruneTree is [inliner.dropDisabledArms] for a value that is selected when the conditions in path hold.
func (n *inliner) pruneTree(value, enable rtl.NodeID, path []condition) rtl.NodeID {
	mux := n.design.Nodes[value]
	if mux.Op != rtl.Mux || enable == rtl.One || n.remainingMuxCount == 0 {
		return value
	}
	n.remainingMuxCount--
	truePath, falsePath := extendPath(path, mux.A)
	trueEnable := n.assumePath(truePath).simplifyNode(enable)
	falseEnable := n.assumePath(falsePath).simplifyNode(enable)
	switch {
	case trueEnable == rtl.Zero:
		return n.pruneTree(mux.C, falseEnable, falsePath)
	case falseEnable == rtl.Zero:
		return n.pruneTree(mux.B, trueEnable, truePath)
	case trueEnable == falseEnable:
		return value
	}
	return n.Select(mux.A, n.pruneTree(mux.B, trueEnable, truePath), n.pruneTree(mux.C, falseEnable, falsePath))
}

func extendPath(path []condition, node rtl.NodeID) (truePath, falsePath []condition) {
	return append(slices.Clip(path), condition{node, true}), append(slices.Clip(path), condition{node, false})
}

// inlineEnable moves the enable of register, whose value is present, into the multiplexers before it, if it has
// left some of their arms unused.
func (n *inliner) inlineEnable(register *rtl.Register, present rtl.NodeID) {
	if n.dropDisabledArms(register.Next, register.Enable) == register.Next {
		return
	}
	n.remainingMuxCount = maxMuxCount
	register.Next = n.holdTree(register.Next, present, n.listFactors(register.Enable), nil)
	register.Enable = rtl.One
}

// holdTree returns a node that equals value while all of factors are 1, and present otherwise. It need only do so
// while the conditions in path hold.
func (n *inliner) holdTree(value, present rtl.NodeID, factors []rtl.NodeID, path []condition) rtl.NodeID {
	if slices.Contains(factors, rtl.Zero) {
		return present
	}
	enable := rtl.One
	mux := n.design.Nodes[value]
	if mux.Op != rtl.Mux || n.remainingMuxCount == 0 {
		for _, factor := range factors {
			enable = n.Apply(rtl.And, enable, factor)
		}
		return n.Select(enable, value, present)
	}
	n.remainingMuxCount--
	truePath, falsePath := extendPath(path, mux.A)
	trueFacts := n.assumePath(truePath)
	falseFacts := n.assumePath(falsePath)
	var trueFactors, falseFactors []rtl.NodeID
	for _, factor := range factors {
		ifTrue := trueFacts.simplifyNode(factor)
		ifFalse := falseFacts.simplifyNode(factor)
		if ifTrue == ifFalse {
			enable = n.Apply(rtl.And, enable, ifTrue)
			continue
		}
		trueFactors = append(trueFactors, n.listFactors(ifTrue)...)
		falseFactors = append(falseFactors, n.listFactors(ifFalse)...)
	}
	if len(trueFactors)+len(falseFactors) > 0 {
		ifTrue := n.holdTree(mux.B, present, trueFactors, truePath)
		value = n.Select(mux.A, ifTrue, n.holdTree(mux.C, present, falseFactors, falsePath))
	}
	return n.Select(enable, value, present)
}

// maxFactorCount bounds the factors of one enable.
const maxFactorCount = 32

// listFactors returns nodes, each 0 or 1, whose And is bit. It returns none for [rtl.One].
// It keeps a condition whole, since its being 0 says nothing about any one of its factors.
func (n *inliner) listFactors(bit rtl.NodeID) (factors []rtl.NodeID) {
	for pending := []rtl.NodeID{bit}; len(pending) > 0; pending = pending[1:] {
		node := n.design.Nodes[pending[0]]
		isProduct := node.Op == rtl.And && n.design.Nodes[node.A].Mask|n.design.Nodes[node.B].Mask == 1
		if isProduct && !n.isCondition[pending[0]] && len(factors)+len(pending) < maxFactorCount {
			pending = append(pending, node.A, node.B)
		} else if pending[0] != rtl.One {
			factors = append(factors, pending[0])
		}
	}
	return factors
}
