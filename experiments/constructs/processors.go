package constructs

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

const (
	// stateBits is the width of a processor's register, and of each layer of its logic.
	stateBits = 256
	// dividerBits is the length of the shift register that perturbs that state. With its taps it has 2^64 − 1 states.
	dividerBits = 64
	shownBits   = 32
)

// Processors stand in for large CPUs: a clock, a display, and between them a chip of 320 flip-flops and
// about so many gates, wired at random. None comes back to a state within 2^64 cycles.
func Processors(gates int) *Kind {
	return &Kind{Name: "processor", side: world.ChunkSize, draw: func(rng *rand.Rand, at world.Pos) (*world.Batch, error) {
		design, err := netlist.Chip("processor", "processor.bench", writeProcessorNetlist(rng, gates/stateBits))
		if err != nil {
			return nil, err
		}
		return addClock(circuit.Harness(design, at), 1), nil
	}}
}

// writeProcessorNetlist writes a .bench netlist in which every gate feeds the next layer, so that none can be optimised
// away.
func writeProcessorNetlist(rng *rand.Rand, layers int) []byte {
	var text strings.Builder
	line := func(format string, numbers ...int) {
		for _, n := range numbers {
			format = strings.Replace(format, "#", fmt.Sprint(n), 1)
		}
		text.WriteString(format + "\n")
	}
	line("a = XOR(p63, p62)\nb = XOR(p60, p59)\nc = XNOR(a, b)\np0 = DFF(c)")
	for i := 1; i < dividerBits; i++ {
		line("p# = DFF(p#)", i, i-1)
	}
	for i := range stateBits {
		line("n# = XOR(g#_#, p#)\ng0_# = DFF(n#)", i, layers, i, i%dividerBits, i, i)
		for layer := 1; layer <= layers; layer++ {
			kind := []string{"XOR", "XNOR", "NAND", "NOR"}[rng.IntN(4)]
			line("g#_# = "+kind+"(g#_#, g#_#)", layer, i, layer-1, i, layer-1, (i+1+rng.IntN(stateBits-1))%stateBits)
		}
	}
	for i := range shownBits {
		line("OUTPUT(q[#])\nq[#] = BUFF(g0_#)", i, i, i)
	}
	return []byte(text.String())
}
