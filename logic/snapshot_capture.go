package logic

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// takeSnapshot returns the present state of sim. It saves the states of at most chipLimit chips itself. If there are
// more, it locks the constructs of the accounts that have the most, and returns the task that saves those. It does the
// same with constructs whose written memory pages take longer to save than chipLimit chips.
func takeSnapshot(sim *Sim, chipLimit int) (*Snapshot, *Task) {
	constructs := sim.constructs
	isLockedAccount, lockedChipCount := selectLockedAccounts(constructs, chipLimit)
	maxLockedCount := min(lockedChipCount, constructs.counts.Constructs)
	state := newFrozenState(constructs, maxLockedCount)
	snapshot := &Snapshot{state: state, regions: sim.wiring.FreezeRegions(), finish: sync.OnceFunc(state.finishState)}
	for _, deferred := range state.deferred {
		if !constructs.byID[deferred.ID].isStateful {
			state.addConstruct(constructs, deferred.ID, nil)
		}
	}

	lockedIDs := make([]kernel.ConstructID, 0, maxLockedCount)
	var awakeIDs []kernel.ConstructID
	pageBudget := pageSaveBudget{remainingChips: chipLimit}
	for index := range constructs.byID {
		id := kernel.ConstructID(index)
		c := &constructs.byID[id]
		if c.chipCount > 0 && (isLockedAccount[c.account.id] || !pageBudget.tryReserve(c)) {
			if c.isAwake() {
				awakeIDs = append(awakeIDs, id)
			}
			lockedIDs = append(lockedIDs, id)
			constructs.lockConstruct(id)
		}
		if c.isStateful {
			state.addConstruct(constructs, id, sim.wiring.Modules(id))
		}
	}
	state.copyUnlockedWords(constructs)
	if len(lockedIDs) == 0 {
		return snapshot, nil
	}
	sim.wiring.SetLocked(lockedIDs, true)
	return snapshot, newTask(snapshot.finish, func() { unlockConstructs(sim, lockedIDs, awakeIDs) })
}

// selectLockedAccounts returns the accounts with the most chips, so that the others have at most chipLimit together.
// It also returns the number of their chips.
func selectLockedAccounts(constructs *constructTable, chipLimit int) (isLocked map[world.PlayerID]bool, chipCount int) {
	isLocked = map[world.PlayerID]bool{}
	accounts := slices.SortedFunc(maps.Values(constructs.accounts.byID), func(a, b *account) int {
		return cmp.Or(a.chipCount-b.chipCount, cmp.Compare(a.id, b.id))
	})
	for _, a := range accounts {
		chipLimit -= a.chipCount
		if chipLimit < 0 {
			isLocked[a.id] = true
			chipCount += a.chipCount
		}
	}
	return isLocked, chipCount
}

// unlockConstructs releases the locks of lockedIDs, and wakes awakeIDs, which were awake before.
func unlockConstructs(sim *Sim, lockedIDs, awakeIDs []kernel.ConstructID) {
	sim.wiring.SetLocked(lockedIDs, false)
	for _, id := range lockedIDs {
		sim.constructs.byID[id].isLocked = false
	}
	for _, id := range awakeIDs {
		sim.constructs.wakeConstruct(id)
	}
}
