package yosys

import (
	"encoding/binary"
	"math/big"
	"slices"

	"gatecraft/logic/rtl"
)

const machineWordBits = 64

// location says where the value of a net is: in the bit at offset of the word with the index word.
// In the word constantWord, offset is the value itself, so the zero location is the constant 0.
type location struct{ word, offset int32 }

const constantWord = 0

// gatherer turns signals into words. It finds the runs of adjacent bits in a signal, so that words stay whole.
type gatherer struct {
	*rtl.Builder
	words     []rtl.Word
	locations []location
	bitCache  map[location]rtl.NodeID
	// wordCache is keyed by the encoded locations of a signal.
	wordCache map[string]rtl.Word
}

func newGatherer(builder *rtl.Builder, netCount int) *gatherer {
	g := &gatherer{
		Builder: builder, words: []rtl.Word{constantWord: {}}, locations: make([]location, netCount),
		bitCache: map[location]rtl.NodeID{}, wordCache: map[string]rtl.Word{},
	}
	g.locations[netOne].offset = 1
	return g
}

// bindSignal makes value, which is at least as wide as bits, the value of those of bits that are not constant.
func (g *gatherer) bindSignal(bits signal, value rtl.Word) {
	for offset, bit := range bits {
		if !bit.isConstant() {
			g.locations[bit] = location{word: int32(len(g.words)), offset: int32(offset)}
		}
	}
	g.words = append(g.words, value)
}

// aliasSignal gives each of bits the present value of the same bit of source.
func (g *gatherer) aliasSignal(bits, source signal) {
	for offset, bit := range bits {
		if !bit.isConstant() {
			g.locations[bit] = g.locations[source[offset]]
		}
	}
}

func (g *gatherer) gatherBit(bit net) rtl.NodeID {
	source := g.locations[bit]
	if source.word == constantWord {
		return g.AddConstant(uint64(source.offset))
	}
	if word := g.words[source.word]; word.Width() == 1 {
		return word.Bit()
	}
	node, isCached := g.bitCache[source]
	if !isCached {
		node = g.Slice(g.words[source.word], int(source.offset), 1).Bit()
		g.bitCache[source] = node
	}
	return node
}

// gatherControl returns the lowest bit of the port portName of c.
func (g *gatherer) gatherControl(c *cell, portName string) rtl.NodeID {
	return g.gatherBit(c.getSignal(portName).resize(1, false)[0])
}

// extendBit returns the word of width bits that has bit, which is 0 or 1, as its value.
func (g *gatherer) extendBit(bit rtl.NodeID, width int) rtl.Word {
	return g.Slice(rtl.NewBit(bit), 0, width)
}

func (g *gatherer) gatherWord(bits signal) rtl.Word {
	if len(bits) == 1 {
		return rtl.NewBit(g.gatherBit(bits[0]))
	}
	key := make([]byte, 0, 4*len(bits))
	for _, bit := range bits {
		key = binary.AppendUvarint(key, uint64(g.locations[bit].word))
		key = binary.AppendUvarint(key, uint64(g.locations[bit].offset))
	}
	word, isCached := g.wordCache[string(key)]
	if isCached {
		return word
	}
	runs := g.gatherRuns(bits)
	if len(runs) == 1 {
		word = runs[0]
	} else {
		word = g.Concatenate(runs...)
	}
	g.wordCache[string(key)] = word
	return word
}

// gatherRuns returns words whose concatenation is bits.
func (g *gatherer) gatherRuns(bits signal) (runs []rtl.Word) {
	for len(bits) > 0 {
		run := g.gatherFirstRun(bits)
		runs = append(runs, run)
		bits = bits[run.Width():]
	}
	return runs
}

// gatherFirstRun returns the longest start of bits that is constant, a slice of one word, or one repeated bit.
func (g *gatherer) gatherFirstRun(bits signal) rtl.Word {
	first := g.locations[bits[0]]
	if first.word == constantWord {
		return g.gatherConstantRun(bits[:min(len(bits), machineWordBits)])
	}
	if length := g.measureRun(bits, 1); length > 1 {
		return g.Slice(g.words[first.word], int(first.offset), length)
	}
	return g.Replicate(g.gatherBit(bits[0]), g.measureRun(bits, 0))
}

// measureRun counts the leading bits that are in the same word, each at stride bits from the one before.
func (g *gatherer) measureRun(bits signal, stride int32) int {
	expected := g.locations[bits[0]]
	for length, bit := range bits {
		if g.locations[bit] != expected {
			return length
		}
		expected.offset += stride
	}
	return len(bits)
}

func (g *gatherer) gatherConstantRun(bits signal) rtl.Word {
	if end := slices.IndexFunc(bits, func(bit net) bool { return g.locations[bit].word != constantWord }); end >= 0 {
		bits = bits[:end]
	}
	var value uint64
	for index, bit := range bits {
		value |= uint64(g.locations[bit].offset) << index
	}
	return g.ConstantWord(new(big.Int).SetUint64(value), len(bits))
}
