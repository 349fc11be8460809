// Package profile replays recorded cycles of a word-level design, and reports when each node changed and when it
// was not zero. A profile only guides optimization: the results of a design never depend on it.
package profile

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

const (
	// MaxSamples is the largest [Profile.SampleCount], and so the most clocked cycles that are worth recording.
	MaxSamples = 2048
	// maxEvaluations bounds the node evaluations of one profile, which take about 5 ns each.
	maxEvaluations = 1 << 24
)

// Recording is a state of a design and the cycles that followed it.
type Recording struct {
	// Start may lack the last registers of the design, which then have their initial values.
	Start rtl.Snapshot
	// Cycles needs no Outputs. A run of steps is cycles with every input in Set and no Clocks.
	Cycles table.Cycles
}

// Profile has a sample for each cycle in which a trigger rose: the value of every node as the flip-flops saw it at
// the first such edge. A design without triggers is sampled after the inputs of each cycle have been set.
type Profile struct {
	// SampleCount is 0 if no trigger rose, or if the design is too large to evaluate.
	SampleCount int
	// changes and nonZero have wordCount words for each node.
	changes, nonZero []uint64
	wordCount        int
}

// Collect replays the start of each of recordings, with an equal share of a bounded amount of work.
// It ends a recording at a step that does not settle.
func Collect(design *rtl.Design, recordings ...Recording) *Profile {
	recorder := newRecorder(len(design.Nodes))
	operations := listOperations(design)
	for _, recording := range recordings {
		sampleLimit := recorder.sampleCount + MaxSamples/len(recordings)
		simulator := newSimulator(design, operations, recording.Start, maxEvaluations/len(recordings))
		recorder.beginRecording()
		for index := 0; index < recording.Cycles.Count && recorder.sampleCount < sampleLimit; index++ {
			if !simulator.runCycle(&recording.Cycles, index, recorder.addSample) {
				break
			}
		}
	}
	return recorder.finish()
}

// GetChanges returns the samples in which the node id differs from the sample before. The caller must not modify it.
func (p *Profile) GetChanges(id rtl.NodeID) Samples {
	return p.changes[int(id)*p.wordCount:][:p.wordCount]
}

// GetNonZero returns the samples in which the node id is not zero. The caller must not modify it.
func (p *Profile) GetNonZero(id rtl.NodeID) Samples {
	return p.nonZero[int(id)*p.wordCount:][:p.wordCount]
}

// MakeEmptySet returns a new set without samples.
func (p *Profile) MakeEmptySet() Samples { return make(Samples, p.wordCount) }

// MakeFullSet returns a new set of all samples.
func (p *Profile) MakeFullSet() Samples { return slices.Clone(p.GetNonZero(rtl.One)) }

// GetRate returns the fraction of all samples that are in samples, or 0 for an empty profile.
func (p *Profile) GetRate(samples Samples) float64 {
	return float64(samples.Count()) / float64(max(p.SampleCount, 1))
}
