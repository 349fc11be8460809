package chip

import (
	"slices"

	"gatecraft/logic/table"
)

// A chip of blocks starts from levels that need not have settled, while its word-level design computes every gate from
// the pins and flip-flops. That differs only for the flip-flops and macros that are triggered in the first tick, which
// see the levels that the gates started with. The functions in this file compute their state after that tick.

// isTriggerPending reports whether a flip-flop or a macro of u would be triggered by a tick from the levels l in which
// no pin changes.
func (u *untimedRegion) isTriggerPending(l Levels) bool {
	for _, net := range u.flipFlops {
		if l.Armed[net] && u.def.Parts[net].isClockActive(l.On) {
			return true
		}
	}
	for _, macro := range u.macros {
		instance := u.def.Macros[macro.macroIndex]
		for pin, net := range u.def.Parts[instance.Net].In {
			if instance.Macro.clockPins.Has(pin) && l.Macros[macro.macroIndex].Inputs.Has(pin) != l.On[net] {
				return true
			}
		}
	}
	return false
}

// hasClockChanged reports whether any clock of u has another level in pins than in oldPins.
func (u *untimedRegion) hasClockChanged(oldPins, pins table.Bits) bool {
	for word, clocks := range u.clockPins {
		if (oldPins[word]^pins[word])&clocks != 0 {
			return true
		}
	}
	return false
}

// applyFirstTick returns start with the state that the flip-flops and macros of u have after a tick with pins.
func (u *untimedRegion) applyFirstTick(start Levels, pins table.Bits) Levels {
	on := slices.Clone(start.On)
	for pin := range u.def.Inputs {
		on[pin] = pins.Has(pin)
	}
	u.def.FollowJoins(on)
	next := Levels{On: slices.Clone(on), Macros: slices.Clone(start.Macros)}
	for _, net := range u.flipFlops {
		if part := &u.def.Parts[net]; start.Armed[net] && part.isClockActive(on) {
			next.On[net] = on[part.In[0]]
		}
	}
	for _, macro := range u.macros {
		instance := u.def.Macros[macro.macroIndex]
		if !instance.Macro.Design.HasState() {
			continue
		}
		code, err := instance.Macro.loadCode()
		if err != nil {
			panic(err) // The design that contains the macro has been compiled.
		}
		runner := code.program.NewMachine(1)
		code.loadCopy(runner, 0, start.Macros[macro.macroIndex])
		runner.Step(0, gatherLevels(on, u.def.Parts[instance.Net].In), nil)
		next.Macros[macro.macroIndex] = code.saveCopy(runner, 0)
	}
	return next
}
