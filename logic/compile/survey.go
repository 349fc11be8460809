package compile

import (
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// The costs of a [Survey], in the unit of [Wiring.CompileCost].
const (
	// costPerChunk and signalsPerCost describe replacing the layout of a chunk.
	costPerChunk   = 32
	signalsPerCost = 8
	// costPerLockedChunk is that of making a second layout, without the cells of the job.
	costPerLockedChunk = 32
	// portsPerCost is the number of ports of a net that take as long to trace as one device takes to compile.
	portsPerCost = 2
)

// maxSurveyedCells is the largest number of edited cells that a [Survey] examines one by one, in all chunks together.
const maxSurveyedCells = 1 << 14

// Survey is what some edits touch. It is valid until the [Wiring] changes.
type Survey struct {
	// Constructs includes every construct that the edits may change.
	Constructs []kernel.ConstructID
	// Cost is the time that compiling the edits takes, in the unit of [Wiring.CompileCost]. It is a lower bound if
	// IsLarge is set.
	Cost int
	// IsLarge is set if Cost exceeds the limit of [Wiring.SurveyEdits].
	IsLarge bool
	// TouchesLocked is set if the edits must wait for the present [Job]. It is exact only if IsLarge is not set.
	TouchesLocked bool
}

// surveyor computes one [Survey].
type surveyor struct {
	wiring *Wiring
	survey Survey
	// remainingCost is negative once the edits are known to be large.
	remainingCost int
	// traced holds the segments whose nets have been counted.
	traced map[segmentRef]bool
}

// SurveyEdits returns what edits touch, without applying them. It takes time in proportion to the edited chunks and
// to costLimit, but not to the size of the constructs and nets that they touch.
func (w *Wiring) SurveyEdits(edits []Edit, costLimit int) Survey {
	s := surveyor{wiring: w, remainingCost: costLimit}
	regions := s.selectRegions(edits)
	for index, r := range regions {
		if r != nil {
			s.surveyEdit(r, &edits[index])
		}
	}
	for _, r := range regions {
		if r != nil {
			r.isSurveyed = false
		}
	}
	for _, id := range s.survey.Constructs {
		w.constructs[id].isSurveyed = false
	}
	s.survey.Cost = costLimit - s.remainingCost
	s.survey.IsLarge = s.remainingCost < 0
	return s.survey
}

// selectRegions returns the region of each of edits, or nil for a chunk that neither has nor had a part. It sets
// isSurveyed in those that are not to be examined cell by cell.
func (s *surveyor) selectRegions(edits []Edit) []*Region {
	regions := make([]*Region, len(edits))
	cellCount := 0
	for index := range edits {
		edit := &edits[index]
		r := s.wiring.Region(edit.Pos)
		if r == nil && edit.Layout == nil {
			continue
		}
		if r == nil {
			r = &Region{}
			for _, face := range world.Dirs {
				r.neighbors[face] = s.wiring.Region(edit.Pos.Step(face))
			}
		}
		regions[index] = r
		if isWholeChunkEdit(edit) {
			r.isSurveyed = true
		} else {
			cellCount += edit.Cells.Len()
			r.isSurveyed = cellCount > maxSurveyedCells
		}
	}
	return regions
}

func (s *surveyor) surveyEdit(r *Region, edit *Edit) {
	if r.lockingEdit != nil {
		s.remainingCost -= costPerLockedChunk
		s.survey.TouchesLocked = s.survey.TouchesLocked || r.isSurveyed || r.isAnyCellLocked(edit.Cells)
	}
	s.countPlacedDevices(edit)
	if !r.isSurveyed {
		visitEditedCells(r, edit, s.surveyFace)
		return
	}
	var previous kernel.ConstructID
	for _, slot := range r.slots {
		if slot.Owner != previous {
			previous = slot.Owner
			s.addConstruct(slot.Owner)
		}
	}
	for segment := range r.nets {
		// A segment without ports can only belong to the construct of a device in r.
		if len(r.layout.SegmentPorts(segment)) > 0 {
			s.surveySegment(segmentRef{r, segment})
		}
	}
	for _, face := range world.Dirs {
		if neighbor := r.neighbors[face]; neighbor != nil && !neighbor.isSurveyed {
			visitBorder(r, edit, face, s.surveyFace)
		}
	}
}

// countPlacedDevices counts the cost of the new layout and the new devices of edit.
func (s *surveyor) countPlacedDevices(edit *Edit) {
	s.remainingCost -= costPerChunk + edit.Layout.PlainSignalCount()/signalsPerCost
	for _, device := range edit.Layout.Devices() {
		if s.remainingCost < 0 {
			return
		}
		if edit.Cells != nil && !edit.Cells.Has(device.Cell) {
			continue
		}
		s.remainingCost--
		if !device.Kind.Role().IsModule() {
			continue
		}
		s.remainingCost -= costPerModule
		if block := edit.Chunk.Block(device.Cell); block.Design != nil && block.Piece == 0 {
			partCount, _ := CountParts(block.Design) // A chip of an invalid design does not run.
			s.remainingCost -= partCount / ChipGatesPerDevice
		}
	}
}

func (s *surveyor) surveyFace(r *Region, cell world.Cell, face world.Dir) {
	s.survey.TouchesLocked = s.survey.TouchesLocked || r.isCellLocked(cell)
	switch signal, ok := r.layout.Signal(cell, face); {
	case !ok:
		// A bridge lane that touches nothing has no signal, and the job may be connecting its other end.
		s.survey.TouchesLocked = s.survey.TouchesLocked || r.lockingEdit != nil && hasPart(r.chunk, cell)
	case signal < len(r.slots):
		s.addConstruct(r.slots[signal].Owner)
	default:
		s.surveySegment(segmentRef{r, signal - len(r.slots)})
	}
}

func (s *surveyor) addConstruct(id kernel.ConstructID) {
	c := &s.wiring.constructs[id]
	if id == 0 || c.isSurveyed {
		return
	}
	c.isSurveyed = true
	s.survey.Constructs = append(s.survey.Constructs, id)
	s.survey.TouchesLocked = s.survey.TouchesLocked || c.isLocked
	s.remainingCost -= s.wiring.CompileCost(id)
}

// surveySegment adds the owner of the net of start, and counts the cost of tracing that net.
func (s *surveyor) surveySegment(start segmentRef) {
	id := start.region.nets[start.segment]
	s.addConstruct(s.wiring.nets.getNet(id).owner)
	if s.remainingCost < 0 || s.traced[start] {
		return
	}
	if start.region.lockingEdit == nil && len(start.region.layout.SegmentPorts(start.segment)) == 0 {
		return
	}
	if s.traced == nil {
		s.traced = map[segmentRef]bool{}
	}
	s.traced[start] = true
	for stack := []segmentRef{start}; len(stack) > 0 && s.remainingCost >= 0; {
		current := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		ports := current.region.layout.SegmentPorts(current.segment)
		s.remainingCost -= 1 + len(ports)/portsPerCost
		// A wire that is in no construct has no lock of its own, and the job may be connecting it.
		if id == 0 && s.wiring.hasLocks && !s.survey.TouchesLocked {
			isTouching, cellCount := current.touchesLockedCell()
			s.survey.TouchesLocked = isTouching
			s.remainingCost -= cellCount / signalsPerCost
		}
		for _, port := range ports {
			if next, ok := current.region.findJoinedSegment(port); ok && !s.traced[next] {
				s.traced[next] = true
				stack = append(stack, next)
			}
		}
	}
}
