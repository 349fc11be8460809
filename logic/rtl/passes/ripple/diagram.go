package ripple

// function is a Boolean function: twice the index of a node of a [diagram], plus 1 for its opposite.
// Two functions of one diagram are equal only if their numbers are.
type function int32

const (
	alwaysFalse function = 0
	alwaysTrue  function = 1
)

func (f function) invert() function { return f ^ 1 }

// decision is a node of a diagram. low is never inverted.
type decision struct {
	variable  int32
	low, high function
}

// diagram is a reduced ordered binary decision diagram. It tests the latest variable first, so the carry of each
// further bit of an adder takes a constant number of nodes.
type diagram struct {
	decisions     []decision
	variableCount int32
	unique        map[decision]function
	choices       map[[3]function]function
}

// maxChoiceCount bounds the work in one diagram.
const maxChoiceCount = 1 << 13

func newDiagram() *diagram {
	return &diagram{decisions: make([]decision, 1), unique: map[decision]function{}, choices: map[[3]function]function{}}
}

// isFull reports whether d has done too much work. From then on its results are arbitrary.
func (d *diagram) isFull() bool { return len(d.choices) >= maxChoiceCount }

func (d *diagram) addVariable() function {
	d.variableCount++
	return d.addDecision(decision{d.variableCount, alwaysFalse, alwaysTrue})
}

func (d *diagram) addDecision(node decision) function {
	if node.low == node.high {
		return node.low
	}
	inversion := node.low & 1
	node.low ^= inversion
	node.high ^= inversion
	f, exists := d.unique[node]
	if !exists {
		f = function(2 * len(d.decisions))
		d.unique[node] = f
		d.decisions = append(d.decisions, node)
	}
	return f ^ inversion
}

// choose returns the function that is ifTrue where condition holds, and ifFalse elsewhere.
func (d *diagram) choose(condition, ifTrue, ifFalse function) function {
	switch {
	case condition == alwaysTrue, ifTrue == ifFalse, d.isFull():
		return ifTrue
	case condition == alwaysFalse:
		return ifFalse
	case ifTrue^1 == ifFalse && ifFalse <= alwaysTrue:
		return condition ^ ifFalse
	}
	key := [3]function{condition, ifTrue, ifFalse}
	result, exists := d.choices[key]
	if exists {
		return result
	}
	variable := max(d.decisions[condition/2].variable, d.decisions[ifTrue/2].variable, d.decisions[ifFalse/2].variable)
	low, high := key, key
	for index, f := range key {
		if node := d.decisions[f/2]; node.variable == variable {
			low[index] = node.low ^ f&1
			high[index] = node.high ^ f&1
		}
	}
	result = d.addDecision(decision{variable, d.choose(low[0], low[1], low[2]), d.choose(high[0], high[1], high[2])})
	d.choices[key] = result
	return result
}
