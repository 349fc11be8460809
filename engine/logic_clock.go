package engine

import (
	"time"

	"gatecraft/world"
)

// LogicClock converts a logic interval into the [Inputs.LogicTicks] of each step.
type LogicClock struct {
	// Interval is the simulated time between logic ticks. It may be shorter or longer than a step. 0 stops the clock.
	Interval time.Duration
	// elapsed is the simulated time since the last logic tick.
	elapsed time.Duration
}

// Advance moves the clock forward by one step, and returns the number of logic ticks that become due.
func (c *LogicClock) Advance() int {
	if c.Interval <= 0 {
		return 0
	}
	c.elapsed += world.Tick
	tickCount := int(c.elapsed / c.Interval)
	c.elapsed %= c.Interval
	return tickCount
}
