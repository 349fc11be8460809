package logic

import (
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// construct is the scheduling state of one set of connected devices.
type construct struct {
	// eventDriven is nil for a small construct.
	eventDriven *eventDrivenConstruct
	account     *account
	// awakeIndex is the index of the construct in the awake list of its account plus 1, or 0 while it sleeps.
	awakeIndex                        int32
	gateCount, sourceCount, chipCount int32
	// listIndex is the index in account.awake of the list that holds the construct while it is awake.
	listIndex           uint8
	hasClock, hasButton bool
	// isStateful is set if the arena lacks some of the state: the construct has modules or a speed, or is event-driven
	// and has timers.
	isStateful bool
	// isLocked is set while a [Task] may read eventDriven. The construct must not be woken.
	isLocked bool
	// isReplaced is set if that task recompiles it.
	isReplaced bool
}

// eventDrivenConstruct is the additional state of a construct that the event-driven kernel runs.
type eventDrivenConstruct struct {
	kernel *kernel.EventDriven
	runner speculation.Runner
	// probes holds those that record the ticks of the present run.
	probes probeGroup

	speed world.Speed
	// skippedTicks counts the logic ticks since a construct with a negative speed last took one.
	skippedTicks int
	// tickCost is the mean work of one tick, as last measured. It is far below 1 if most ticks are skipped.
	tickCost float64
	// estimatedWork is the result of estimateWork for the present run.
	estimatedWork int64
	// debt is the work done beyond the last allowance.
	debt   int64
	slowed bool
}

const (
	// topSpeedFlips is how often the fastest clock of a construct at top speed may flip in one run. No budget pays for
	// as many. A clock counts as having a period of at most maxTopSpeedPeriod ticks there.
	topSpeedFlips, maxTopSpeedPeriod = 1 << 25, 1 << 10
	// unlimitedTopSpeedTicks is the ticks of such a construct in a run that has no budget.
	unlimitedTopSpeedTicks = 1 << 19
	// maxEstimatedWork is more than any budget that limits a run, and keeps sums of estimates from overflowing.
	maxEstimatedWork = 1 << 40
)

func (c *construct) isAwake() bool { return c.awakeIndex != 0 }

func (c *construct) speed() world.Speed {
	if c.eventDriven == nil {
		return 0
	}
	return c.eventDriven.speed
}

// isSlowed reports whether c got fewer ticks than it needed in the last run.
func (c *construct) isSlowed() bool {
	switch {
	case c.isLocked:
		return c.isReplaced && c.speed() != world.Paused
	case !c.isAwake():
		return false
	case c.eventDriven != nil:
		return c.eventDriven.slowed
	default:
		return c.getAwakeList().isSlowed
	}
}

func (c *construct) getAwakeList() *awakeList { return &c.account.awake[c.listIndex] }

// countDueTicks returns the ticks that e.speed calls for in a run of logicTicks ticks.
func (e *eventDrivenConstruct) countDueTicks(logicTicks int) int {
	switch {
	case e.speed == world.TopSpeed:
		return max(logicTicks<<(2*e.speed), topSpeedFlips*min(e.kernel.GetShortestPeriod(), maxTopSpeedPeriod))
	case e.speed < 0:
		return (e.skippedTicks + logicTicks) >> (-2 * e.speed)
	default:
		return logicTicks << (2 * e.speed)
	}
}

// estimateWork returns the work of the ticks that are due in a run of logicTicks ticks.
func (e *eventDrivenConstruct) estimateWork(logicTicks int) int64 {
	return int64(min(e.tickCost*float64(e.countDueTicks(logicTicks)), maxEstimatedWork))
}

// runScheduled runs the ticks that are due in a run of logicTicks ticks, within about allowance,
// and returns their number.
func (e *eventDrivenConstruct) runScheduled(logicTicks int, allowance int64) (result kernel.Result, dueTicks int) {
	dueTicks = e.countDueTicks(logicTicks)
	if e.speed < 0 {
		e.skippedTicks += logicTicks - dueTicks<<(-2*e.speed)
	} else if e.speed == world.TopSpeed && allowance >= maxEstimatedWork {
		dueTicks = max(logicTicks<<(2*e.speed), unlimitedTopSpeedTicks)
	}
	options := kernel.RunOptions{Ticks: dueTicks, Allowance: allowance - e.debt, Sampler: e.probes.sampler()}
	result = e.runner.Run(options, e.speed == world.TopSpeed)
	if result.Settled && options.Sampler != nil {
		// The ticks that had nothing to do are recorded too, but at top speed their number needs a bound.
		recordedTicks := min(dueTicks, logicTicks<<(2*(world.TopSpeed-1)))
		options.Sampler.Sample(max(recordedTicks-result.Ticks-1, 0))
	}
	e.debt = max(e.debt+result.Work-allowance, 0)
	if result.Ticks > 0 {
		e.tickCost = float64(result.Work) / float64(result.Ticks)
	} else if !result.Settled {
		// Its chips have not finished one tick, so it claims more.
		e.tickCost = max(e.tickCost, 2*float64(result.Work))
	}
	e.slowed = !result.Settled && result.Ticks < dueTicks && e.speed != world.TopSpeed
	return result, dueTicks
}
