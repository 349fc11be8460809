package overlay

import "time"

// timeStep is the step of virtual time. An event happens at the first step that is not before its time.
const timeStep = time.Millisecond

// clock runs events in order of their times, and those of one time in the order that they were set.
type clock struct {
	now time.Duration
	// wheel files events by their step, modulo its length.
	wheel [256][]event
}

type event struct {
	step int64
	run  func()
}

// schedule sets an event. With no delay, it runs later in the present step.
func (c *clock) schedule(delay time.Duration, run func()) {
	step := int64((c.now + max(delay, 0) + timeStep - 1) / timeStep)
	slot := &c.wheel[step%int64(len(c.wheel))]
	*slot = append(*slot, event{step, run})
}

// scheduleRepeating runs an event after a delay, and then once a period for as long as it returns true.
func (c *clock) scheduleRepeating(delay, period time.Duration, run func() bool) {
	var repeats func()
	repeats = func() {
		if run() {
			c.schedule(period, repeats)
		}
	}
	c.schedule(delay, repeats)
}

// runUntil runs the events before a time.
func (c *clock) runUntil(end time.Duration) {
	for ; c.now < end; c.now += timeStep {
		step := int64(c.now / timeStep)
		slot := &c.wheel[step%int64(len(c.wheel))]
		kept := 0
		for i := 0; i < len(*slot); i++ {
			if e := (*slot)[i]; e.step == step {
				e.run()
			} else {
				(*slot)[kept] = e
				kept++
			}
		}
		*slot = (*slot)[:kept]
	}
}

// getTime returns the virtual time in the form that a client's code takes.
func (c *clock) getTime() time.Time { return time.Unix(0, 0).Add(c.now) }
