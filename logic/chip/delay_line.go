package chip

import "slices"

// minDelayLineParts is the length of the shortest chain that becomes a delay line.
const minDelayLineParts = 8

// chain is a row of buffers and inverters in a timed region, each of which only the next one reads. It is evaluated as
// a delay line, in constant time for each change of its input. Gate by gate, a chain whose gates all start off would
// take a time that is quadratic in its length.
type chain struct {
	source      Net
	isInverting bool
	// stages lists the gates that take a tick of the last one's scope, from the last to the first. The gates of chips
	// that are nested deeper settle before each of those ticks.
	stages []chainStage
}

type chainStage struct {
	net Net
	// isInverted says whether the output of the chain is the opposite of this stage once it has settled.
	isInverted bool
}

// listPendingTicks returns the ticks, in ascending order, at which the output of c flips because of the levels on.
func (c *chain) listPendingTicks(on []bool) (ticks []int32) {
	for distance := 1; distance < len(c.stages); distance++ {
		stage, next := c.stages[distance], c.stages[distance-1]
		if (on[stage.net] != stage.isInverted) != (on[next.net] != next.isInverted) {
			ticks = append(ticks, int32(distance))
		}
	}
	return ticks
}

// chainFinder finds the chains in the timed region of a partition.
type chainFinder struct {
	*partition
	scopes []Scope
	// readerCounts counts the different parts of the timed region that read each net.
	readerCounts []int32
	// scratchLevels has the level of each constant.
	scratchLevels []bool
}

// findChains returns the chains of p by their last gates, and marks their other gates.
func findChains(p *partition) (chains map[Net]*chain, isAbsorbed []bool) {
	parts := p.def.Parts
	f := chainFinder{p, p.def.AllScopes(), make([]int32, len(parts)), make([]bool, len(parts))}
	for net := range parts {
		f.scratchLevels[net] = parts[net].Op == High
		if p.isTimed[net] || p.dataJoins[net] {
			for i, source := range parts[net].In {
				if i == 0 || source != parts[net].In[i-1] {
					f.readerCounts[source]++
				}
			}
		}
	}
	chains = map[Net]*chain{}
	isAbsorbed = make([]bool, len(parts))
	for _, net := range slices.Backward(p.def.topology.order) {
		if isAbsorbed[net] {
			continue
		}
		if c, gates := f.followChain(net); len(gates) >= minDelayLineParts {
			chains[net] = &c
			for _, gate := range gates[1:] {
				isAbsorbed[gate] = true
			}
		}
	}
	return chains, isAbsorbed
}

// followChain returns the longest chain that ends with last, and all its gates.
func (f *chainFinder) followChain(last Net) (c chain, gates []Net) {
	c.source = last
	depth := f.getDepth(last)
	for c.source == last || f.readerCounts[c.source] == 1 && f.getDepth(c.source) >= depth {
		source, inverts, isUnary := f.matchUnaryGate(c.source)
		if !isUnary {
			break
		}
		if f.getDepth(c.source) == depth {
			c.stages = append(c.stages, chainStage{c.source, c.isInverting})
		}
		gates = append(gates, c.source)
		c.source = source
		c.isInverting = c.isInverting != inverts
	}
	return c, gates
}

func (f *chainFinder) getDepth(net Net) int { return f.scopes[f.def.Parts[net].Scope].Depth }

// matchUnaryGate reports whether net is a timed gate outside any loop that follows or inverts a single net, source.
func (f *chainFinder) matchUnaryGate(net Net) (source Net, inverts, isUnary bool) {
	part := &f.def.Parts[net]
	if !f.isTimed[net] || !part.Op.isGate() || f.def.topology.isOnLoop[net] {
		return 0, false, false
	}
	source = noNet
	for _, input := range part.In {
		if driver := &f.def.Parts[input]; driver.Op.Instant() && len(driver.In) == 0 {
			continue
		}
		if source != noNet && source != input {
			return 0, false, false
		}
		source = input
	}
	if source == noNet {
		return 0, false, false
	}
	f.scratchLevels[source] = false
	inverts = part.computeLevel(f.scratchLevels)
	f.scratchLevels[source] = true
	return source, inverts, part.computeLevel(f.scratchLevels) != inverts
}
