package chip

import (
	"fmt"
	"slices"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// Options changes how a chip is evaluated, never what it does.
type Options struct {
	// Skip lists passes to leave out. Without [passes.Flatten], all of a chip of blocks is in its timed region.
	Skip []passes.Pass
	// IsPlaced optimizes a chip without state for one step at a time, rather than for many rows of a table at once.
	IsPlaced bool
	// UsesMachineCode moves the untimed region to machine code at its first step, whether or not that pays.
	UsesMachineCode bool
}

// Program is a compiled definition. It never changes, and any number of chips may share it.
type Program struct {
	def     *Def
	untimed *untimedRegion
	// timed is nil for a chip that has no timed region.
	timed *timedRegion
	// code is the compiled design of the untimed region.
	code *code
	// loadStart returns the starting point of a new chip.
	loadStart     func() *startingPoint
	checkTickTime func() error
}

// startingPoint is a state of a chip, in the form in which copies load it.
type startingPoint struct {
	levels Levels
	pins   table.Bits
	// snapshot is a state of the optimized design.
	snapshot rtl.Snapshot
	// isSettled is set if the gates of levels are known to have settled. If they are not, isTriggerPending is the
	// result of [untimedRegion.isTriggerPending].
	isSettled, isTriggerPending bool
}

// Compile prepares def to run. It fails only if the memories of def are too large.
func Compile(def *Def, options Options) (*Program, error) {
	p, err := lowerDefinition(def, options)
	if err == nil && p.def.bareMacro != nil && options.suitMacroCode(p.untimed.design) {
		p.code, err = p.def.bareMacro.loadCode()
	} else if err == nil {
		p.code, err = compileDesign(p.untimed.design, options)
	}
	if err != nil {
		return nil, fmt.Errorf("the chip %s cannot be compiled: %w", def.Name, err)
	}
	p.loadStart = sync.OnceValue(func() *startingPoint { return p.makeStartingPoint(world.ChipState{}) })
	p.checkTickTime = sync.OnceValue(func() error { return checkChainLengths(p.def) })
	return p, nil
}

// suitMacroCode reports whether o gives the same code for design as the options that every [Macro] is compiled with.
func (o Options) suitMacroCode(design *rtl.Design) bool {
	return len(o.Skip) == 0 && !o.UsesMachineCode && (o.IsPlaced || design.HasState())
}

// lowerDefinition returns a program of def that has its regions, but no code.
func lowerDefinition(def *Def, options Options) (p *Program, err error) {
	if !def.Packed && def.bareMacro == nil {
		def = OfMacro(NewNetlistMacro(def))
	}
	if def.bareMacro != nil {
		return &Program{def: def, untimed: newBareRegion(def)}, nil
	}
	split := newPartition(def, slices.Contains(options.Skip, passes.Flatten))
	p = &Program{def: def, untimed: lowerUntimedRegion(split)}
	if split.hasTimedRegion() {
		p.timed, err = newTimedRegion(split)
	}
	return p, err
}

// Lower returns the word-level design of def before any pass, and the number of parts that run tick by tick beside it.
func Lower(def *Def) (design *rtl.Design, timedPartCount int, err error) {
	p, err := lowerDefinition(def, Options{})
	if err != nil {
		return nil, 0, err
	}
	if p.timed != nil {
		timedPartCount = len(p.timed.parts) - p.timed.inputCount
	}
	return p.untimed.design, timedPartCount, nil
}

// Warm does the work that placing the first copies would otherwise do.
func (p *Program) Warm() { p.loadStart() }

// Def returns the definition that the states of p belong to. For a netlist, that is the definition of its macro.
func (p *Program) Def() *Def { return p.def }

// InputWords returns the number of words that hold the pins of one copy.
func (p *Program) InputWords() int { return countWords(p.def.Inputs) }

// OutputWords returns the number of words that hold the outputs of one copy, and the oscillation bit after them.
func (p *Program) OutputWords() int { return countWords(len(p.def.Outputs) + 1) }

// StateBytes is [Def.StateBytes].
func (p *Program) StateBytes() int { return p.def.StateBytes() }

// MemoryBytes is [Def.MemoryBytes].
func (p *Program) MemoryBytes() int64 { return p.def.MemoryBytes() }

// CheckState is [Def.CheckState].
func (p *Program) CheckState(state world.ChipState) error { return p.def.CheckState(state) }

// makeStartingPoint decodes state, which has passed [Program.CheckState].
func (p *Program) makeStartingPoint(state world.ChipState) *startingPoint {
	levels, err := p.def.Levels(state)
	if err != nil {
		panic(err)
	}
	start := &startingPoint{
		levels: levels, pins: table.NewBits(p.def.Inputs),
		isSettled: p.def.bareMacro != nil || p.def.isCurrentForm(state),
	}
	for pin := range p.def.Inputs {
		start.pins.Put(pin, levels.On[pin])
	}
	inputs := start.pins
	if p.timed != nil {
		exports := table.NewBits(len(p.timed.exports))
		for index, net := range p.timed.exports {
			exports.Put(index, levels.On[p.timed.originalNets[net]])
		}
		inputs = slices.Concat(inputs, exports)
	}
	start.snapshot = p.code.design.ImportSnapshot(p.untimed.makeSnapshot(levels, inputs))
	start.isTriggerPending = !start.isSettled && p.untimed.isTriggerPending(levels)
	return start
}

// encodeState returns the state of a settled chip. snapshot is the state of its optimized design, and timed is the
// evaluator of its timed region, if it has one.
func (p *Program) encodeState(snapshot rtl.Snapshot, timed *timedEvaluator) world.ChipState {
	snapshot = p.code.design.ExportSnapshot(snapshot)
	var timedLevels []bool
	if timed != nil {
		timedLevels = timed.getCommittedLevels()
	}
	// The levels are requested in ascending order, which is that of the registers.
	flipFlopCount := 0
	getLevel := func(net Net) bool {
		if int(net) < p.def.Inputs {
			return snapshot.Inputs.Has(int(net))
		}
		if local := p.timed.getLocalNet(net); local != noNet {
			return timedLevels[local]
		}
		flipFlopCount++
		return snapshot.Registers[flipFlopCount-1] != 0
	}
	getMacro := func(index int) rtl.Snapshot {
		if local := p.timed.getLocalNet(p.def.Macros[index].Net); local != noNet {
			return timed.runners[timed.parts[local].MacroIndex].saveCommittedState()
		}
		return p.untimed.getMacroState(snapshot, index)
	}
	return p.def.encodeState(getLevel, getMacro)
}
