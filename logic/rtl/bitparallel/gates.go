package bitparallel

// literal is a node of a [gateGraph] or its inverse: the index of the node times 2, plus 1 for the inverse.
type literal uint32

// Node 0 is the constant 0.
const (
	alwaysOff literal = iota
	alwaysOn
)

func (l literal) getNodeIndex() int { return int(l >> 1) }

func (l literal) isInverted() bool { return l&1 != 0 }

func (l literal) invert() literal { return l ^ 1 }

// gate is the AND or the XOR of a and b. The operands of an XOR are never inverted.
type gate struct {
	a, b  literal
	isXor bool
}

// gateGraph is a circuit of single bits in topological order. It folds constants and merges equal gates.
type gateGraph struct {
	// nodes has sourceCount entries for the constant, the input pins and the bits of state, and then the gates.
	nodes       []gate
	sourceCount int
	// literals finds a gate by its operands. Those of an AND are in ascending order, and those of an XOR descending.
	literals map[[2]literal]literal
	// remainingGates is the number of gates that may still be added. It is negative once the limit has been exceeded,
	// and the graph is then invalid.
	remainingGates int
}

func newGateGraph(maxGateCount int) *gateGraph {
	return &gateGraph{
		nodes: make([]gate, 1), sourceCount: 1, literals: map[[2]literal]literal{}, remainingGates: maxGateCount,
	}
}

// addSources returns count new sources. It must not be called after a gate has been added.
func (g *gateGraph) addSources(count int) bitWord {
	sources := make(bitWord, count)
	for index := range sources {
		sources[index] = literal(len(g.nodes)) << 1
		g.nodes = append(g.nodes, gate{})
	}
	g.sourceCount += count
	return sources
}

func (g *gateGraph) isOverLimit() bool { return g.remainingGates < 0 }

func (g *gateGraph) addGate(node gate) literal {
	key := [2]literal{node.a, node.b}
	if existing, exists := g.literals[key]; exists {
		return existing
	}
	g.remainingGates--
	if g.isOverLimit() {
		return alwaysOff
	}
	result := g.appendGate(node)
	g.literals[key] = result
	return result
}

func (g *gateGraph) appendGate(node gate) literal {
	g.nodes = append(g.nodes, node)
	return literal(len(g.nodes)-1) << 1
}

// addBuffer returns a new gate that equals value. It is neither folded nor merged.
func (g *gateGraph) addBuffer(value literal) literal {
	return g.appendGate(gate{a: value &^ 1, b: alwaysOff, isXor: true}) | value&1
}

// matchAnd returns the gate of which value is the result or its inverse, if that gate is an AND.
func (g *gateGraph) matchAnd(value literal) (node gate, isAnd bool) {
	node = g.nodes[value.getNodeIndex()]
	return node, value.getNodeIndex() >= g.sourceCount && !node.isXor
}

func (g *gateGraph) and(a, b literal) literal {
	a, b = min(a, b), max(a, b)
	switch {
	case a == alwaysOff, a == b.invert():
		return alwaysOff
	case a == alwaysOn, a == b:
		return b
	}
	left, isLeftAnd := g.matchAnd(a)
	right, isRightAnd := g.matchAnd(b)
	isNandPair := isLeftAnd && isRightAnd && a.isInverted() && b.isInverted()
	if isNandPair && left.a == right.a.invert() && left.b == right.b.invert() {
		return g.xor(left.a, left.b)
	}
	return g.addGate(gate{a: a, b: b})
}

func (g *gateGraph) or(a, b literal) literal { return g.and(a.invert(), b.invert()).invert() }

func (g *gateGraph) xor(a, b literal) literal {
	inversion := (a ^ b) & 1
	a, b = max(a, b)&^1, min(a, b)&^1
	switch b {
	case a:
		return inversion
	case alwaysOff:
		return a | inversion
	}
	return g.addGate(gate{a: a, b: b, isXor: true}) ^ inversion
}

// mux returns ifTrue while condition is 1, and ifFalse otherwise.
func (g *gateGraph) mux(condition, ifTrue, ifFalse literal) literal {
	switch {
	case ifTrue == ifFalse:
		return ifTrue
	case ifTrue == alwaysOn:
		return g.or(condition, ifFalse)
	case ifFalse == alwaysOn:
		return g.or(condition.invert(), ifTrue)
	}
	return g.or(g.and(condition, ifTrue), g.and(condition.invert(), ifFalse))
}
