package ecs_test

import (
	"slices"
	"testing"

	"gatecraft/ecs"
)

type loggingSystem struct {
	name string
	log  *[]string
}

func (s loggingSystem) Update() { *s.log = append(*s.log, s.name) }

func TestScheduleTimesEachPhaseByName(t *testing.T) {
	var log []string
	var schedule ecs.Schedule
	schedule.AddPhase("first", loggingSystem{"a", &log}, loggingSystem{"b", &log})
	schedule.AddPhase("second", loggingSystem{"c", &log})
	schedule.Run(func(name string, work func()) {
		log = append(log, name)
		work()
	})
	if expected := []string{"first", "a", "b", "second", "c"}; !slices.Equal(log, expected) {
		t.Errorf("log = %v, expected %v", log, expected)
	}
}
