package tick

import (
	"time"

	"gatecraft/engine"
	"gatecraft/server/metrics"
)

// Timer measures the engine's systems and logic stages, since the engine reads no clock.
// It belongs to the goroutine that steps the engine.
type Timer struct {
	metrics *metrics.Metrics
	// evaluationTime is the duration of the last [engine.StageEvaluate].
	evaluationTime time.Duration
}

// NewTimer returns a timer that records every duration in m.
func NewTimer(m *metrics.Metrics) *Timer { return &Timer{metrics: m} }

// Instrument returns config with the timer's hooks.
func (t *Timer) Instrument(config engine.Config) engine.Config {
	config.TimeSystem = t.metrics.MeasureSystem
	config.TimeStage = t.measureStage
	return config
}

func (t *Timer) measureStage(name string, run func()) {
	duration := t.metrics.MeasureStage(name, run)
	if name == engine.StageEvaluate {
		t.evaluationTime = duration
	}
}

// takeEvaluationTime returns the time spent on evaluating logic since the last call.
func (t *Timer) takeEvaluationTime() time.Duration {
	duration := t.evaluationTime
	t.evaluationTime = 0
	return duration
}
