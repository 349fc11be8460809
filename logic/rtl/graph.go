package rtl

import "slices"

// Graph appends nodes to a design.
type Graph struct {
	design *Design
	// folds makes [Graph.Apply] simplify each node. index, unless it is nil, makes equal nodes share one id.
	folds bool
	index *nodeIndex
}

func newGraph(design *Design, folds, merges bool) *Graph {
	design.Nodes = []Node{{Op: Constant}, {Op: Constant, Value: 1, Mask: 1}}
	graph := &Graph{design: design, folds: folds}
	if merges {
		graph.index = &nodeIndex{}
	}
	return graph
}

// Extend returns a copy of design, and the graph that appends to the copy. Nodes keep their ids.
func Extend(design *Design) (*Design, *Graph) {
	extended := *design
	extended.Nodes = slices.Clone(design.Nodes)
	extended.Registers = slices.Clone(design.Registers)
	return &extended, &Graph{design: &extended, folds: true, index: &nodeIndex{}}
}

// NewEmptyGraph returns a design that has only nodes, and the graph that appends to it, folding and merging them.
func NewEmptyGraph() (*Design, *Graph) {
	design := &Design{}
	return design, newGraph(design, true, true)
}

func (g *Graph) getNode(id NodeID) Node { return g.design.Nodes[id] }

func (g *Graph) addNode(node Node) NodeID {
	id := NodeID(len(g.design.Nodes))
	if g.index != nil {
		id = g.index.findOrAdd(g.design.Nodes, &node)
	}
	if int(id) == len(g.design.Nodes) {
		g.design.Nodes = append(g.design.Nodes, node)
	}
	return id
}

// AddConstant returns a node with value.
func (g *Graph) AddConstant(value uint64) NodeID {
	if value <= 1 {
		return NodeID(value)
	}
	return g.addNode(Node{Op: Constant, Value: value, Mask: value})
}

// AddState returns a node with the present value of the register at registerIndex.
func (g *Graph) AddState(registerIndex int) NodeID {
	mask := LowMask(g.design.Registers[registerIndex].Width)
	return g.addNode(Node{Op: State, Value: uint64(registerIndex), Mask: mask})
}

// Apply returns a node with the result of op, which takes one or two operands. For one, b is [Zero].
func (g *Graph) Apply(op Op, a, b NodeID) NodeID { return g.addOperation(op, a, b, Zero) }

// CopyNode returns a node like node, whose operands and whose register or memory belong to the design of g.
func (g *Graph) CopyNode(node Node) NodeID {
	switch node.Op {
	case Constant:
		return g.AddConstant(node.Value)
	case Input, State, Read:
		return g.addNode(node)
	}
	return g.addOperation(node.Op, node.A, node.B, node.C)
}

// Select returns a node that equals ifTrue while condition is not zero, and ifFalse otherwise.
func (g *Graph) Select(condition, ifTrue, ifFalse NodeID) NodeID {
	return g.addOperation(Mux, condition, ifTrue, ifFalse)
}

// Invert returns the opposite of bit, which is 0 or 1.
func (g *Graph) Invert(bit NodeID) NodeID { return g.Apply(Xor, bit, One) }

func (g *Graph) applyConstant(op Op, a NodeID, value uint64) NodeID {
	return g.Apply(op, a, g.AddConstant(value))
}

func (g *Graph) truncate(a NodeID, width int) NodeID {
	if g.getNode(a).Mask&^LowMask(width) == 0 {
		return a
	}
	return g.applyConstant(And, a, LowMask(width))
}

func (g *Graph) addOperation(op Op, a, b, c NodeID) NodeID {
	node := Node{Op: op, A: a, B: b, C: c}
	node.Mask = computeMask(op, g.getNode(a), g.getNode(b), g.getNode(c))
	if g.folds {
		if id, isFolded := g.fold(&node); isFolded {
			return id
		}
	}
	return g.addNode(node)
}
