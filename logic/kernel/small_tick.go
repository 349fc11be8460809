package kernel

// wordLevels holds the levels of all words of a small construct.
type wordLevels [maxSmallWords]uint64

// RunSmall runs the small construct id for at most tickCount ticks. It returns the number of ticks that changed
// something or counted down a timer. stopTimers keeps its clocks and buttons from counting down.
func (a *Arena) RunSmall(id ConstructID, tickCount int, stopTimers bool) (activeTicks int) {
	ruleIndex := a.ruleIndexes[id]
	r := &a.small.rules[ruleIndex]
	if int(r.firstJoin)+int(r.joinCount) > 64 {
		return a.runSeveralWords(id, tickCount, stopTimers)
	}
	word := &a.words[id]
	var clocks, changed, fast uint64
	if !stopTimers {
		clocks = r.clocks
	}
	on := word.On
	lastClock := word.LastClock
	for ; activeTicks < tickCount; activeTicks++ {
		inputA, inputB := gather(on, &r.taps)
		if r.gateCount > tapLanes {
			upperA, upperB := gather(on, &a.small.upperTaps[ruleIndex])
			inputA |= upperA << tapLanes
			inputB |= upperB << tapLanes
		}
		next, nextClock := r.evaluate(inputA, inputB, on, lastClock)
		next ^= clocks
		var counting uint64
		if r.timerCount != 0 && !stopTimers {
			timers := a.small.getTimers(ruleIndex)
			for i := range timers {
				isCounting, expiredLane := timers[i].countDown(on)
				counting |= isCounting
				next ^= expiredLane
			}
		}
		if r.joinCount != 0 {
			next = a.small.evaluateJoinsOfOneWord(r, next)
		}
		diff := next ^ on
		if diff|counting|(nextClock^lastClock) == 0 {
			break
		}
		fast |= changed & diff
		changed |= diff
		on, lastClock = next, nextClock
	}
	word.On = on
	word.LastClock = lastClock
	word.Fast = fast
	return activeTicks
}

// TickSmall runs one tick of each of the small constructs ids, and appends to idle those in which it changed nothing
// and counted down no timer. It is the inner loop of a server, so it handles the simplest constructs without a call.
func (a *Arena) TickSmall(ids, idle []ConstructID) []ConstructID {
	for _, id := range ids {
		r := &a.small.rules[a.ruleIndexes[id]]
		if r.joinCount|r.timerCount != 0 || r.gateCount > tapLanes || r.firstJoin > 64 {
			if a.RunSmall(id, 1, false) == 0 {
				idle = append(idle, id)
			}
			continue
		}
		word := &a.words[id]
		inputA, inputB := gather(word.On, &r.taps)
		next, nextClock := r.evaluate(inputA, inputB, word.On, word.LastClock)
		next ^= r.clocks
		if next == word.On && nextClock == word.LastClock {
			idle = append(idle, id)
		}
		word.On = next
		word.LastClock = nextClock
		word.Fast = 0
	}
	return idle
}

// runSeveralWords is [Arena.RunSmall] for a construct of more than one word.
func (a *Arena) runSeveralWords(id ConstructID, tickCount int, stopTimers bool) (activeTicks int) {
	ruleIndex := a.ruleIndexes[id]
	first := &a.small.rules[ruleIndex]
	rules := a.small.rules[ruleIndex:][:first.countWords()]
	upperTaps := a.small.upperTaps[ruleIndex:][:len(rules)]
	words := a.words[id:][:len(rules)]
	clockMask := toBit(stopTimers) - 1
	var on, next, changed wordLevels
	for w := range words {
		on[w] = words[w].On
		words[w].Fast = 0
	}
	for ; activeTicks < tickCount; activeTicks++ {
		var activity uint64
		for w := range rules {
			r, word := &rules[w], &words[w]
			var inputA, inputB uint64
			if r.gateCount > 0 {
				inputA, inputB = gatherWide(&on, &r.taps, &upperTaps[w])
			}
			levels, clock := r.evaluate(inputA, inputB, word.On, word.LastClock)
			next[w] = levels ^ r.clocks&clockMask
			activity |= clock ^ word.LastClock
			word.LastClock = clock
		}
		if first.timerCount != 0 && !stopTimers {
			timers := a.small.getTimers(ruleIndex)
			for i := range timers {
				w := (timers[i].Lane>>6 - uint32(id)) % maxSmallWords
				isCounting, expiredLane := timers[i].countDown(on[w])
				activity |= isCounting
				next[w] ^= expiredLane
			}
		}
		if first.joinCount != 0 {
			a.small.evaluateJoins(first, &next)
		}
		for w := range words {
			diff := next[w] ^ on[w]
			activity |= diff
			on[w] = next[w]
			words[w].Toggle(&changed[w], diff)
		}
		if activity == 0 {
			break
		}
	}
	return activeTicks
}

// SetSmallInputs gives the switches, buttons or number bits in lanes of the word wordIndex, which belongs to a small
// construct, the given levels, and restarts the countdown of those buttons. Call [Arena.PropagateSmallJoins] after the
// last SetSmallInputs.
func (a *Arena) SetSmallInputs(wordIndex uint32, lanes, levels uint64, hasButtons bool) {
	word := &a.words[wordIndex]
	word.On ^= (word.On ^ levels) & lanes
	if hasButtons {
		a.small.getTimers(a.ruleIndexes[word.Owner]).restartLanes(wordIndex, lanes)
	}
}

// PropagateSmallJoins gives every join of the small construct id the level of its sources.
func (a *Arena) PropagateSmallJoins(id ConstructID) {
	first := &a.small.rules[a.ruleIndexes[id]]
	if first.joinCount == 0 {
		return
	}
	if int(first.firstJoin)+int(first.joinCount) <= 64 {
		word := &a.words[id]
		word.On = a.small.evaluateJoinsOfOneWord(first, word.On)
		return
	}
	words := a.words[id:][:first.countWords()]
	var on wordLevels
	for w := range words {
		on[w] = words[w].On
	}
	a.small.evaluateJoins(first, &on)
	for w := range words {
		words[w].On = on[w]
	}
}

// evaluateJoinsOfOneWord returns on with its join lanes computed from its driver lanes.
func (t *smallTables) evaluateJoinsOfOneWord(r *smallRule, on uint64) uint64 {
	joined := testMasks(on, t.joinMasks[r.joinMaskIndex:][:roundUpMaskCount(int(r.joinCount))])
	shift := r.firstJoin & 63
	return on&(1<<shift-1) | joined<<shift
}

// evaluateJoins computes the join lanes of on from its driver lanes.
func (t *smallTables) evaluateJoins(first *smallRule, on *wordLevels) {
	masks := t.getJoinMasks(first)[:int(first.joinCount)*maxSmallWords]
	on0, on1, on2, on3 := on[0], on[1], on[2], on[3]
	for lane := int(first.firstJoin); len(masks) > 0; lane += 64 - lane&63 {
		count := min(64-lane&63, len(masks)/maxSmallWords)
		var joined uint64
		for join := count - 1; join >= 0; join-- {
			m := (*wordLevels)(masks[join*maxSmallWords:])
			joined = 2*joined + toBit(on0&m[0]|on1&m[1]|on2&m[2]|on3&m[3] != 0)
		}
		on[lane>>6] = on[lane>>6]&(1<<(lane&63)-1) | joined<<(lane&63)
		masks = masks[count*maxSmallWords:]
	}
}
