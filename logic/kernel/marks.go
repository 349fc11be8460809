package kernel

// changeMarks records which lanes of an event-driven construct have changed in the present run, from which
// [Word.Fast] follows. Clearing the marks takes time in proportion to the words that have any.
type changeMarks struct {
	// changed marks the lanes of each word that have changed.
	changed []uint64
	// wordIndexes lists the words that have a mark, unless hasAllWords is set.
	wordIndexes []uint32
	hasAllWords bool
}

// toggleLanes inverts the lanes in diff of word, which has the index w, and marks them.
func (m *changeMarks) toggleLanes(word *Word, w uint32, diff uint64) {
	if !m.hasAllWords && m.changed[w] == 0 {
		m.wordIndexes = append(m.wordIndexes, w)
	}
	word.Toggle(&m.changed[w], diff)
}

// includeAllWords lets the caller mark any word directly in m.changed, until the marks are cleared.
func (m *changeMarks) includeAllWords() { m.hasAllWords = true }

// clearMarks clears m and the [Word.Fast] of words.
func (m *changeMarks) clearMarks(words []Word) {
	if m.hasAllWords {
		changed := m.changed[:len(words)]
		for w := range words {
			changed[w] = 0
			words[w].Fast = 0
		}
	} else {
		for _, w := range m.wordIndexes {
			m.changed[w] = 0
			words[w].Fast = 0
		}
	}
	m.wordIndexes = m.wordIndexes[:0]
	m.hasAllWords = false
}
