package speculation

import (
	"encoding/binary"
	"math/bits"

	"gatecraft/logic/kernel"
)

// A change is a little-endian header of two bytes, and then the bytes of the difference of one word, without its zero
// bytes at either end. From the lowest bit, the header holds the number of those bytes less 1, the number of zero
// bytes below them, a bit that ends the tick, and the distance from the word of the previous change, or from word 0.
// A change of all eight bytes has no zero bytes below it: that field counts the whole words that follow it instead.
const (
	wholeWord  = 7
	zerosShift = 3
	endsTick   = 1 << 6
	gapShift   = 7
	maxGap     = 1<<(16-gapShift) - 1
	// minChangeBytes and maxChangeBytes bound the size of a change to one word.
	minChangeBytes, maxChangeBytes = 3, 10
)

// changePadding follows the changes, so that each can be read as a whole word.
var changePadding [maxChangeBytes - minChangeBytes]byte

// changeEncoder encodes the differences between the levels of consecutive ticks.
type changeEncoder struct {
	levels  []uint64
	changes []byte
}

// setLevels makes words the state that the next tick is compared with.
func (e *changeEncoder) setLevels(words []kernel.Word) {
	e.levels = e.levels[:0]
	for w := range words {
		e.levels = append(e.levels, words[w].On)
	}
}

// appendTick encodes the tick that has led to words.
func (e *changeEncoder) appendTick(words []kernel.Word) {
	data := e.changes
	header := -1
	previousWord := 0
	for w, oldLevels := range e.levels[:len(words)] {
		diff := words[w].On ^ oldLevels
		if diff == 0 {
			continue
		}
		e.levels[w] = words[w].On
		isAdjacent := w-previousWord <= 1
		for ; w-previousWord > maxGap; previousWord += maxGap {
			data = append(binary.LittleEndian.AppendUint16(data, maxGap<<gapShift), 0)
		}
		zeros := bits.TrailingZeros64(diff) >> 3
		diff >>= 8 * zeros
		size := (bits.Len64(diff) + 7) >> 3
		if size >= wholeWord-1 {
			diff <<= 8 * zeros
			size = 8
			zeros = 0
			if header >= 0 && isAdjacent && data[header]&7 == wholeWord && data[header]>>zerosShift&7 < 7 {
				data[header] += 1 << zerosShift
				data = binary.LittleEndian.AppendUint64(data, diff)
				previousWord = w
				continue
			}
		}
		header = len(data)
		data = binary.LittleEndian.AppendUint16(data, uint16((size-1)|zeros<<zerosShift|(w-previousWord)<<gapShift))
		data = binary.LittleEndian.AppendUint64(data, diff)[:header+2+size]
		previousWord = w
	}
	if header < 0 {
		header = len(data)
		data = append(data, 0, 0, 0)
	}
	data[header] |= endsTick
	e.changes = data
}

// skipChanges returns the offset in changes that lies tickCount ticks after offset.
func skipChanges(changes []byte, offset, tickCount int) int {
	for tickCount > 0 && offset+maxChangeBytes <= len(changes) {
		header := int(binary.LittleEndian.Uint16(changes[offset:]))
		offset += minChangeBytes + header&7
		tickCount -= header / endsTick & 1
		if header&7 == wholeWord {
			offset += 8 * (header >> zerosShift & 7)
		}
	}
	return offset
}

// applyChanges applies tickCount ticks of changes, from offset on, by [kernel.Word.Toggle], and returns the offset
// after them. changes may be untrusted: it stops at a change that does not fit words.
func applyChanges(changes []byte, offset, tickCount int, words []kernel.Word, changed []uint64) int {
	changed = changed[:len(words)]
	w := 0
	for tickCount > 0 && offset+maxChangeBytes <= len(changes) {
		change := changes[offset:][:maxChangeBytes]
		header := int(binary.LittleEndian.Uint16(change))
		diff := binary.LittleEndian.Uint64(change[2:])
		ended := header / endsTick & 1
		w += header >> gapShift
		if header&7 != wholeWord {
			diff = diff & (1<<(8*(header&7)+8) - 1) << (header & (7 << zerosShift))
		} else if more := header >> zerosShift & 7; w+more < len(words) && offset+8*more+maxChangeBytes <= len(changes) {
			for range more {
				words[w].Toggle(&changed[w], diff)
				w++
				offset += 8
				diff = binary.LittleEndian.Uint64(changes[offset+2:])
			}
		}
		if w >= len(words) {
			break
		}
		words[w].Toggle(&changed[w], diff)
		offset += minChangeBytes + header&7
		tickCount -= ended
		w &= ended - 1
	}
	return offset
}
