package gates

import "gatecraft/logic/rtl"

// GetNext returns the next value of the register at registerIndex.
func (n *Network) GetNext(registerIndex int) Literal {
	return n.Literals[n.Source.Registers[registerIndex].Next]
}

// Domain says when a register takes its next value. Registers with equal domains do so at the same moments.
type Domain struct {
	kind     rtl.RegisterKind
	Enable   Literal
	triggers [maxTriggerCount]trigger
	// uniqueIndex sets a register with more than maxTriggerCount triggers apart from all others.
	uniqueIndex int
}

// maxTriggerCount allows for a clock, an asynchronous set and an asynchronous reset.
const maxTriggerCount = 3

type trigger struct {
	literal      Literal
	firesAtStart bool
}

// GetDomain returns the domain of the register at registerIndex.
func (n *Network) GetDomain(registerIndex int) Domain {
	register := &n.Source.Registers[registerIndex]
	domain := Domain{kind: register.Kind, Enable: n.Literals[register.Enable]}
	if len(register.Triggers) > maxTriggerCount {
		domain.uniqueIndex = registerIndex + 1
		return domain
	}
	for index, t := range register.Triggers {
		domain.triggers[index] = trigger{n.Literals[t.Node], t.FiresAtStart}
	}
	return domain
}

// FindClockLogic reports for each gate whether a trigger reads it without a register between.
func (n *Network) FindClockLogic() []bool {
	isClockLogic := make([]bool, len(n.Gates))
	for _, register := range n.Source.Registers {
		for _, t := range register.Triggers {
			isClockLogic[n.Literals[t.Node].ID()] = true
		}
	}
	for _, write := range n.Source.MemoryWrites {
		isClockLogic[n.Literals[write.Trigger.Node].ID()] = true
	}
	for id := ID(len(n.Gates) - 1); id > 0; id-- {
		if !isClockLogic[id] {
			continue
		}
		for _, operand := range n.GetOperands(id) {
			isClockLogic[operand.ID()] = true
		}
	}
	return isClockLogic
}
