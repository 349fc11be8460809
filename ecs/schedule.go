package ecs

// System is one unit of behavior. It keeps its own filters and the resources that it uses.
type System interface {
	// Update runs the system for one step.
	Update()
}

// Timer runs work and records its duration under name. Systems read no clock, so the caller supplies the Timer.
type Timer func(name string, work func())

// Untimed is the Timer that records nothing.
func Untimed(_ string, work func()) { work() }

// Schedule is the ordered phases of one step. The zero Schedule is empty.
type Schedule struct{ phases []phase }

type phase struct {
	name   string
	update func()
}

// AddPhase appends systems, which run in order and are timed together under name.
func (s *Schedule) AddPhase(name string, systems ...System) {
	update := func() {
		for _, system := range systems {
			system.Update()
		}
	}
	s.phases = append(s.phases, phase{name, update})
}

// Run updates every system once.
func (s *Schedule) Run(timer Timer) {
	for _, phase := range s.phases {
		timer(phase.name, phase.update)
	}
}
