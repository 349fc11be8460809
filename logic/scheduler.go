package logic

import (
	"slices"

	"gatecraft/internal/parallel"
	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// minParallelWork is the least work that repays waking another core, in gate evaluations.
const minParallelWork = 8 * taskWork

// Report describes one [Sim.Run].
type Report struct {
	// Work is in gate evaluations, the unit of budgets.
	Work int64
	// Ticks is the mean number of ticks that a construct got. It is less than requested only if some were slowed.
	Ticks float64
	// Slowed counts the constructs that got fewer ticks than they needed.
	Slowed int
	// SlowedAccounts lists the accounts of those constructs.
	SlowedAccounts []world.PlayerID
	// Requests are to be simulated on other goroutines, and answered by [Sim.Deliver].
	Requests    []*speculation.Request
	Speculation speculation.Report
}

// scheduler runs the constructs that are awake on several cores, within a work budget.
type scheduler struct {
	workerCount int
	wiring      *compile.Wiring
	constructs  *constructTable
	// tasks is the plan of the present run.
	tasks []task
	// claims and accountWork are scratch space for planning.
	claims      []claim
	accountWork []float64
	// exactMargin is the work that a construct with exact chips may do in this run beyond its estimate.
	exactMargin int64
	// candidates lists the constructs for which the last run found that speculation should start.
	candidates []kernel.ConstructID
}

// task is some constructs of one awake list, and the outcome of running them.
type task struct {
	account   *account
	ids       []kernel.ConstructID
	listIndex int
	tickCount int
	// allowance is the work that each event-driven construct may do, and estimatedWork the total expected.
	allowance, estimatedWork int64

	work int64
	// missedTicks is in logic ticks, whatever the speed of a construct.
	missedTicks float64
	slowedCount int
	// idle lists the constructs in which nothing changed, and candidates those that should be speculated.
	idle, candidates []kernel.ConstructID
}

// runAwake runs every awake construct for tickCount logic ticks, as far as budget allows.
func (s *scheduler) runAwake(tickCount int, budget int64) Report {
	s.planTasks(tickCount, budget)
	var estimatedWork int64
	for i := range s.tasks {
		estimatedWork += s.tasks[i].estimatedWork
	}
	workerCount := int(min(int64(s.workerCount), estimatedWork/minParallelWork+1))
	parallel.For(workerCount, len(s.tasks), func(i int) {
		if t := &s.tasks[i]; t.listIndex == eventDrivenList {
			s.runEventDrivenTask(t)
		} else {
			s.runSmallTask(t, tickCount)
		}
	})
	return s.collectResults(tickCount)
}

// collectResults sums the outcomes of s.tasks, and puts the idle constructs to sleep.
func (s *scheduler) collectResults(tickCount int) (report Report) {
	var missedTicks float64
	for i := range s.tasks {
		t := &s.tasks[i]
		report.Work += t.work
		report.Slowed += t.slowedCount
		missedTicks += t.missedTicks
		if t.slowedCount > 0 {
			t.account.awake[t.listIndex].isSlowed = true
			report.SlowedAccounts = append(report.SlowedAccounts, t.account.id)
		}
		for _, id := range t.idle {
			s.constructs.sleepConstruct(id)
		}
		s.candidates = append(s.candidates, t.candidates...)
	}
	report.SlowedAccounts = slices.Compact(report.SlowedAccounts)
	report.Ticks = float64(tickCount) - missedTicks/float64(s.constructs.counts.Constructs)
	return report
}

// takeSpeculationCandidates returns and clears s.candidates.
func (s *scheduler) takeSpeculationCandidates() []kernel.ConstructID {
	candidates := s.candidates
	s.candidates = nil
	return candidates
}

// runSmallTask runs t, whose constructs are due dueTicks ticks.
func (s *scheduler) runSmallTask(t *task, dueTicks int) {
	arena := s.constructs.arena
	evaluatedTicks := 0
	unsettledCount := len(t.ids)
	if t.tickCount == 1 {
		t.idle = arena.TickSmall(t.ids, nil)
		evaluatedTicks = len(t.ids)
		unsettledCount -= len(t.idle)
	} else if t.tickCount > 1 {
		for _, id := range t.ids {
			activeTicks := arena.RunSmall(id, t.tickCount, false)
			evaluatedTicks += min(activeTicks+1, t.tickCount)
			if activeTicks < t.tickCount {
				unsettledCount--
				if activeTicks == 0 {
					t.idle = append(t.idle, id)
				}
			}
		}
	}
	t.work = int64(evaluatedTicks) * kernel.GetSmallTickWork(t.listIndex)
	if t.tickCount < dueTicks {
		t.slowedCount = unsettledCount
		t.missedTicks = float64(unsettledCount) * float64(dueTicks-t.tickCount)
	}
}

func (s *scheduler) runEventDrivenTask(t *task) {
	speculator := s.constructs.speculator
	for _, id := range t.ids {
		e := s.constructs.byID[id].eventDriven
		allowance := t.allowance
		if e.kernel.Chips().IsExact() {
			allowance = min(allowance, e.estimatedWork+s.exactMargin)
		}
		result, dueTicks := e.runScheduled(t.tickCount, allowance)
		t.work += result.Work
		if e.slowed {
			t.slowedCount++
			t.missedTicks += float64(t.tickCount) * float64(dueTicks-result.Ticks) / float64(dueTicks)
		}
		switch {
		case result.Settled && result.Ticks == 0:
			t.idle = append(t.idle, id)
		case result.Settled || !speculator.IsEnabled():
		case speculator.ShouldSpeculate(&e.runner, s.wiring.DeviceCount(id), dueTicks, int64(e.tickCost)):
			t.candidates = append(t.candidates, id)
		}
	}
}
