package kernel

// minBulkWords is the number of output words from which a bank whose copies are all dirty stores them in one loop.
const minBulkWords = 16

// evaluateChips runs one tick of the dirty chips, and lists in e.changes the outputs that are about to change.
// A word of outputs changes at once if nothing reads the lanes that change in it.
func (e *EventDriven) evaluateChips(words []Word) (work int64) {
	for _, b := range e.chips.dirtyBanks {
		indexes := b.getDirtyIndexes()
		bankWork, hasChanged := b.copies.Tick(indexes)
		work += bankWork
		switch {
		case !hasChanged:
		case b.areAllDirty && len(b.outputs) >= minBulkWords:
			e.storeAllOutputs(words, b)
			work += int64(len(b.outputs))
		default:
			for _, index := range indexes {
				for offset := int(index) * b.stride; offset < int(index+1)*b.stride; offset++ {
					e.storeOutputWord(words, uint32(b.firstWord+offset), b.outputs[offset])
				}
			}
		}
		b.clearDirty()
	}
	e.chips.dirtyBanks = e.chips.dirtyBanks[:0]
	return work
}

func (e *EventDriven) storeOutputWord(words []Word, w uint32, levels uint64) {
	if diff := levels ^ words[w].On; diff&e.chips.readLanes[w] != 0 {
		e.changes = append(e.changes, change{w, diff})
	} else if diff != 0 {
		e.marks.toggleLanes(&words[w], w, diff)
	}
}

// storeAllOutputs is [EventDriven.storeOutputWord] for every word of b.
func (e *EventDriven) storeAllOutputs(words []Word, b *bank) {
	e.marks.includeAllWords()
	outputs := b.outputs
	words = words[b.firstWord:][:len(outputs)]
	readLanes := e.chips.readLanes[b.firstWord:][:len(outputs)]
	changed := e.marks.changed[b.firstWord:][:len(outputs)]
	for offset, levels := range outputs {
		if diff := levels ^ words[offset].On; diff&readLanes[offset] == 0 {
			words[offset].Toggle(&changed[offset], diff)
		} else {
			e.changes = append(e.changes, change{uint32(b.firstWord + offset), diff})
		}
	}
}
