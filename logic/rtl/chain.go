package rtl

import "slices"

// MeasureChainLength returns the most registers and memories that one change passes through while d settles, without
// going round a loop. A shift register has 1, and a ripple counter or a row of open latches one for each stage.
func (d *Design) MeasureChainLength() int {
	writeTriggers := make([][]NodeID, len(d.Memories))
	for _, write := range d.MemoryWrites {
		writeTriggers[write.Memory] = slices.Compact(append(writeTriggers[write.Memory], write.Trigger.Node))
	}
	// The search is depth-first. It uses no recursion, since a path can have millions of nodes.
	type frame struct {
		id         NodeID
		isExpanded bool
	}
	var stack []frame
	var causes []NodeID
	isVisited := make([]bool, len(d.Nodes))
	lengths := make([]int32, len(d.Nodes))
	for root := range d.Nodes {
		stack = append(stack, frame{id: NodeID(root)})
		for len(stack) > 0 {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if isVisited[top.id] && !top.isExpanded {
				continue
			}
			causes = d.appendCauses(causes[:0], top.id, writeTriggers)
			if top.isExpanded {
				lengths[top.id] = d.computeChainLength(top.id, causes, lengths)
				continue
			}
			isVisited[top.id] = true
			stack = append(stack, frame{id: top.id, isExpanded: true})
			for _, cause := range causes {
				stack = append(stack, frame{id: cause})
			}
		}
	}
	return int(slices.Max(lengths))
}

// appendCauses appends the nodes whose change can change the node id within one step.
// writeTriggers has the triggers of the write ports of each memory.
func (d *Design) appendCauses(causes []NodeID, id NodeID, writeTriggers [][]NodeID) []NodeID {
	node := &d.Nodes[id]
	causes = append(causes, node.Operands()...)
	if node.Op == Read {
		return append(causes, writeTriggers[node.Value]...)
	}
	if node.Op != State {
		return causes
	}
	register := &d.Registers[node.Value]
	if register.Kind != FlipFlop {
		return append(causes, register.Next, register.Enable)
	}
	for _, trigger := range register.Triggers {
		causes = append(causes, trigger.Node)
	}
	return causes
}

func (d *Design) computeChainLength(id NodeID, causes []NodeID, lengths []int32) (length int32) {
	for _, cause := range causes {
		length = max(length, lengths[cause])
	}
	if d.Nodes[id].Op == State || d.Nodes[id].Op == Read && len(causes) > 1 {
		length++
	}
	return length
}
