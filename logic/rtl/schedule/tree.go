package schedule

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl/knownbits"
	"gatecraft/logic/rtl/profile"

	"gatecraft/logic/rtl"
)

const (
	// candidateCount is the number of conditions that are tried for each case.
	candidateCount = 4
	// maxConditionNodes bounds the nodes of a condition, all of which are computed before its branch.
	maxConditionNodes = 24
	// maxTreeNodes bounds the nodes of all cases together, so that their code stays in the processor's caches.
	maxTreeNodes = 24_000
	// fullTreeCost is the share of the cost of the whole block that so many nodes are taken to add.
	fullTreeCost = 0.15
	// A search goes on beyond baseEffort only by effortForFullGain times the square of the share that it has saved.
	// In a large design of many independent parts, each split is costly to find and saves little.
	baseEffort        = 200_000
	effortForFullGain = 4_000_000
	// minGain is the least share of the cost of the whole block that a split must save.
	minGain = 0.0001
)

// treeCase is the main block of a cycle, simplified for the conditions on the way to it. Splitting on the state of
// a processor, for example, leaves in each case only the logic of that state, and no store to a register that holds.
type treeCase struct {
	block
	known   []knownbits.Bits
	samples profile.Samples
	// cost is the expected cost of the block, and size the number of its operations and assignments.
	cost float64
	size int
	// best is the best split that has been found, if any. isSplit is set once it has been chosen.
	best    *split
	isSplit bool
}

// split is a branch on a condition, with a case for each outcome. A case without samples is nil: it runs the fallback.
type split struct {
	test      []Statement
	condition Variable
	cases     [2]*treeCase
	likelyArm int32
	testCost  float64
	// gain is the cost that it saves, summed over the samples, less that of the code that it adds.
	gain float64
}

// treeSearch grows a tree of cases, always by the split with the greatest gain.
type treeSearch struct {
	*compiler
	remainingEffort int
	isExhausted     bool
	// nodeCost is the gain that one more node of code must bring.
	nodeCost float64
}

// emitTree returns the code of b as a tree of cases, and sets [Program.Fallback].
func (c *compiler) emitTree(b block, searchEffort int) []Statement {
	general := c.emitWholeBlock(b)
	if c.samples == nil {
		return general
	}
	s := &treeSearch{compiler: c, remainingEffort: searchEffort}
	b = b.extract()
	root := s.newCase(b, make([]knownbits.Bits, len(b.design.Nodes)), c.samples)
	totalCost := root.cost * float64(c.samples.Count())
	threshold := minGain * totalCost
	s.nodeCost = fullTreeCost * totalCost / float64(maxTreeNodes)
	s.findSplit(root)
	nodeCount := 0
	for open := []*treeCase{root}; nodeCount < maxTreeNodes; {
		open = slices.DeleteFunc(
			open,
			func(t *treeCase) bool { return t.isSplit || t.best == nil || t.best.gain < threshold },
		)
		if len(open) == 0 {
			break
		}
		chosen := slices.MaxFunc(open, func(a, b *treeCase) int { return cmp.Compare(a.best.gain, b.best.gain) })
		chosen.isSplit = true
		nodeCount += chosen.best.countNodes() - chosen.size
		savedShare := 1 - root.estimateCost()/root.cost
		if float64(searchEffort-s.remainingEffort) > baseEffort+effortForFullGain*savedShare*savedShare {
			continue
		}
		for _, t := range chosen.best.cases {
			if t != nil {
				s.findSplit(t)
				open = append(open, t)
			}
		}
	}
	c.program.NeedsMoreEffort = s.isExhausted && searchEffort > 0
	c.program.CycleCost = root.estimateCost()
	if !root.isSplit {
		return general
	}
	c.program.Fallback = general
	return c.emitCase(root)
}

func (s *split) countNodes() (count int) {
	for _, t := range s.cases {
		if t != nil {
			count += t.size
		}
	}
	return count
}

// estimateCost returns the expected cost of t with the splits that have been chosen.
func (t *treeCase) estimateCost() float64 {
	if !t.isSplit {
		return t.cost
	}
	cost := t.best.testCost
	for _, inner := range t.best.cases {
		if inner != nil {
			cost += inner.estimateCost() * float64(inner.samples.Count()) / float64(t.samples.Count())
		}
	}
	return cost
}

func (c *compiler) emitCase(t *treeCase) []Statement {
	switch {
	case t == nil:
		return []Statement{{Opcode: CallFallback}}
	case !t.isSplit:
		return c.emitBlock(t.block, t.samples)
	}
	branch := &Branch{c.emitCase(t.best.cases[0]), c.emitCase(t.best.cases[1])}
	return append(t.best.test, Statement{Opcode: If, Index: t.best.likelyArm, A: t.best.condition, Branch: branch})
}

func (s *treeSearch) newCase(b block, known []knownbits.Bits, samples profile.Samples) *treeCase {
	_, cost := chooseBranches(b, samples)
	t := &treeCase{block: b, known: known, samples: samples, cost: cost, size: len(b.assignments)}
	for id, isLive := range b.design.FindFanIn(b.listRoots()) {
		if isLive && b.design.Nodes[id].Op.OperandCount() > 0 {
			t.size++
		}
	}
	return t
}

// findSplit sets t.best, as far as the remaining effort allows.
func (s *treeSearch) findSplit(t *treeCase) {
	if s.remainingEffort < candidateCount*t.size {
		s.isExhausted = true
		return
	}
	for _, condition := range t.listCandidates() {
		if candidate := s.trySplit(t, condition); t.best == nil || candidate.gain > t.best.gain {
			t.best = candidate
		}
	}
}

// listCandidates returns the conditions that seem most worth splitting t on.
func (t *treeCase) listCandidates() []rtl.NodeID {
	// A condition scores for each multiplexer that it selects, or helps to select.
	scores := make([]float64, len(t.design.Nodes))
	for _, a := range t.assignments {
		if a.write != nil {
			scores[a.write.enable]++
		}
	}
	var candidates []rtl.NodeID
	sampleCount := t.samples.Count()
	for id, isLive := range slices.Backward(t.design.FindFanIn(t.listRoots())) {
		node := t.design.Nodes[id]
		if !isLive || node.Op == rtl.Constant {
			continue
		}
		if node.Op == rtl.Mux {
			scores[node.A] += 1 + scores[id]/2
		}
		if t.getNode(node.A).Mask == 1 && (node.Op == rtl.And || node.Op == rtl.Or || node.Op == rtl.Xor) {
			scores[node.A] += 0.2 + scores[id]*0.7
			scores[node.B] += 0.2 + scores[id]*0.7
		}
		if trace := t.getTrace(rtl.NodeID(id)); scores[id] > 0 && trace != nil {
			scores[id] -= trace.estimateMispredictRate(t.samples, sampleCount) * mispredictCost / selectCost
			candidates = append(candidates, rtl.NodeID(id))
		}
	}
	slices.SortStableFunc(candidates, func(a, b rtl.NodeID) int { return cmp.Compare(scores[b], scores[a]) })
	chosen := make([]rtl.NodeID, 0, candidateCount)
	for _, id := range candidates {
		if len(chosen) < candidateCount && len(t.listConditionNodes(id)) <= maxConditionNodes {
			chosen = append(chosen, id)
		}
	}
	return chosen
}

// listConditionNodes returns the operations that condition needs, itself included. It stops above maxConditionNodes.
func (t *treeCase) listConditionNodes(condition rtl.NodeID) (ids []rtl.NodeID) {
	for pending := []rtl.NodeID{condition}; len(pending) > 0 && len(ids) <= maxConditionNodes; pending = pending[1:] {
		if operands := t.getNode(pending[0]).Operands(); len(operands) > 0 && !slices.Contains(ids, pending[0]) {
			ids = append(ids, pending[0])
			pending = append(pending, operands...)
		}
	}
	return ids
}

func (s *treeSearch) trySplit(t *treeCase, condition rtl.NodeID) *split {
	tested := t.simplifyCondition(condition)
	nodeCount := len(t.design.Nodes)
	t.known = append(t.known, make([]knownbits.Bits, nodeCount-len(t.known))...)
	e := s.newEmitter(&placement{block: t.block, nodeForks: make([]*fork, nodeCount)})
	result := &split{condition: e.emitNode(tested)}
	result.test = e.code

	o := computeOdds(t.getTrace(condition), t.samples)
	// Unlike a branch within a block, this one is followed by no merge.
	cost := branchCost/2 + mispredictCost*o.mispredictRate
	for _, id := range t.listConditionNodes(tested) {
		cost += float64(getOperationCost(t.getNode(id).Op))
	}
	result.testCost = cost
	for index, rate := range [2]float64{o.setRate, 1 - o.setRate} {
		if rate > 0 {
			result.cases[index] = s.specialize(t, condition, index == 0, e.variables, o.samples[index])
			cost += rate * result.cases[index].cost
		}
	}
	if o.setRate < 0.5 {
		result.likelyArm = 1
	}
	result.gain = (t.cost-cost)*float64(t.samples.Count()) - s.nodeCost*float64(result.countNodes()-t.size)
	return result
}

// specialize returns the case of t in which condition is, or is not, set. variables has those of the nodes that the
// test of condition has computed.
func (s *treeSearch) specialize(
	t *treeCase, condition rtl.NodeID, isSet bool, variables []Variable, samples profile.Samples,
) *treeCase {
	s.remainingEffort -= len(t.design.Nodes)
	f := knownbits.Facts{Nodes: t.design.Nodes, Bits: slices.Clone(t.known)}
	f.Assume(condition, isSet)
	target := newGraph()
	target.design.Nodes = slices.Grow(target.design.Nodes, len(t.design.Nodes))
	knownSlots := map[Variable]rtl.NodeID{}
	b, newIDs := t.copyTo(target, func(id rtl.NodeID, node rtl.Node) (rtl.NodeID, bool) {
		original := t.getNode(id)
		switch {
		case f.Propagate(id).IsComplete():
			value := target.AddConstant(f.Bits[id].Ones & original.Mask)
			if node.Op == rtl.State {
				knownSlots[Variable(node.Value)] = value
			}
			return value, true
		case variables[id] != noVariable:
			return target.addLeaf(variables[id], node.Mask), true
		case node.Op == rtl.Mux && (original.A == condition && isSet || f.Bits[original.A].Ones != 0):
			return node.B, true
		}
		return 0, false
	})
	b.assignments = slices.DeleteFunc(b.assignments, func(a assignment) bool {
		value, isKnown := knownSlots[a.slot]
		return a.write == nil && isKnown && a.value == value
	})
	known := make([]knownbits.Bits, len(target.design.Nodes))
	for id, newID := range newIDs {
		if newID > rtl.One {
			known[newID] = known[newID].Add(f.Bits[id])
		}
	}
	return s.newCase(b, known, samples)
}
