package conit

import (
	"cmp"

	"gatecraft/world"
)

const (
	// DefaultBudget is the traffic that the adaptive policies aim at, in bytes a second to all viewers together.
	DefaultBudget = 1_000_000

	// minBoundScale keeps far updates from displacing near ones, even with budget to spare.
	minBoundScale BoundScale = 0.25
	maxBoundScale BoundScale = 4
	// overloadBoundScale applies while the machine is overloaded. CPU cost follows the packet count, so it delays even
	// near updates. overloadTicks slow ticks in one period trigger it, and it then holds for overloadPeriods.
	overloadBoundScale BoundScale = 5
	overloadTicks      int        = 3
	overloadPeriods    int        = 30
	// minFarShare is the lowest budget for far traffic, as a fraction of near traffic.
	minFarShare = 0.125
	// admiStep is the decrease of the bound scale in each period under [ADMI].
	admiStep BoundScale = 0.25
	// periodTicks is the time between decisions, and windowPeriods the number of past periods that they use.
	periodTicks   = world.TickRate
	windowPeriods = 10
)

// Traffic counts bytes: Near for conits within [Approach] of their viewer, and Far for the rest.
type Traffic struct{ Near, Far float64 }

// Controller adjusts the [BoundScale] by a [Policy], from the traffic that it observes.
type Controller struct {
	policy     Policy
	budget     float64
	boundScale BoundScale

	tickCount, slowTickCount int
	// overloadPeriodsLeft is the number of periods for which overloadBoundScale still holds.
	overloadPeriodsLeft int
	sent                Traffic
	// workloads has the traffic per second of each recent period, normalized to remove the effect of its bound scale.
	workloads []Traffic
}

// NewController returns a policy's starting state. A budget of 0 stands for [DefaultBudget].
func NewController(policy Policy, budget float64) *Controller {
	s := &Controller{
		policy:     cmp.Or(policy, DefaultPolicy),
		budget:     cmp.Or(budget, DefaultBudget),
		boundScale: minBoundScale,
	}
	switch s.policy {
	case Zero:
		s.boundScale = 0
	case Static:
		s.boundScale = 1
	default:
	}
	return s
}

// BoundScale returns the current scale on all bounds.
func (s *Controller) BoundScale() BoundScale { return s.boundScale }

// RecordSlowTick records that the last tick took too long.
func (s *Controller) RecordSlowTick() { s.slowTickCount++ }

// Observe records the traffic of one tick, and adjusts the bound scale at the end of each period.
func (s *Controller) Observe(sent Traffic) {
	s.sent = Traffic{s.sent.Near + sent.Near, s.sent.Far + sent.Far}
	s.tickCount++
	if s.tickCount < periodTicks {
		return
	}
	const perSecond = float64(world.TickRate) / periodTicks
	near := s.sent.Near * perSecond
	far := s.sent.Far * perSecond
	s.overloadPeriodsLeft = max(s.overloadPeriodsLeft-1, 0)
	if s.slowTickCount >= overloadTicks {
		s.overloadPeriodsLeft = overloadPeriods
	}
	s.sent = Traffic{}
	s.tickCount = 0
	s.slowTickCount = 0
	workload := Traffic{near * float64(s.boundScale.nearStaleness()+1), far * float64(s.boundScale)}
	s.workloads = append(s.workloads[max(len(s.workloads)-windowPeriods+1, 0):], workload)

	next := s.boundScale
	switch s.policy {
	case ADMI:
		next -= admiStep
		if near+far > s.budget {
			next = 2 * s.boundScale
		}
	case PM:
		next = s.solveBoundScale(estimateWorkload(s.workloads, false))
	case PMP:
		next = s.solveBoundScale(estimateWorkload(s.workloads, true))
	default:
		return
	}
	s.boundScale = min(max(next, minBoundScale), maxBoundScale)
	if s.overloadPeriodsLeft > 0 {
		s.boundScale = overloadBoundScale
	}
}

// solveBoundScale returns the lowest scale that keeps the workload w within the budget. In the model, a conit that is
// sent every n ticks costs 1/n: traffic = Near / (near staleness + 1) + Far / scale.
func (s *Controller) solveBoundScale(w Traffic) BoundScale {
	if spareBudget := s.budget - w.Near; spareBudget > w.Far {
		return BoundScale(w.Far / spareBudget)
	}
	// If near traffic takes the whole budget, starving far traffic would save almost nothing.
	return BoundScale(max(w.Far/max(s.budget-w.Near/2, w.Near/2*minFarShare), 1))
}

// estimateWorkload returns the mean of workloads or, if predict is set, the next value on their least-squares line.
func estimateWorkload(workloads []Traffic, predict bool) Traffic {
	n := float64(len(workloads))
	var next Traffic
	for i, w := range workloads {
		weight := 1 / n
		if predict && n > 1 {
			weight += (float64(i) - (n-1)/2) * 6 / (n * (n - 1))
		}
		next = Traffic{next.Near + weight*w.Near, next.Far + weight*w.Far}
	}
	return Traffic{max(next.Near, 0), max(next.Far, 0)}
}
