package hexfile

import (
	"fmt"
	"iter"
	"strings"

	"gatecraft/world"
)

// WordsPerLine is the most words on a line of [FormatLines].
const WordsPerLine = 8

// FormatLines yields the contents of memory as lines of a hex file, without line breaks. Each line starts with its
// address, and lines of zeros are left out.
func FormatLines(memory *world.Memory) iter.Seq[string] {
	return func(yield func(string) bool) {
		wordCount := memory.CountWords()
		lineEnd := 0
		for address := range memory.NonzeroWords {
			if address < lineEnd {
				continue
			}
			lineStart := address - address%WordsPerLine
			lineEnd = min(lineStart+WordsPerLine, wordCount)
			words := FormatWords(memory, lineStart, lineEnd, " ")
			if !yield(fmt.Sprintf("@%0*x %s", (memory.AddressBits+3)/4, lineStart, words)) {
				return
			}
		}
	}
}

// FormatWords returns the words of memory from address start up to end, with separator between them.
func FormatWords(memory *world.Memory, start, end int, separator string) string {
	texts := make([]string, end-start)
	for i := range texts {
		texts[i] = fmt.Sprintf("%0*x", (memory.DataBits+3)/4, memory.Word(start+i))
	}
	return strings.Join(texts, separator)
}

// FormatCompact returns the contents of memory on one line without padding, with an address after each long gap.
// isComplete is false, and text is empty, if that takes more than maxBytes.
func FormatCompact(memory *world.Memory, separator string, maxBytes int) (text string, isComplete bool) {
	var data []byte
	nextAddress := 0
	for address, word := range memory.NonzeroWords {
		if gap := address - nextAddress; gap > WordsPerLine {
			data = fmt.Appendf(data, "@%x%s", address, separator)
		} else {
			data = append(data, strings.Repeat("0"+separator, gap)...)
		}
		data = fmt.Appendf(data, "%x%s", word, separator)
		nextAddress = address + 1
		if len(data) > maxBytes {
			return "", false
		}
	}
	return strings.TrimSuffix(string(data), separator), true
}
