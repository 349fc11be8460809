package terrain

import (
	"math"

	"github.com/ojrac/opensimplex-go"
)

const (
	// fixedPointOne is the value 1 in the fixed point that noise is rounded to. The low bits of the
	// library's floats differ between processors, so all later arithmetic is on whole numbers.
	fixedPointOne = 1024
	// noiseGain scales a sum of octaves, which is usually near 0, to the range -1 to 1.
	noiseGain = 1.45
	// Each octave has this many times the frequency and the strength of the one before.
	// The frequency is not a whole multiple, so that the octaves' lattices never line up.
	octaveFrequency = 2.13
	octaveStrength  = 0.42
)

// noise is a smooth random field over x and z: a sum of OpenSimplex octaves.
type noise []octave

type octave struct {
	source              opensimplex.Noise
	frequency, strength float64
	// shift moves the origin, where OpenSimplex is 0 for every seed.
	shift float64
}

// newNoise returns a field whose largest features are about scale blocks wide.
func newNoise(random randomStream, scale, octaves int32) noise {
	n := make(noise, octaves)
	frequency := 1 / float64(scale)
	strength := 1.0
	total := 0.0
	for i := range n {
		n[i] = octave{opensimplex.New(int64(random.next())), frequency, strength, float64(random.nextBelow(1<<16)) / 256}
		total += strength
		frequency *= octaveFrequency
		strength *= octaveStrength
	}
	for i := range n {
		n[i].strength *= noiseGain * fixedPointOne / total
	}
	return n
}

// sample returns the noise at x and z, from -fixedPointOne to fixedPointOne.
func (n noise) sample(x, z int32) int32 {
	sum := 0.0
	for _, o := range n {
		sum += o.strength * o.source.Eval2(float64(x)*o.frequency+o.shift, float64(z)*o.frequency)
	}
	return min(max(int32(math.Round(sum)), -fixedPointOne), fixedPointOne)
}
