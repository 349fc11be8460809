package engine_test

import (
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"gatecraft/engine"
	"gatecraft/engine/enginetest"
	"gatecraft/logic"
	"gatecraft/terrain"
	"gatecraft/world"
)

// stepMeter steps an engine with a viewer. It measures the processor time of the stepping thread, which other programs
// on the machine do not lengthen.
type stepMeter struct {
	*fixture
	// longestStep leaves out the evaluation of gates, which the budget of the server bounds.
	longestStep, longestEvaluation, evaluation time.Duration
	// backgroundTime is that of all jobs.
	backgroundTime time.Duration
}

func measureThreadTime(run func()) time.Duration {
	var start, end unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &start) // Linux always has this clock.
	run()
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &end)
	return time.Duration(end.Nano() - start.Nano())
}

func newStepMeter(b *testing.B) *stepMeter {
	m := &stepMeter{fixture: newFixture(b, 1, "flat", terrain.Settings{})}
	timeStage := func(name string, run func()) {
		if duration := measureThreadTime(run); name == engine.StageEvaluate {
			m.evaluation = duration
		}
	}
	var err error
	config := engine.Config{Workers: 1, TimeStage: timeStage}
	m.Engine, err = engine.Open(config, engine.RecoveryState{Source: m.readChunk})
	if err != nil {
		b.Fatal(err)
	}
	m.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 12}}
	m.step(0)
	m.step(0)
	return m
}

// runStep takes one step with a logic tick, and then runs its jobs.
func (m *stepMeter) runStep() *engine.Changes {
	inputs := m.next
	inputs.LogicTicks = 1
	inputs.LogicBudget = logic.Unlimited
	var changes *engine.Changes
	duration := measureThreadTime(func() { changes = m.Step(&inputs) })
	m.longestStep = max(m.longestStep, duration-m.evaluation)
	m.longestEvaluation = max(m.longestEvaluation, m.evaluation)
	for _, job := range changes.Jobs {
		m.backgroundTime += measureThreadTime(func() { job.Run(m.readChunk, 1) })
	}
	m.next = engine.Inputs{FinishedJobs: changes.Jobs}
	return changes
}

// runUntilIdle steps until all edits are accepted and pos can be read, and then until the viewer has all signals.
func (m *stepMeter) runUntilIdle(pos world.Pos) {
	const publishSteps = 16
	read := engine.Read{Boxes: []world.Box{{Min: pos, Max: pos}}}
	m.next.Commands = append(m.next.Commands, engine.Command{Author: teacher, Action: read})
	for len(m.runStep().Completions) == 0 {
		continue
	}
	for range publishSteps {
		m.runStep()
	}
}

func (m *stepMeter) reportMetrics(b *testing.B) {
	b.ReportMetric(m.longestStep.Seconds()*1000, "longest-step-ms")
	b.ReportMetric(m.longestEvaluation.Seconds()*1000, "longest-evaluation-ms")
	b.ReportMetric(m.backgroundTime.Seconds()*1000/float64(b.N), "background-ms")
	m.longestStep = 0
	m.longestEvaluation = 0
	m.backgroundTime = 0
}

// BenchmarkLargeConstruct reports the longest step that each kind of change to a very large construct causes.
func BenchmarkLargeConstruct(b *testing.B) {
	constructs := map[string]func() enginetest.LargeConstruct{
		"gates=1000000":         func() enginetest.LargeConstruct { return enginetest.NewGateConstruct(1_000_000) },
		"chips=140000":          func() enginetest.LargeConstruct { return enginetest.NewChipConstruct(b, 140_000, 1) },
		"separate-chips=140000": func() enginetest.LargeConstruct { return enginetest.NewChipConstruct(b, 140_000, 2) },
	}
	for name, newConstruct := range constructs {
		b.Run(name, func(b *testing.B) { benchmarkChanges(b, newConstruct()) })
	}
}

func benchmarkChanges(b *testing.B, construct enginetest.LargeConstruct) {
	m := newStepMeter(b)
	wire := world.Block{Kind: world.Wire}
	setSpeed := func(speed world.Speed) *world.Batch {
		return &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: construct.Input, Speed: speed}}}
	}
	measure := func(name string, batches ...*world.Batch) {
		b.Run(name, func(b *testing.B) {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			for b.Loop() {
				for _, batch := range batches {
					m.send(teacher, batch)
					m.runUntilIdle(construct.Input)
					m.next.Checkpoint = true
					m.runUntilIdle(construct.Input)
				}
			}
			m.reportMetrics(b)
		})
	}
	measure("paste", construct.Blocks)
	measure("edit", world.Place(construct.Spare, wire), world.Place(construct.Spare, world.Block{}))
	measure("split-and-join", world.Place(construct.Trunk, world.Block{}), world.Place(construct.Trunk, wire))
	measure("speed", setSpeed(world.Paused), setSpeed(0))
	measure("delete", construct.ClearBlocks())
}
