package constructs

import (
	"fmt"
	"math/rand/v2"
	"regexp"

	"gatecraft/assets"
	"gatecraft/logic/circuit"
	"gatecraft/world"
)

var exampleProgram = regexp.MustCompile(`(?s)\ncontents program\n.*?\nend\n`)

// Computers are the example CPU with a clock. Each has a program of its own, which counts in too many bytes to repeat.
func Computers() *Kind {
	return &Kind{
		Name: "computer",
		side: 4 * world.ChunkSize,
		draw: func(rng *rand.Rand, at world.Pos) (*world.Batch, error) {
			text, err := assets.Example("cpu")
			if err != nil {
				return nil, err
			}
			blueprint, err := circuit.ParseBlueprint("cpu", exampleProgram.ReplaceAllLiteral(text, writeCountingProgram(rng)))
			if err != nil {
				return nil, err
			}
			plan, err := circuit.PlanOf(blueprint, at)
			if err != nil {
				return nil, err
			}
			return addClock(plan, 4), nil
		},
	}
}

// writeCountingProgram writes a program that adds an odd number to a byte and shows it, and after a carry does so to
// the next byte.
func writeCountingProgram(rng *rand.Rand) []byte {
	const bytes, instructions = 8, 6
	text := []byte("\ncontents program\n")
	for i := range bytes {
		text = fmt.Appendf(
			text,
			"10%02x\n08%02x\n20%02[1]x\n3000\n70%02[3]x\n4000\n",
			i,
			1+2*rng.IntN(64),
			(i+1)%bytes*instructions,
		)
	}
	return append(text, "end\n"...)
}

// addClock returns a circuit with its switch replaced by a clock.
func addClock(plan circuit.Plan, every uint32) *world.Batch {
	var b world.BatchBuilder
	for p, block := range plan.Blocks.Blocks {
		if block.Kind == world.Switch {
			block = world.Block{Kind: world.Clock, Every: every}
		}
		b.Set(p, block)
	}
	return b.Batch()
}
