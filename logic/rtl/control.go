package rtl

// FindControlNodes reports for each node whether a trigger, or a register that is not a [FlipFlop], reads it.
// Those nodes are needed in every round of settling, and the others only at an edge or for the outputs.
func (d *Design) FindControlNodes() []bool {
	var roots []NodeID
	for _, register := range d.Registers {
		if register.Kind != FlipFlop {
			roots = append(roots, register.Next, register.Enable)
		}
		for _, trigger := range register.Triggers {
			roots = append(roots, trigger.Node)
		}
	}
	for _, write := range d.MemoryWrites {
		roots = append(roots, write.Trigger.Node)
	}
	return d.FindFanIn(roots)
}
