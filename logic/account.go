package logic

import (
	"slices"

	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// account groups the constructs of one builder. Under overload the accounts share the budget
// fairly, so the ten thousand oscillators of one player slow nobody else.
type account struct {
	id world.PlayerID
	// awake lists the constructs that are awake: the small ones of each cost class, and then the event-driven ones.
	// A sleeping construct costs nothing.
	awake [eventDrivenList + 1]awakeList
	// chipCount counts the chips of all its constructs.
	chipCount int
	// isActive is set while the account is in accountTable.active.
	isActive bool
}

// eventDrivenList is the index in account.awake of the event-driven constructs.
const eventDrivenList = kernel.SmallClassCount

// awakeList is some constructs of one account. Its other fields are used only for small constructs, which the scheduler
// treats alike instead of measuring each.
type awakeList struct {
	ids []kernel.ConstructID
	// roundRobinIndex is the index in ids of the next construct to get a tick that not all can have.
	roundRobinIndex int
	// isSlowed is set while the constructs get fewer ticks than they need.
	isSlowed bool
}

func (a *account) hasAwakeConstructs() bool {
	for i := range a.awake {
		if len(a.awake[i].ids) > 0 {
			return true
		}
	}
	return false
}

type accountTable struct {
	byID map[world.PlayerID]*account
	// active holds every account with a construct that is awake, and possibly others until removeIdle.
	active []*account
}

func (t *accountTable) getOrCreate(id world.PlayerID) *account {
	a := t.byID[id]
	if a == nil {
		a = &account{id: id}
		t.byID[id] = a
	}
	return a
}

func (t *accountTable) markActive(a *account) {
	if !a.isActive {
		a.isActive = true
		t.active = append(t.active, a)
	}
}

// removeIdle removes the accounts that have nothing to run from t.active.
func (t *accountTable) removeIdle() {
	t.active = slices.DeleteFunc(t.active, func(a *account) bool {
		a.isActive = a.hasAwakeConstructs()
		return !a.isActive
	})
}
