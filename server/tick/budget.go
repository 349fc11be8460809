package tick

import (
	"time"

	"gatecraft/engine"
	"gatecraft/world"
)

const (
	// targetTickDuration is how long a tick may take when logic uses its whole budget.
	targetTickDuration = world.Tick * 7 / 10
	// slowTickThreshold is the duration of a tick, without logic, above which the machine counts as overloaded.
	slowTickThreshold = world.Tick / 2
	// minLogicTime is the time that logic gets regardless of the rest of the tick.
	minLogicTime = 5 * time.Millisecond
	// minSampleDuration is the shortest evaluation that measures the machine's speed rather than overhead.
	minSampleDuration = time.Millisecond
	// initialCoreSpeed is an estimate of the gate evaluations per nanosecond of one core.
	initialCoreSpeed = 0.5
	// smoothingFactor is the weight of each tick in the exponential moving averages.
	smoothingFactor = 0.1
)

// logicBudget converts time, which the engine never reads, to a count of logic ticks and a limit on their work.
type logicBudget struct {
	clock engine.LogicClock
	// speed is the moving average of gate evaluations per nanosecond.
	speed float64
	// overhead is the moving average of the nanoseconds that a tick spends on anything but evaluation.
	overhead float64
}

func newLogicBudget(interval time.Duration, workerCount int) logicBudget {
	return logicBudget{clock: engine.LogicClock{Interval: interval}, speed: initialCoreSpeed * float64(workerCount)}
}

// allocateTick returns the number of logic ticks that are due in the next server tick, and the gate evaluations
// that they may take.
func (b *logicBudget) allocateTick() (tickCount int, maxWork int64) {
	availableTime := max(float64(targetTickDuration)-b.overhead, float64(minLogicTime))
	return b.clock.Advance(), int64(b.speed * availableTime)
}

// recordTick updates the averages with a tick that took duration, of which evaluationTime went to work evaluations.
func (b *logicBudget) recordTick(duration, evaluationTime time.Duration, work int64) {
	b.overhead += smoothingFactor * (float64(min(duration-evaluationTime, world.Tick)) - b.overhead)
	if evaluationTime > world.Tick && float64(work) >= b.speed*float64(minLogicTime) {
		// The logic has turned to a slower kind of work, and the average would let it overrun many more ticks.
		// One stall of the whole process does no more than halve the budget.
		b.speed = max(float64(work)/float64(evaluationTime), b.speed/2)
	} else if evaluationTime >= minSampleDuration {
		b.speed += smoothingFactor * (float64(work)/float64(evaluationTime) - b.speed)
	}
}
