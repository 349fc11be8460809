package kernel

// Adopt copies the construct id from source to a, and returns its id in a. e is that construct if it is event-driven,
// and then runs in a from now on. For a small construct, e is nil.
func (a *Arena) Adopt(source *Arena, id ConstructID, e *EventDriven) ConstructID {
	words := source.ConstructWords(id)
	newID := a.allocateWords(len(words))
	for w := range words {
		adopted := &a.words[int(newID)+w]
		adopted.On = words[w].On
		adopted.LastClock = words[w].LastClock
		adopted.Fast = words[w].Fast
	}
	if e != nil {
		e.arena = a
		e.id = newID
	} else {
		a.ruleIndexes[newID] = a.small.copyRules(&source.small, source.ruleIndexes[id], newID-id)
	}
	return newID
}

// copyRules copies the construct whose first rule has sourceIndex in source, and returns the index of that rule in t.
// wordOffset is what its id grows by, modulo the range of an id.
func (t *smallTables) copyRules(source *smallTables, sourceIndex uint32, wordOffset ConstructID) (ruleIndex uint32) {
	first := &source.rules[sourceIndex]
	wordCount := first.countWords()
	ruleIndex = t.allocateRules(*first)
	copy(t.rules[ruleIndex+1:], source.rules[sourceIndex+1:][:wordCount-1])
	copy(t.upperTaps[ruleIndex:], source.upperTaps[sourceIndex:][:wordCount])
	copy(t.getJoinMasks(&t.rules[ruleIndex]), source.getJoinMasks(first))
	timers := t.getTimers(ruleIndex)
	copy(timers, source.getTimers(sourceIndex))
	for i := range timers {
		timers[i].Lane += uint32(wordOffset) << 6
	}
	return ruleIndex
}
