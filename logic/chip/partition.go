package chip

import "slices"

// partition splits a chip of blocks into its timed and its untimed region.
type partition struct {
	def *Def
	// isImmediate marks the nets that change only together with the pins: pins, and joins of pins and constants.
	isImmediate []bool
	// isTimed marks the parts of the timed region. It holds all that they read, except for the data of a flip-flop
	// with an immediate clock. Such a flip-flop sees the level of a gate as it settled in the previous tick.
	isTimed []bool
	// dataJoins marks the instant parts between those flip-flops and the untimed region.
	dataJoins []bool
	// untimedExports lists the nets of the untimed region that the timed one reads, and timedExports the opposite.
	untimedExports, timedExports []Net
	// isLowered marks the parts that the word-level design computes. It computes a gate of the timed region again
	// unless that is on a loop, so that the timed region needs no level of a net but for its own use.
	isLowered []bool
}

// newPartition returns the partition of def with the smallest timed region or, if isAllTimed, with the largest.
func newPartition(def *Def, isAllTimed bool) *partition {
	netCount := len(def.analyze().Parts)
	p := &partition{
		def: def, isImmediate: make([]bool, netCount), isTimed: make([]bool, netCount),
		dataJoins: make([]bool, netCount), isLowered: make([]bool, netCount),
	}
	for net := range def.Parts {
		part := &def.Parts[net]
		p.isImmediate[net] = part.Op == Input || part.Op.Instant() && p.areImmediate(part.In)
	}
	var roots []Net
	for net := Net(def.Inputs); int(net) < netCount; net++ {
		if isAllTimed || p.dependsOnDelays(net) {
			roots = append(roots, net)
		}
	}
	markFanIn(p.isTimed, roots, p.listTimedSources)
	p.findUntimedExports()
	p.findTimedExports()
	return p
}

func (p *partition) areImmediate(nets []Net) bool {
	return !slices.ContainsFunc(nets, func(net Net) bool { return !p.isImmediate[net] })
}

// dependsOnDelays reports whether the settled level of net can depend on when its inputs change within a tick.
func (p *partition) dependsOnDelays(net Net) bool {
	switch part := &p.def.Parts[net]; {
	case p.def.topology.isOnLoop[net]:
		return true
	case part.Op.IsFlipFlop():
		return !p.isImmediate[part.In[1]]
	case part.Op == MacroInstance:
		macro := p.def.Macros[part.MacroIndex].Macro
		return !macro.isSynchronous || !p.areImmediate(selectNets(part.In, macro.clockPins))
	}
	return false
}

// listTimedSources returns the parts that must be in the timed region if net is.
func (p *partition) listTimedSources(net Net) []Net {
	part := &p.def.Parts[net]
	if part.Op.IsFlipFlop() && p.isImmediate[part.In[1]] {
		return part.In[1:]
	}
	if part.Op != MacroInstance {
		return part.In
	}
	sources := slices.Clone(part.In)
	for pin := range p.def.Macros[part.MacroIndex].Macro.Design.Pins.Outputs {
		sources = append(sources, net+1+Net(pin))
	}
	return sources
}

func (p *partition) findUntimedExports() {
	var dataNets []Net
	for net, isTimed := range p.isTimed {
		if part := &p.def.Parts[net]; isTimed && part.Op.IsFlipFlop() {
			dataNets = append(dataNets, part.In[0])
		}
	}
	markFanIn(make([]bool, len(p.isTimed)), dataNets, func(net Net) []Net {
		switch part := &p.def.Parts[net]; {
		case p.isTimed[net] || part.Op == Input:
		case part.Op.Instant():
			p.dataJoins[net] = true
			return part.In
		default:
			p.untimedExports = append(p.untimedExports, net)
		}
		return nil
	})
}

func (p *partition) findTimedExports() {
	var roots []Net
	for _, output := range p.def.Outputs {
		roots = append(roots, output.Net)
	}
	for net, isTimed := range p.isTimed {
		if !isTimed {
			roots = append(roots, Net(net))
		}
	}
	markFanIn(p.isLowered, roots, func(net Net) []Net {
		part := &p.def.Parts[net]
		if p.isTimed[net] && (p.def.topology.isOnLoop[net] || part.Op.IsFlipFlop() || part.Op == MacroOutput) {
			p.timedExports = append(p.timedExports, net)
			return nil
		}
		return part.In
	})
	slices.Sort(p.timedExports)
	for _, net := range p.timedExports {
		p.isLowered[net] = false
	}
}

// hasTimedRegion reports whether any part is timed.
func (p *partition) hasTimedRegion() bool { return slices.Contains(p.isTimed, true) }

// listUntimedClocks returns the nets that trigger the flip-flops and macros of the untimed region.
func (p *partition) listUntimedClocks() (clocks []Net) {
	for net, isTimed := range p.isTimed {
		switch part := &p.def.Parts[net]; {
		case isTimed:
		case part.Op.IsFlipFlop():
			clocks = append(clocks, part.In[1])
		case part.Op == MacroInstance:
			clocks = append(clocks, selectNets(part.In, p.def.Macros[part.MacroIndex].Macro.clockPins)...)
		}
	}
	return clocks
}
