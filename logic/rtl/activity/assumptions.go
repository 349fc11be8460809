package activity

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// assumption says that node is not zero, or that it is zero.
type assumption struct {
	node      rtl.NodeID
	isNonZero bool
}

// candidate is an assumption about an operand of a vertex, and the operands that it makes irrelevant.
type candidate struct {
	assumption      assumption
	ignoredOperands uint8
}

// listCandidates returns the assumptions under which the vertex id does not depend on some of its operands.
func (g *graph) listCandidates(id vertexID) []candidate {
	operands := g.vertices[id].operands
	if g.vertices[id].isSink() {
		return []candidate{{assumption{operands[0], false}, 0b110}}
	}
	switch node := g.design.Nodes[id]; {
	case node.Op == rtl.Mux:
		return []candidate{{assumption{node.A, false}, 0b010}, {assumption{node.A, true}, 0b100}}
	case node.Op == rtl.And, node.Op == rtl.Multiply:
		return []candidate{{assumption{node.A, false}, 0b10}, {assumption{node.B, false}, 0b01}}
	case node.Op == rtl.Or && node.Mask == 1:
		return []candidate{{assumption{node.A, true}, 0b10}, {assumption{node.B, true}, 0b01}}
	}
	return nil
}

// findViolations returns a new set of the samples in which a is false.
func (g *graph) findViolations(a assumption) profile.Samples {
	if a.isNonZero {
		return g.profile.MakeFullSet().Remove(g.profile.GetNonZero(a.node))
	}
	return slices.Clone(g.profile.GetNonZero(a.node))
}

// chooseAssumptions sets the assumption and the activity of each vertex that has a domain.
func (g *graph) chooseAssumptions() {
	// coneActivity has the samples in which a node, or any node that it observes, would be evaluated.
	coneActivity := make([]profile.Samples, len(g.vertices))
	for index := range g.vertices {
		id := vertexID(index)
		v := &g.vertices[id]
		if v.domain == nil {
			if !v.isSink() {
				coneActivity[id] = g.profile.GetChanges(id)
			}
			continue
		}
		g.chooseAssumption(id, coneActivity)
		v.activity = g.computeActivity(id)
		coneActivity[id] = slices.Clone(v.activity)
		for operandIndex, operand := range v.operands {
			if !v.ignoresOperand(operandIndex) {
				coneActivity[id].Add(coneActivity[operand])
			}
		}
	}
}

// chooseAssumption picks the candidate that leaves the vertex id idle in the most samples, unless it does better
// with none. A write port always assumes that it is disabled, since another port may overwrite what it has written.
func (g *graph) chooseAssumption(id vertexID, coneActivity []profile.Samples) {
	v := &g.vertices[id]
	bestCount := g.profile.SampleCount + 1
	for _, c := range g.listCandidates(id) {
		observed := g.profile.MakeEmptySet()
		observedCones := g.profile.MakeEmptySet()
		ignoredCones := g.profile.MakeEmptySet()
		ignoresVariable := false
		for index, operand := range v.operands {
			if c.ignoredOperands>>index&1 == 0 {
				observed.Add(g.profile.GetChanges(operand))
				observedCones.Add(coneActivity[operand])
			} else {
				ignoredCones.Add(coneActivity[operand])
				ignoresVariable = ignoresVariable || !g.hasOp(operand, rtl.Constant)
			}
		}
		violations := g.findViolations(c.assumption)
		isUseful := ignoresVariable && !g.hasOp(c.assumption.node, rtl.Constant) &&
			violations.CountUnion(observed) <= ignoredCones.CountUnion(observed) &&
			violations.Count() < g.profile.SampleCount
		if count := violations.CountUnion(observedCones); v.write != nil || isUseful && count < bestCount {
			v.assumption = c.assumption
			v.ignoredOperands = c.ignoredOperands
			bestCount = count
		}
	}
}

func (g *graph) computeActivity(id vertexID) profile.Samples {
	v := &g.vertices[id]
	activity := g.profile.MakeEmptySet()
	if v.ignoredOperands != 0 {
		activity = g.findViolations(v.assumption)
	}
	for index, operand := range v.operands {
		if !v.ignoresOperand(index) {
			activity.Add(g.profile.GetChanges(operand))
		}
	}
	for _, port := range v.writers {
		activity.Add(g.profile.GetNonZero(g.vertices[port].write.Enable), g.profile.GetChanges(id))
	}
	return activity
}

// listChecks returns the assumptions of members, which are in ascending order, without those that others imply.
func (g *graph) listChecks(members []vertexID) (checks []assumption) {
	// facts has the assumptions that are true if all of checks are.
	facts := map[assumption]bool{{rtl.Zero, false}: true, {rtl.One, true}: true}
	for _, id := range members {
		v := &g.vertices[id]
		if v.ignoredOperands != 0 && !facts[v.assumption] {
			checks = append(checks, v.assumption)
			facts[v.assumption] = true
		}
		if !v.isSink() {
			inferFacts(id, g.design.Nodes[id], facts)
		}
	}
	return checks
}

// inferFacts adds what facts imply about node, whose index is id.
func inferFacts(id rtl.NodeID, node rtl.Node, facts map[assumption]bool) {
	isZero := func(operand rtl.NodeID) bool { return facts[assumption{operand, false}] }
	isNonZero := func(operand rtl.NodeID) bool { return facts[assumption{operand, true}] }
	var isResultZero, isResultNonZero bool
	switch node.Op {
	case rtl.And, rtl.Multiply:
		isResultZero = isZero(node.A) || isZero(node.B)
	case rtl.Or:
		isResultZero = isZero(node.A) && isZero(node.B)
		isResultNonZero = isNonZero(node.A) || isNonZero(node.B)
	case rtl.Xor, rtl.Add, rtl.Subtract:
		isResultZero = isZero(node.A) && isZero(node.B)
		isResultNonZero = isZero(node.A) && isNonZero(node.B) || isNonZero(node.A) && isZero(node.B)
	case rtl.Mux:
		isResultZero = isZero(node.A) && isZero(node.C) || isNonZero(node.A) && isZero(node.B)
	}
	if isResultZero || isResultNonZero {
		facts[assumption{id, isResultNonZero}] = true
	}
}
