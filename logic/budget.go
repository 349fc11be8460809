package logic

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/logic/kernel"
)

// taskWork is the size of the tasks that the cores pick up one after another, in gate evaluations.
const taskWork = 8192

// claim stands for count claimants that each need the same work.
type claim struct{ work, count float64 }

// computeFairShare returns the most work that any claimant may get if together they may get budget.
// Those that need less get all that they need. It may reorder claims.
func computeFairShare(budget float64, claims []claim) float64 {
	var totalWork, count float64
	for _, c := range claims {
		totalWork += c.work * c.count
		count += c.count
	}
	if totalWork <= budget {
		return budget
	}
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.work, b.work) })
	for _, c := range claims {
		if c.work*count > budget {
			break
		}
		budget -= c.work * c.count
		count -= c.count
	}
	return budget / max(count, 1)
}

// planTasks divides budget among the active accounts, then each share among the constructs of the account,
// and fills s.tasks. The plan does not depend on the number of workers.
func (s *scheduler) planTasks(tickCount int, budget int64) {
	s.tasks = s.tasks[:0]
	s.claims = s.claims[:0]
	s.accountWork = s.accountWork[:0]
	accounts := s.constructs.accounts.active
	var exactCount int64
	for _, a := range accounts {
		var work float64
		for class := range kernel.SmallClassCount {
			work += float64(len(a.awake[class].ids)) * float64(kernel.GetSmallTickWork(class)) * float64(tickCount)
		}
		for _, id := range a.awake[eventDrivenList].ids {
			e := s.constructs.byID[id].eventDriven
			e.estimatedWork = e.estimateWork(tickCount)
			work += float64(e.estimatedWork)
			if e.kernel.Chips().IsExact() {
				exactCount++
			}
		}
		s.accountWork = append(s.accountWork, work)
		s.claims = append(s.claims, claim{work, 1})
	}
	s.exactMargin = budget / max(exactCount, 1)
	accountShare := computeFairShare(float64(budget), s.claims)
	for i, a := range accounts {
		constructShare := accountShare
		if s.accountWork[i] > accountShare {
			constructShare = computeFairShare(accountShare, s.listClaims(a, tickCount))
		}
		s.planEventDriven(a, tickCount, int64(math.Ceil(constructShare)))
		for class := range kernel.SmallClassCount {
			s.planSmall(a, class, tickCount, constructShare)
		}
	}
}

// listClaims returns the claims of the constructs of a in a run of tickCount ticks. It reuses s.claims.
func (s *scheduler) listClaims(a *account, tickCount int) []claim {
	s.claims = s.claims[:0]
	for class := range kernel.SmallClassCount {
		if count := len(a.awake[class].ids); count > 0 {
			s.claims = append(s.claims, claim{float64(tickCount) * float64(kernel.GetSmallTickWork(class)), float64(count)})
		}
	}
	for _, id := range a.awake[eventDrivenList].ids {
		s.claims = append(s.claims, claim{float64(s.constructs.byID[id].eventDriven.estimatedWork), 1})
	}
	return s.claims
}

// planEventDriven adds the tasks for the event-driven constructs of a, each of which may do allowance work.
func (s *scheduler) planEventDriven(a *account, tickCount int, allowance int64) {
	for ids := a.awake[eventDrivenList].ids; len(ids) > 0; {
		t := task{account: a, listIndex: eventDrivenList, tickCount: tickCount, allowance: allowance}
		count := 0
		for ; count < len(ids) && t.estimatedWork < taskWork; count++ {
			t.estimatedWork += min(s.constructs.byID[ids[count]].eventDriven.estimatedWork, allowance)
		}
		t.ids = ids[:count]
		ids = ids[count:]
		s.tasks = append(s.tasks, t)
	}
}

// planSmall gives all small constructs of a in one cost class the whole ticks that allowance pays for,
// and distributes the remaining fraction round robin.
func (s *scheduler) planSmall(a *account, class, tickCount int, allowance float64) {
	list := &a.awake[class]
	list.isSlowed = false
	count := len(list.ids)
	if count == 0 {
		return
	}
	wholeTicks, fraction := math.Modf(min(allowance/float64(kernel.GetSmallTickWork(class)), float64(tickCount)))
	start := list.roundRobinIndex % count
	list.roundRobinIndex = start + int(math.Ceil(fraction*float64(count)))
	wrapped := max(list.roundRobinIndex-count, 0)
	end := list.roundRobinIndex - wrapped
	s.addSmallTasks(a, class, list.ids[:wrapped], int(wholeTicks)+1)
	s.addSmallTasks(a, class, list.ids[wrapped:start], int(wholeTicks))
	s.addSmallTasks(a, class, list.ids[start:end], int(wholeTicks)+1)
	s.addSmallTasks(a, class, list.ids[end:], int(wholeTicks))
}

func (s *scheduler) addSmallTasks(a *account, class int, ids []kernel.ConstructID, tickCount int) {
	work := int64(max(tickCount, 1)) * kernel.GetSmallTickWork(class)
	for group := range slices.Chunk(ids, int(max(taskWork/work, 1))) {
		t := task{account: a, listIndex: class, ids: group, tickCount: tickCount, estimatedWork: work * int64(len(group))}
		s.tasks = append(s.tasks, t)
	}
}
