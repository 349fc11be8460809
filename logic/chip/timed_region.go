package chip

// noNet stands for a net that does not exist.
const noNet Net = -1

// One tick of a chip may evaluate baseEffort parts, effortPerPart more for each part of the chip, and the square of the
// number of timed parts outside loops, up to maxAcyclicEffort. That is enough for any logic without a loop in one
// scope. Past it the chip counts as oscillating, since nested chips that each settle slowly could take years.
const (
	baseEffort       = 1 << 22
	effortPerPart    = 256
	maxAcyclicEffort = 1 << 32
)

// timedRegion is the parts of a chip that a [timedEvaluator] runs. It never changes. Its nets are numbered anew.
type timedRegion struct {
	// parts starts with the pinCount pins of the chip, and then has an Input for each export of the untimed region.
	parts                []Part
	pinCount, inputCount int
	readers              readerTable
	// readPins lists the pins that have readers. The levels of the others are not kept.
	readPins []Net
	// originalNets has the net in the definition of each part, and localNets is its inverse, with noNet for the rest.
	originalNets, localNets []Net
	// exports lists the nets that the untimed region reads.
	exports []Net
	// The MacroIndex of a part is an index into macros or, for a delay line, into chains. For a join it is its number
	// among the joinCount joins.
	joinCount int32
	macros    []timedMacro
	chains    []*chain
	// depths and tickLimits are indexed by scope.
	depths, tickLimits []int
	depthCount         int
	effortLimit        int64
}

type timedMacro struct {
	// macroIndex is the index in [Def.Macros].
	macroIndex int
	code       *code
}

// newTimedRegion returns the timed region of p. It fails if one of its macros cannot be compiled.
func newTimedRegion(p *partition) (*timedRegion, error) {
	def := p.def
	r := &timedRegion{pinCount: def.Inputs, inputCount: def.Inputs + len(p.untimedExports)}
	chains, isAbsorbed := findChains(p)
	r.numberNets(p, isAbsorbed)
	r.parts = make([]Part, len(r.originalNets))
	acyclicCount := int64(0)
	for local := r.inputCount; local < len(r.parts); local++ {
		net := r.originalNets[local]
		part := def.Parts[net]
		if c := chains[net]; c != nil {
			part = Part{Op: delayLine, Scope: part.Scope, In: []Net{c.source}, MacroIndex: int32(len(r.chains))}
			r.chains = append(r.chains, c)
		} else if part.Op == Join {
			part.MacroIndex = r.joinCount
			r.joinCount++
		} else if part.Op == MacroInstance {
			code, err := def.Macros[part.MacroIndex].Macro.loadCode()
			if err != nil {
				return nil, err
			}
			r.macros = append(r.macros, timedMacro{int(part.MacroIndex), code})
			part.MacroIndex = int32(len(r.macros) - 1)
		}
		part.In = r.listLocalNets(part.In)
		r.parts[local] = part
		if !def.topology.isOnLoop[net] {
			acyclicCount++
		}
	}
	for _, c := range r.chains {
		acyclicCount += int64(len(c.stages))
	}
	r.readers = newReaderTable(r.parts)
	for pin := range Net(r.pinCount) {
		if len(r.readers.getReaders(pin)) > 0 {
			r.readPins = append(r.readPins, pin)
		}
	}
	r.exports = r.listLocalNets(p.timedExports)
	r.effortLimit = baseEffort + effortPerPart*int64(def.Weight()) + min(acyclicCount*acyclicCount, maxAcyclicEffort)
	r.setTickLimits(def)
	return r, nil
}

func (r *timedRegion) numberNets(p *partition, isAbsorbed []bool) {
	for pin := range Net(r.pinCount) {
		r.originalNets = append(r.originalNets, pin)
	}
	r.originalNets = append(r.originalNets, p.untimedExports...)
	r.localNets = make([]Net, len(p.isTimed))
	for net := Net(r.pinCount); int(net) < len(p.isTimed); net++ {
		r.localNets[net] = noNet
		if p.isTimed[net] && !isAbsorbed[net] || p.dataJoins[net] {
			r.originalNets = append(r.originalNets, net)
		}
	}
	for local, net := range r.originalNets {
		r.localNets[net] = Net(local)
	}
}

func (r *timedRegion) listLocalNets(nets []Net) []Net {
	localNets := make([]Net, len(nets))
	for i, net := range nets {
		localNets[i] = r.localNets[net]
	}
	return localNets
}

// setTickLimits gives each scope its [SettleLimit], or more if a change can pass through so many outputs of nested
// chips that it needs more without a loop.
func (r *timedRegion) setTickLimits(def *Def) {
	scopes := def.AllScopes()
	r.tickLimits = make([]int, len(scopes))
	for i := range def.Parts {
		if op := def.Parts[i].Op; op != Input && !op.Instant() {
			r.tickLimits[def.Parts[i].Scope]++
		}
	}
	for index, scope := range scopes {
		r.tickLimits[index] = max(r.tickLimits[index], SettleLimit(scope.Gates))
		r.depths = append(r.depths, scope.Depth)
		r.depthCount = max(r.depthCount, scope.Depth+1)
	}
}

// getLocalNet returns the net in r of a net of the definition, or noNet unless r, which may be nil, computes it.
func (r *timedRegion) getLocalNet(net Net) Net {
	if r == nil || int(r.localNets[net]) < r.inputCount {
		return noNet
	}
	return r.localNets[net]
}
