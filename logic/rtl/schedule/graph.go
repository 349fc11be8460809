package schedule

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// assignment writes value to a slot or to a memory.
type assignment struct {
	slot  Variable
	value rtl.NodeID
	// write is nil for an assignment to a slot.
	write *portWrite
}

// portWrite is the further operands of an assignment to a memory, which happens if edge and enable are not zero.
type portWrite struct {
	portIndex             int32
	edge, enable, address rtl.NodeID
}

// block is some assignments that happen at once: each reads the state as it was before any of them.
type block struct {
	*graph
	assignments []assignment
}

// graph holds the nodes of blocks. Its only leaves are constants and [rtl.State] nodes, whose Value is a [Variable].
type graph struct {
	*rtl.Graph
	design *rtl.Design
	// traces has, for the nodes that were profiled, the samples in which each was not zero. It may be shorter than
	// the nodes.
	traces []*trace
}

// trace is the profile of a node.
type trace struct {
	isSet profile.Samples
	// isMispredicted marks the samples in which a branch on the node would be. It is computed when first needed.
	isMispredicted profile.Samples
}

func newGraph() *graph {
	design, builder := rtl.NewEmptyGraph()
	return &graph{Graph: builder, design: design}
}

func (g *graph) getNode(id rtl.NodeID) *rtl.Node { return &g.design.Nodes[id] }

func (g *graph) getTrace(id rtl.NodeID) *trace {
	if int(id) < len(g.traces) {
		return g.traces[id]
	}
	return nil
}

func (g *graph) setTrace(id rtl.NodeID, t *trace) {
	if t == nil {
		return
	}
	for len(g.traces) <= int(id) {
		g.traces = append(g.traces, nil)
	}
	g.traces[id] = t
}

func (g *graph) addLeaf(variable Variable, mask uint64) rtl.NodeID {
	if mask == 0 {
		return rtl.Zero
	}
	return g.CopyNode(rtl.Node{Op: rtl.State, Value: uint64(variable), Mask: mask})
}

// isSlotValue reports whether the node id is the present value of slot.
func (g *graph) isSlotValue(id rtl.NodeID, slot Variable) bool {
	node := g.getNode(id)
	return node.Op == rtl.State && node.Value == uint64(slot)
}

// listRoots returns the nodes that the assignments of b read, once for each use.
func (b block) listRoots() (roots []rtl.NodeID) {
	for _, a := range b.assignments {
		roots = append(roots, a.value)
		if a.write != nil {
			roots = append(roots, a.write.edge, a.write.enable, a.write.address)
		}
	}
	return roots
}

// replacer returns the node of the target graph that stands for node, which has the given id in the source and
// whose operands have been replaced. It returns false to have node copied.
type replacer func(id rtl.NodeID, node rtl.Node) (rtl.NodeID, bool)

// copyTo returns b with its nodes in target, which may be its own graph. It folds the nodes that replace, which may
// be nil, makes simpler, and drops the assignments that then change nothing.
func (b block) copyTo(target *graph, replace replacer) (copied block, newIDs []rtl.NodeID) {
	isLive := b.design.FindFanIn(b.listRoots())
	newIDs = make([]rtl.NodeID, len(isLive))
	for id := range rtl.NodeID(len(isLive)) {
		if !isLive[id] {
			continue
		}
		node := *b.getNode(id)
		node.A = newIDs[node.A]
		node.B = newIDs[node.B]
		node.C = newIDs[node.C]
		isReplaced := false
		if replace != nil {
			newIDs[id], isReplaced = replace(id, node)
		}
		if !isReplaced {
			newIDs[id] = target.CopyNode(node)
		}
		if target.getTrace(newIDs[id]) == nil {
			target.setTrace(newIDs[id], b.getTrace(id))
		}
	}
	copied.graph = target
	for _, a := range b.assignments {
		a.value = newIDs[a.value]
		if a.write != nil {
			a.write = &portWrite{a.write.portIndex, newIDs[a.write.edge], newIDs[a.write.enable], newIDs[a.write.address]}
		}
		if !copied.isRedundant(a) {
			copied.assignments = append(copied.assignments, a)
		}
	}
	return copied, newIDs
}

func (g *graph) isRedundant(a assignment) bool {
	if a.write != nil {
		return a.write.edge == rtl.Zero || a.write.enable == rtl.Zero
	}
	return g.isSlotValue(a.value, a.slot)
}

// substitute returns b, in its own graph, with each variable in values read as that node.
func (b block) substitute(values map[Variable]rtl.NodeID) block {
	copied, _ := b.copyTo(b.graph, func(_ rtl.NodeID, node rtl.Node) (rtl.NodeID, bool) {
		if node.Op != rtl.State {
			return 0, false
		}
		value, isKnown := values[Variable(node.Value)]
		return value, isKnown
	})
	return copied
}

// substituteValues returns the value of each of assignments, with each variable in values read as that node.
func (g *graph) substituteValues(assignments []assignment, values map[Variable]rtl.NodeID) (ids []rtl.NodeID) {
	b := block{graph: g}
	for _, a := range assignments {
		b.assignments = append(b.assignments, assignment{slot: noVariable, value: a.value})
	}
	for _, a := range b.substitute(values).assignments {
		ids = append(ids, a.value)
	}
	return ids
}

// findDependents marks the nodes that read one of slots, directly or not.
func (g *graph) findDependents(slots map[Variable]bool) []bool {
	isDependent := make([]bool, len(g.design.Nodes))
	for id, node := range g.design.Nodes {
		isDependent[id] = node.Op == rtl.State && slots[Variable(node.Value)] ||
			isDependent[node.A] || isDependent[node.B] || isDependent[node.C]
	}
	return isDependent
}

// extract returns b in a graph of its own.
func (b block) extract() block {
	copied, _ := b.copyTo(newGraph(), nil)
	return copied
}
