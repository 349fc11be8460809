package engine

import (
	"gatecraft/engine/quota"
	"gatecraft/world"
)

// deferredInputs is the flips and speed changes of an accepted batch whose parts were locked before it was wholly
// applied. Later commands for those parts wait, so there is at most one such batch.
type deferredInputs struct {
	flips        []world.Flip
	speedChanges []world.SpeedChange
	source       editSource
}

// applyFlips sets inputs, and charges source for the propagation. No logic tick separates the flips of one batch, so
// only the last flip of each input has any effect, and the others are skipped.
func (s *simulator) applyFlips(flips []world.Flip, source editSource) {
	lastIndexes := map[world.Pos]int{}
	for index, flip := range flips {
		lastIndexes[flip.Pos] = index
	}
	for index, flip := range flips {
		if lastIndexes[flip.Pos] != index {
			continue
		}
		if s.hasPendingFlipFlop || s.hasPendingEdits(flip.Pos.Chunk()) {
			s.flushEdits()
		}
		if s.isPartLocked(flip.Pos) {
			s.deferred.flips = append(s.deferred.flips, flip)
			s.deferred.source = source
		} else {
			source.workLimit.ChargeFlips(s.Flip(flip), s.step.tick)
		}
	}
}

// applySpeedChanges sets the speeds of constructs, and charges source for recompiling and single-stepping them.
func (s *simulator) applySpeedChanges(changes []world.SpeedChange, source editSource) {
	if len(changes) == 0 || s.config.NoLogic {
		return
	}
	s.flushEdits()
	var unlocked []world.SpeedChange
	for _, change := range changes {
		if s.mayDefer && s.isPartLocked(change.Pos) {
			s.deferred.speedChanges = append(s.deferred.speedChanges, change)
			s.deferred.source = source
		} else {
			unlocked = append(unlocked, change)
		}
	}
	recompiledCount, stepWork := s.SetSpeed(unlocked)
	source.workLimit.ChargeEdit(int64(recompiledCount)*quota.WorkPerDevice+stepWork, s.step.tick)
}

// applyDeferredInputs applies s.deferred once the locks have been released. No logic tick may come in between.
func (s *simulator) applyDeferredInputs() {
	deferred := s.deferred
	if s.recompiler.HasLocks() || deferred.source.workLimit == nil {
		return
	}
	s.deferred = deferredInputs{}
	s.applyFlips(deferred.flips, deferred.source)
	s.applySpeedChanges(s.recompiler.SelectRecompiled(deferred.speedChanges), deferred.source)
}
