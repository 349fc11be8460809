package regroup

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// wordBuilder adds the nodes of one parallel pack of gates. It inverts a word only where an operation needs that.
type wordBuilder struct {
	emitter *gates.Emitter
	// offset is the distance from a lane to its position, and lanes has a one at each of those positions.
	offset int
	lanes  uint64
}

func (b wordBuilder) gather(vector []operand) word {
	node, inverted := b.emitter.Gather(arrange(vector, b.offset))
	return word{node, inverted}
}

// invertTo returns the node of value in which the bits in inverted are the opposites of their lanes.
func (b wordBuilder) invertTo(value word, inverted uint64) rtl.NodeID {
	return b.emitter.ApplyConstant(rtl.Xor, value.node, value.inverted^inverted)
}

func (b wordBuilder) buildAnd(first, second []operand) word {
	if isUniform(second) {
		first, second = second, first
	}
	y := b.gather(second)
	if isUniform(first) {
		// As a multiplexer, it lets a back end skip the other operand.
		return word{b.emitter.Select(first[0].literal, y.node, b.emitter.Graph.AddConstant(y.inverted)), y.inverted}
	}
	x := b.gather(first)
	if x.inverted != 0 && y.inverted != 0 {
		return word{b.emitter.Graph.Apply(rtl.Or, b.invertTo(x, b.lanes), b.invertTo(y, b.lanes)), b.lanes}
	}
	return word{node: b.emitter.Graph.Apply(rtl.And, b.invertTo(x, 0), b.invertTo(y, 0))}
}

func (b wordBuilder) buildXor(first, second []operand) word {
	x := b.gather(first)
	y := b.gather(second)
	return word{b.emitter.Graph.Apply(rtl.Xor, x.node, y.node), x.inverted ^ y.inverted}
}

func (b wordBuilder) buildMux(conditions, ifTrue, ifFalse []operand) word {
	graph := b.emitter.Graph
	x := b.gather(ifTrue)
	y := b.gather(ifFalse)
	// A register that keeps its value stays as it is, so that its enable can be recognized.
	inverted := y.inverted
	if b.emitter.Design.Nodes[x.node].Op == rtl.State && b.emitter.Design.Nodes[y.node].Op != rtl.State {
		inverted = x.inverted
	}
	trueNode := b.invertTo(x, inverted)
	falseNode := b.invertTo(y, inverted)
	if isUniform(conditions) {
		return word{b.emitter.Select(conditions[0].literal, trueNode, falseNode), inverted}
	}
	selected := b.gather(conditions)
	if selected.inverted == b.lanes {
		selected.inverted = 0
		trueNode, falseNode = falseNode, trueNode
	}
	changes := graph.Apply(rtl.And, graph.Apply(rtl.Xor, trueNode, falseNode), b.invertTo(selected, 0))
	return word{graph.Apply(rtl.Xor, changes, falseNode), inverted}
}
