package enables

import "gatecraft/logic/rtl"

// maxVisitCount bounds the nodes that one set of facts looks at.
const maxVisitCount = 200

// condition says that node is not zero, or that it is zero.
type condition struct {
	node      rtl.NodeID
	isNonZero bool
}

// facts is what some conditions imply.
type facts struct {
	*inliner
	// replacements has, for each node that has been visited, a node that equals it under the conditions.
	replacements map[rtl.NodeID]rtl.NodeID
	isNonZero    map[rtl.NodeID]bool
}

func (n *inliner) assumePath(path []condition) facts {
	f := facts{inliner: n, replacements: map[rtl.NodeID]rtl.NodeID{}, isNonZero: map[rtl.NodeID]bool{}}
	for _, c := range path {
		f.assumeCondition(c.node, c.isNonZero)
	}
	return f
}

func (f facts) assumeCondition(id rtl.NodeID, isNonZero bool) {
	node := f.design.Nodes[id]
	if _, isKnown := f.replacements[id]; isKnown || node.Op == rtl.Constant || len(f.replacements) > maxVisitCount {
		return
	}
	switch {
	case !isNonZero:
		f.replacements[id] = rtl.Zero
	case node.Mask == 1:
		f.replacements[id] = rtl.One
	default:
		f.isNonZero[id] = true
		return
	}
	switch {
	case node.Op == rtl.And && isNonZero, node.Op == rtl.Or && !isNonZero:
		f.assumeCondition(node.A, isNonZero)
		f.assumeCondition(node.B, isNonZero)
	case node.Op == rtl.Xor && node.Mask == 1 && node.B == rtl.One, node.Op == rtl.Equal && node.B == rtl.Zero:
		f.assumeCondition(node.A, !isNonZero)
	case node.Op == rtl.Equal && isNonZero && f.design.Nodes[node.B].Op == rtl.Constant:
		f.replacements[node.A] = node.B
	}
}

// simplifyNode returns a node that equals the node id under the conditions. It rewrites only logic of single bits.
func (f facts) simplifyNode(id rtl.NodeID) rtl.NodeID {
	if replacement, isKnown := f.replacements[id]; isKnown {
		return replacement
	}
	node := f.design.Nodes[id]
	f.replacements[id] = id
	if node.Mask != 1 || node.Op.OperandCount() < 2 || len(f.replacements) > maxVisitCount {
		return id
	}
	switch {
	case node.Op == rtl.Equal && node.B == rtl.Zero && f.isNonZero[node.A]:
		f.replacements[id] = rtl.Zero
	case node.Op == rtl.Mux && f.isNonZero[node.A]:
		f.replacements[id] = f.simplifyNode(node.B)
	default:
		node.A = f.simplifyNode(node.A)
		node.B = f.simplifyNode(node.B)
		node.C = f.simplifyNode(node.C)
		f.replacements[id] = f.CopyNode(node)
	}
	return f.replacements[id]
}
