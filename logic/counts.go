package logic

// Counts is the size of what a Sim runs.
type Counts struct {
	// Gates includes flip-flops, and counts a chip as one. ChipGates counts the gates inside chips.
	Gates, ChipGates int
	// Sources are switches, buttons, number inputs and clocks.
	Sources    int
	Constructs int
}

// addConstruct adds the size of c, multiplied by sign, to counts.
func (counts *Counts) addConstruct(c *construct, sign int) {
	size := Counts{Gates: int(c.gateCount), Sources: int(c.sourceCount), Constructs: 1}
	if c.chipCount > 0 {
		size.ChipGates = c.eventDriven.kernel.Chips().GateCount()
	}
	counts.addCounts(size, sign)
}

// addCounts adds other, multiplied by sign, to counts.
func (counts *Counts) addCounts(other Counts, sign int) {
	counts.Gates += sign * other.Gates
	counts.ChipGates += sign * other.ChipGates
	counts.Sources += sign * other.Sources
	counts.Constructs += sign * other.Constructs
}
