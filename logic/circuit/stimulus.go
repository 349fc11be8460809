package circuit

import (
	"math"
	"math/bits"
	"slices"

	"gatecraft/logic/table"
)

// stimulus is the random inputs of a benchmark. It and [checksum] are fixed, bit for bit, so
// that results can be compared with those of other simulators.
//
// Each cycle takes one word of the splitmix64 generator for every 64 data pins, which are the inputs that are no clock.
type stimulus struct {
	pins   table.Pins
	random randomSource
	// dataPins marks the dataCount data pins, and runs groups them.
	dataPins  table.Bits
	dataCount int
	runs      []pinRun
	// wordCount is the number of random words in a cycle.
	wordCount int
	// clocks marks the other inputs.
	clocks table.Bits
	// drawsInPlace is set if each word of levels is a masked random word. Otherwise words has the random words.
	drawsInPlace bool
	words        []uint64
}

// pinRun is some adjacent data pins that take adjacent bits of one random word, and lie in one word of the levels.
type pinRun struct {
	// The pins that mask marks in the word at targetIndex take the random word at sourceIndex, rotated left.
	sourceIndex, targetIndex, rotation int
	mask                               uint64
}

func newStimulus(pins table.Pins, seed uint64) *stimulus {
	pinCount := len(pins.Inputs)
	s := &stimulus{pins: pins, dataPins: table.NewBits(pinCount), clocks: table.NewBits(pinCount)}
	for pin, name := range pins.Inputs {
		if table.IsClock(name) {
			s.clocks.Put(pin, true)
		} else {
			s.addDataPin(pin)
		}
	}
	s.wordCount = (s.dataCount + 63) / 64
	isShifted := slices.ContainsFunc(s.runs, func(run pinRun) bool { return run.rotation != 0 })
	// A wide cycle with a last word of clocks alone is worth a call of its own.
	const minSeparateWords = 16
	s.drawsInPlace = !isShifted && s.wordCount > 0 && (s.wordCount == len(s.dataPins) || s.wordCount >= minSeparateWords)
	masks := []uint64{math.MaxUint64}
	if s.drawsInPlace {
		masks = s.dataPins[:s.wordCount]
	}
	s.random = newRandomSource(seed, masks)
	return s
}

func (s *stimulus) addDataPin(pin int) {
	if s.dataCount%64 == 0 || pin%64 == 0 || !s.dataPins.Has(pin-1) {
		s.runs = append(s.runs, pinRun{sourceIndex: s.dataCount / 64, targetIndex: pin / 64, rotation: pin - s.dataCount})
	}
	s.runs[len(s.runs)-1].mask |= 1 << (pin % 64)
	s.dataPins.Put(pin, true)
	s.dataCount++
}

// makeCycles returns count cycles that await [stimulus.drawInputs].
func (s *stimulus) makeCycles(count int, pace table.Pace) table.Cycles {
	cycles := table.Cycles{
		Count: count, Pace: pace, Set: s.dataPins, Inputs: make([]uint64, count*len(s.dataPins)),
		Outputs: make([]uint64, count*len(table.NewBits(len(s.pins.Outputs)))),
	}
	if pace == table.Settle && s.dataCount < len(s.pins.Inputs) {
		cycles.Clocks = s.clocks
	}
	return cycles
}

// drawInputs writes the levels of the next cycles to cycles.Inputs, and returns sum with outputs added to it.
func (s *stimulus) drawInputs(cycles table.Cycles, sum checksum, outputs []uint64) checksum {
	if s.drawsInPlace && s.wordCount == len(cycles.Set) {
		return s.random.drawWords(cycles.Inputs, sum, outputs)
	}
	if s.drawsInPlace {
		for index := range cycles.Count {
			outputCount := min(s.wordCount, len(outputs))
			sum = s.random.drawWords(cycles.GetInputs(index)[:s.wordCount], sum, outputs[:outputCount])
			outputs = outputs[outputCount:]
		}
		return sum.addWords(outputs)
	}
	s.words = slices.Grow(s.words[:0], cycles.Count*s.wordCount)[:cycles.Count*s.wordCount]
	sum = s.random.drawWords(s.words, sum, outputs)
	for _, run := range s.runs {
		run.copyLevels(cycles.Inputs[run.targetIndex:], len(cycles.Set), s.words[run.sourceIndex:], s.wordCount)
	}
	return sum
}

// copyLevels sets the pins of r in every targetStride-th word of targets, from every sourceStride-th word of sources.
func (r pinRun) copyLevels(targets []uint64, targetStride int, sources []uint64, sourceStride int) {
	sourceIndex := 0
	for index := 0; uint(index) < uint(len(targets)); index += targetStride {
		targets[index] = targets[index]&^r.mask | bits.RotateLeft64(sources[sourceIndex], r.rotation)&r.mask
		sourceIndex += sourceStride
	}
}

// checksum is a hash h of the outputs of every cycle. A word w turns it into m ^ m>>32, where m is (h ^ w) times the
// FNV prime. The type holds m, so that the shift and the XOR with the next word do not wait for each other.
type checksum uint64

// checksumStart stands for the FNV offset basis. The function m ^ m>>32 is its own inverse.
const checksumStart checksum = 0xcbf29ce484222325 ^ 0xcbf29ce484222325>>32

func (m checksum) addWord(word uint64) checksum {
	return ((m ^ checksum(word)) ^ m>>32) * 0x100000001b3
}

func (m checksum) addWords(words []uint64) checksum {
	for _, word := range words {
		m = m.addWord(word)
	}
	return m
}

func (m checksum) getHash() uint64 { return uint64(m ^ m>>32) }
