package chip

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/bitparallel"
)

// packSize is the number of copies in each pack but the last.
const packSize = bitparallel.MaxCopyCount

// packSet moves the busy ranges of a [Copies] from its machine to package bitparallel, and the others back.
//
// A pack moves once the other back end would have saved as much work as moving takes. So no pattern of activity makes
// it much slower than the better of the two, and the choice depends on no clock.
type packSet struct {
	owner *Copies
	code  *parallelCode
	packs []pack
	// parallelCount counts the packs that are not in the machine.
	parallelCount int
	// listedPacks and machineIndexes are scratch space for one tick.
	listedPacks    []*pack
	machineIndexes []int32
}

// pack is the copies from index start up to end.
type pack struct {
	start, end int
	// parallel holds the state of the copies. It is nil while the machine does.
	parallel *bitparallel.Copies
	// lostWork is the work that the other back end would have saved in the latest ticks.
	lostWork int64
	// failureCount counts the steps that did not settle in parallel. Each doubles the wait before the next move there.
	failureCount int
	// listedCount is the number of copies that the present tick lists.
	listedCount int
	// hasStepped is set if the saved states of the copies may be outdated.
	hasStepped bool
}

// newPackSet returns nil if the copies of owner can only run in its machine.
func newPackSet(owner *Copies) *packSet {
	count := len(owner.chips)
	if count < bitparallel.MinCopyCount || owner.program.timed != nil {
		return nil
	}
	s := &packSet{owner: owner, code: owner.program.code.parallel}
	for start := 0; start < count; start += packSize {
		s.packs = append(s.packs, pack{start: start, end: min(start+packSize, count)})
	}
	return s
}

// isParallel reports whether the state of the copy at index is outside the machine. s may be nil.
func (s *packSet) isParallel(index int) bool {
	return s != nil && s.packs[index/packSize].parallel != nil
}

// saveCopy returns the snapshot that the machine would have for the copy at index, which is not in the machine.
func (s *packSet) saveCopy(index int) rtl.Snapshot {
	return s.code.convertToMachine(s.packs[index/packSize].parallel.Save(index % packSize))
}

// discardOutdatedStates discards the saved states in the pack of the copy at index, if it has stepped in parallel.
func (s *packSet) discardOutdatedStates(index int) {
	p := &s.packs[index/packSize]
	for member := p.start; p.hasStepped && member < p.end; member++ {
		s.owner.chips[member].isSaved = false
	}
	p.hasStepped = false
}

// tick is [Copies.Tick] for the parallel packs. It also returns those of indexes that are left to the machine.
func (s *packSet) tick(indexes []int32) (machineIndexes []int32, work int64, hasChanged bool) {
	if s.parallelCount == 0 && (len(indexes) < bitparallel.MinCopyCount || !s.owner.chips[0].hasTicked) {
		return indexes, 0, false
	}
	program := s.code.requestProgram()
	if program == nil {
		return indexes, 0, false
	}
	// At most one pack moves in a tick, so that a large bank causes no long one.
	var moveWork int64
	machineCount := 0
	for _, p := range s.listPacks(indexes) {
		p.addLostWork(program)
		if moveWork == 0 {
			moveWork = s.moveIfWorthwhile(p, program)
		}
		if p.parallel != nil {
			packWork, hasPackChanged := s.stepPack(p, program)
			work += packWork
			hasChanged = hasChanged || hasPackChanged
		}
		if p.parallel == nil {
			machineCount += p.listedCount
		}
		p.listedCount = 0
	}
	return s.selectMachineIndexes(indexes, machineCount), work + moveWork, hasChanged
}

// listPacks returns the packs that hold the copies at indexes, and sets their listedCount.
func (s *packSet) listPacks(indexes []int32) []*pack {
	s.listedPacks = s.listedPacks[:0]
	if len(indexes) == len(s.owner.chips) {
		for index := range s.packs {
			p := &s.packs[index]
			p.listedCount = p.end - p.start
			s.listedPacks = append(s.listedPacks, p)
		}
		return s.listedPacks
	}
	for _, index := range indexes {
		p := &s.packs[index/packSize]
		if p.listedCount == 0 {
			s.listedPacks = append(s.listedPacks, p)
		}
		p.listedCount++
	}
	return s.listedPacks
}

// selectMachineIndexes returns the machineCount elements of indexes whose copies are in the machine.
func (s *packSet) selectMachineIndexes(indexes []int32, machineCount int) []int32 {
	if machineCount == 0 || machineCount == len(indexes) {
		return indexes[:machineCount]
	}
	s.machineIndexes = append(s.machineIndexes[:0], indexes...)
	return slices.DeleteFunc(s.machineIndexes, func(index int32) bool { return s.isParallel(int(index)) })
}

func (p *pack) addLostWork(program *bitparallel.Program) {
	lostWork := program.EstimateSavedWork(p.listedCount)
	if p.parallel != nil {
		lostWork = -lostWork
	}
	p.lostWork = max(p.lostWork+lostWork, 0)
}

func (p *pack) estimateMoveWork(program *bitparallel.Program) int64 {
	return int64(p.end-p.start) * program.EstimateSnapshotWork()
}

// moveIfWorthwhile moves p to the other back end if that has become worth it, and returns the work of doing so.
func (s *packSet) moveIfWorthwhile(p *pack, program *bitparallel.Program) (work int64) {
	work = p.estimateMoveWork(program)
	switch {
	case p.parallel != nil && p.lostWork >= work:
		s.moveToMachine(p)
	case p.parallel == nil && p.lostWork>>p.failureCount >= work:
		s.moveToParallel(p, program)
	default:
		return 0
	}
	return work
}

// moveToParallel takes the copies of p from the machine, unless one of them is oscillating.
func (s *packSet) moveToParallel(p *pack, program *bitparallel.Program) {
	c := s.owner
	p.lostWork = 0
	var snapshots []rtl.Snapshot
	for index := p.start; index < p.end; index++ {
		if c.getOutputs(index).Has(len(c.program.def.Outputs)) {
			p.failureCount++
			return
		}
		snapshots = append(snapshots, s.code.convertFromMachine(c.machine.Save(index)))
	}
	p.parallel = program.NewCopies(snapshots)
	s.parallelCount++
}

func (s *packSet) moveToMachine(p *pack) {
	c := s.owner
	for index := p.start; index < p.end; index++ {
		snapshot := s.saveCopy(index)
		c.machine.Load(index, snapshot)
		copy(c.tickedInputs[index*c.inputWords:][:c.inputWords], snapshot.Inputs)
	}
	p.parallel = nil
	p.lostWork = 0
	s.parallelCount--
}

// stepPack ticks the copies of p in parallel. If one does not settle, it leaves the tick of all to the machine.
func (s *packSet) stepPack(p *pack, program *bitparallel.Program) (work int64, hasChanged bool) {
	c := s.owner
	inputs := c.inputs[p.start*c.inputWords : p.end*c.inputWords]
	outputs := c.outputs[p.start*c.outputWords : p.end*c.outputWords]
	hasChanged, hasSettled := p.parallel.Step(inputs, c.sharedInputs, outputs)
	p.hasStepped = true
	work = p.parallel.TakeWork()
	if !hasSettled {
		s.moveToMachine(p)
		p.failureCount++
		work += p.estimateMoveWork(program)
	}
	return work, hasChanged
}
