package tick

import (
	"testing"
	"time"

	"gatecraft/world"
)

func TestLogicBudgetFollowsMeasuredSpeed(t *testing.T) {
	const evaluationTime = 10 * time.Millisecond
	const speed = 2 // Gate evaluations per nanosecond.
	for overhead, expectedTime := range map[time.Duration]time.Duration{
		5 * time.Millisecond: targetTickDuration - 5*time.Millisecond,
		time.Second:          minLogicTime,
	} {
		budget := newLogicBudget(world.Tick, 1)
		for range 200 {
			budget.recordTick(evaluationTime+overhead, evaluationTime, speed*int64(evaluationTime))
		}
		_, actual := budget.allocateTick()
		if expected := speed * int64(expectedTime); actual < expected*99/100 || actual > expected*101/100 {
			t.Errorf("with overhead %v the budget is %d, expected %d", overhead, actual, expected)
		}
	}
}

func TestLogicBudgetRecoversFromSlowerWork(t *testing.T) {
	budget := newLogicBudget(world.Tick, 1)
	runTicks := func(tickCount int, speed float64) (overrunCount int) {
		for range tickCount {
			_, work := budget.allocateTick()
			duration := time.Duration(float64(work) / speed)
			budget.recordTick(duration, duration, work)
			if duration > world.Tick {
				overrunCount++
			}
		}
		return overrunCount
	}
	runTicks(100, 1)
	if actual := runTicks(100, 0.25); actual > 2 {
		t.Errorf("%d ticks overran after the work became four times slower, expected at most 2", actual)
	}
}
