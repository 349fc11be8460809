package regroup

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

// step is a way to find new packs next to a known one. The earlier steps are more certain.
type step int

const (
	// towardOperands packs the operands of the members.
	towardOperands step = iota
	// towardAlignedReaders packs readers whose other operands are the same gate, or are packed in the same order.
	towardAlignedReaders
	// towardSimilarReaders packs readers that have the same shape.
	towardSimilarReaders
	stepCount
)

// maxCandidateCount bounds the readers with one key that are considered, since the time for them is quadratic.
const maxCandidateCount = 8 * laneCount

// spreader grows the packs of a plan. It takes the widest first, so that those get the gates that several could use.
type spreader struct {
	*plan
	// queues is indexed by the width of a pack when it was queued.
	queues [laneCount + 1][stepCount][]*pack
	widest int
}

func (s *spreader) enqueue(queued *pack) {
	width := len(queued.members)
	if queued.role == sink {
		width = len(queued.operands[0])
	}
	s.widest = max(s.widest, width)
	for next := range stepCount {
		if !queued.isQueued[next] {
			queued.isQueued[next] = true
			s.queues[width][next] = append(s.queues[width][next], queued)
		}
	}
}

// spreadFrom takes every step from seeds, and from each pack that those steps add or extend.
func (s *spreader) spreadFrom(seeds ...*pack) {
	for _, seed := range seeds {
		s.enqueue(seed)
	}
	for s.widest >= minPackSize {
		queues := &s.queues[s.widest]
		next := step(slices.IndexFunc(queues[:], func(queue []*pack) bool { return len(queue) > 0 }))
		if next < 0 {
			s.widest--
			continue
		}
		current := queues[next][0]
		queues[next] = queues[next][1:]
		current.isQueued[next] = false
		if next == towardOperands {
			s.updateOperands(current)
			for _, vector := range current.operands {
				s.packOperands(vector)
			}
		} else {
			s.packReaders(current, next == towardAlignedReaders)
		}
	}
}

func (s *spreader) packOperands(vector []operand) {
	var candidates []member
	for _, o := range vector {
		id := o.literal.ID()
		if s.isPackable[id] && countCopies(vector, id) == 1 {
			candidates = append(candidates, member{id, o.lane})
		}
	}
	s.joinMajority(candidates)
	var similar grouping[uint32]
	for _, m := range candidates {
		if s.isFree(m.id) {
			similar.add(s.shapes[2][m.id], m)
		}
	}
	for _, group := range similar.sortBySize() {
		s.startPack(group)
		s.joinMajority(candidates)
	}
}

// readerKey is equal for readers that may do the same to their lanes.
type readerKey struct {
	shape    uint32
	operands [3]operandKey
}

// operandKey describes an operand of a reader. One that is packed has a word and a distance from the reader's lane.
type operandKey struct {
	word     *pack
	distance int32
	literal  gates.Literal
}

func (s *spreader) packReaders(current *pack, needsAlignment bool) {
	var similar grouping[readerKey]
	for _, m := range current.members {
		for _, reader := range s.GetReaders(m.id) {
			gate := &s.Gates[reader]
			isCondition := gate.Kind == gates.Mux && gate.Operands[0].ID() == m.id
			if s.isPackable[reader] && !isCondition {
				similar.add(s.describeReader(reader, m, needsAlignment), member{reader, m.lane})
			}
		}
	}
	for _, group := range similar.sortBySize() {
		if len(group) >= minPackSize && len(group) <= maxCandidateCount {
			s.joinMajority(group)
			s.startPack(group)
		}
	}
}

// describeReader returns the key of reader, which reads m. That is the first operand of an And or a Xor in it.
func (s *spreader) describeReader(reader gates.ID, m member, needsAlignment bool) (key readerKey) {
	key.shape = s.shapes[1][reader]
	operands := s.GetOperands(reader)
	if needsAlignment {
		key.shape = s.shapes[0][reader]
	}
	for slot, literal := range operands {
		id := literal.ID()
		key.operands[slot].literal = gates.False.InvertIf(literal.IsInverted())
		switch word := s.getWord(id); {
		case id == m.id:
			key.operands[slot].word = word
		case needsAlignment && word != nil:
			key.operands[slot].word = word
			key.operands[slot].distance = int32(int(s.laneOf[id]) - m.lane)
		case needsAlignment:
			key.operands[slot].literal = literal
		}
	}
	if len(operands) == 2 && operands[1].ID() == m.id {
		key.operands[0], key.operands[1] = key.operands[1], key.operands[0]
	}
	return key
}

// startPack makes a pack of the first free candidate in each lane, if there are enough. candidates is sorted by lane.
func (s *spreader) startPack(candidates []member) {
	var members []member
	for _, m := range candidates {
		if !s.isFree(m.id) || s.readsAny(m.id, candidates) {
			continue
		}
		isRepeated := slices.ContainsFunc(members, func(other member) bool {
			return other.id == m.id || other.lane == m.lane
		})
		if len(members) == 0 || !isRepeated && s.areCompatible(members[0].id, m.id) {
			members = append(members, m)
		}
	}
	if len(members) >= minPackSize {
		s.enqueue(s.addPack(parallel, members))
	}
}

// readsAny reports whether one of members is an operand of the gate id, so that the two cannot be evaluated at once.
func (s *spreader) readsAny(id gates.ID, members []member) bool {
	return slices.ContainsFunc(s.GetOperands(id), func(literal gates.Literal) bool {
		return s.isFree(literal.ID()) && slices.ContainsFunc(members, func(m member) bool { return m.id == literal.ID() })
	})
}

// joinMajority adds the free candidates to the pack that most of candidates are in, at one distance from their lanes.
// It also adds each other pack that consists mostly of candidates.
func (s *spreader) joinMajority(candidates []member) {
	describe := func(m member) operandKey {
		return operandKey{word: s.getWord(m.id), distance: int32(int(s.laneOf[m.id]) - m.lane)}
	}
	// This is the majority vote of Boyer and Moore.
	var leader operandKey
	lead := 0
	for _, m := range candidates {
		switch key := describe(m); {
		case key.word == nil:
		case lead == 0:
			leader = key
			lead = 1
		case key == leader:
			lead++
		default:
			lead--
		}
	}
	count := func(key operandKey) (count int) {
		for _, m := range candidates {
			if describe(m) == key {
				count++
			}
		}
		return count
	}
	if leader.word == nil || 3*count(leader) <= len(candidates) {
		return
	}
	var rejected *pack
	for _, m := range candidates {
		key := describe(m)
		switch {
		case key.word == leader.word, key.word != nil && key.word == rejected:
		case key.word == nil && s.extendPack(leader.word, member{m.id, m.lane + int(leader.distance)}):
			s.enqueue(leader.word)
		case key.word != nil && 2*count(key) > len(key.word.members) &&
			s.mergePacks(leader.word, key.word, int(leader.distance-key.distance)):
			s.enqueue(leader.word)
		default:
			rejected = key.word
		}
	}
}
