package circuit

import (
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/table"
)

// ProfileRandomCycles returns the profile of the design of program for the first cycles that [Bench] would run.
func ProfileRandomCycles(program *machine.Program) *profile.Profile {
	design := program.Design()
	source := newStimulus(design.Pins, 1)
	cycles := source.makeCycles(profile.MaxSamples, table.Settle)
	source.drawInputs(cycles, checksumStart, nil)
	return profile.Collect(design, profile.Recording{Start: program.NewMachine(1).Save(0), Cycles: cycles})
}
