package engine_test

import (
	"slices"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/world"
)

func TestLogicClockAdvance(t *testing.T) {
	for interval, expected := range map[time.Duration][]int{
		0:                  {0, 0, 0, 0},
		world.Tick:         {1, 1, 1, 1},
		world.Tick * 2:     {0, 1, 0, 1},
		world.Tick * 2 / 5: {2, 3, 2, 3},
	} {
		clock := engine.LogicClock{Interval: interval}
		var actual []int
		for range expected {
			actual = append(actual, clock.Advance())
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("interval %v: ticks = %v, expected %v", interval, actual, expected)
		}
	}
}
