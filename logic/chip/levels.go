package chip

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// Levels is the state of every part of a definition, as in [Part.On], [Part.Armed] and [Instance.Start].
type Levels struct {
	On, Armed []bool
	Macros    []rtl.Snapshot
}

func (d *Def) newLevels() Levels {
	return Levels{make([]bool, len(d.Parts)), make([]bool, len(d.Parts)), make([]rtl.Snapshot, len(d.Macros))}
}

// Start returns the levels of a new chip.
func (d *Def) Start() Levels {
	l := d.newLevels()
	for i := range d.Parts {
		l.On[i] = d.Parts[i].On
		l.Armed[i] = d.Parts[i].Armed
	}
	for index, instance := range d.Macros {
		switch {
		case d.Packed:
			l.Macros[index] = instance.Start
		case d.bareMacro != nil:
			l.Macros[index] = instance.Macro.loadStart()
		default:
			l.Macros[index] = instance.Macro.Design.MakeInitialSnapshot()
		}
	}
	if !d.Packed {
		d.chooseLoopLevels(l)
		d.completeLevels(l)
	}
	return l
}

// Starting returns a copy of the definition that is packed with the levels l.
func (d *Def) Starting(l Levels) *Def {
	packed := &Def{
		Name: d.Name, Inputs: d.Inputs, Parts: slices.Clone(d.Parts), Outputs: d.Outputs,
		Macros: slices.Clone(d.Macros), Packed: true, Scopes: d.Scopes,
	}
	for i := range packed.Parts {
		packed.Parts[i].On = l.On[i]
		packed.Parts[i].Armed = l.Armed[i]
	}
	for index := range packed.Macros {
		packed.Macros[index].Start = l.Macros[index]
	}
	return packed
}

// FollowJoins gives every instant part the level in on that follows from the others.
func (d *Def) FollowJoins(on []bool) {
	for net := range d.Parts {
		if part := &d.Parts[net]; part.Op.Instant() {
			on[net] = part.computeLevel(on)
		}
	}
}

// gatherLevels returns the element of on for each of nets.
func gatherLevels(on []bool, nets []Net) table.Bits {
	levels := table.NewBits(len(nets))
	for i, net := range nets {
		levels.Put(i, on[net])
	}
	return levels
}

// updateLevel gives a gate, an instant part or the outputs of a macro instance the levels that follow from their
// inputs, and reports whether any has changed. It ignores other parts.
func (d *Def) updateLevel(l Levels, net Net) (hasChanged bool) {
	part := &d.Parts[net]
	if part.Op.isGate() || part.Op.Instant() {
		level := part.computeLevel(l.On)
		hasChanged = level != l.On[net]
		l.On[net] = level
	} else if part.Op == MacroInstance {
		design := d.Macros[part.MacroIndex].Macro.Design
		snapshot := l.Macros[part.MacroIndex]
		snapshot.Inputs = gatherLevels(l.On, part.In)
		outputs := design.ComputeOutputs(snapshot)
		for pin := range design.Pins.Outputs {
			hasChanged = hasChanged || l.On[int(net)+1+pin] != outputs.Has(pin)
			l.On[int(net)+1+pin] = outputs.Has(pin)
		}
	}
	return hasChanged
}

// completeLevels derives the levels of a settled chip from those of its pins, its flip-flops and the parts on its
// loops, and from the registers and memories of its macros.
func (d *Def) completeLevels(l Levels) {
	t := &d.analyze().topology
	for _, net := range t.order {
		if !t.isOnLoop[net] || d.Parts[net].Op == MacroInstance {
			d.updateLevel(l, net)
		}
	}
	for i := range d.Parts {
		l.Armed[i] = d.Parts[i].Op.IsFlipFlop() && !d.Parts[i].isClockActive(l.On)
	}
	for index, instance := range d.Macros {
		l.Macros[index].Inputs = gatherLevels(l.On, d.Parts[instance.Net].In)
	}
}

// chooseLoopLevels updates the gates of a netlist one at a time, so that a latch comes to one of its two states rather
// than to a race. It gives up on gates that never settle.
func (d *Def) chooseLoopLevels(l Levels) {
	t := &d.analyze().topology
	if !t.hasLoop {
		return
	}
	readsLoop := slices.Clone(t.isOnLoop)
	for _, net := range t.order {
		for _, source := range d.ListDependencies(net) {
			readsLoop[net] = readsLoop[net] || readsLoop[source]
		}
		if !readsLoop[net] {
			d.updateLevel(l, net)
		}
	}
	readers := newReaderTable(d.Parts)
	isQueued := slices.Repeat([]bool{true}, len(d.Parts))
	var queue []Net
	for net := d.Inputs; net < len(d.Parts); net++ {
		queue = append(queue, Net(net))
	}
	for budget := 16*len(readers.readers) + 1000; len(queue) > 0 && budget > 0; budget-- {
		net := queue[0]
		queue = queue[1:]
		isQueued[net] = false
		if !d.updateLevel(l, net) && d.Parts[net].Op != MacroOutput {
			continue
		}
		for _, reader := range readers.getReaders(net) {
			if !isQueued[reader] {
				queue = append(queue, reader)
				isQueued[reader] = true
			}
		}
	}
}
