package wiring

import (
	"slices"
	"time"

	"gatecraft/client/desktop/scene"
	"gatecraft/world"
)

const (
	// sampleInterval is the length of one sampling period.
	sampleInterval = 250 * time.Millisecond
	// minToggleStreak is the number of consecutive periods in which a gate must toggle. A transient lasts fewer.
	minToggleStreak = 8
	// maxSuspects is the most parts that are suspected of oscillating. Farther ones are left out.
	maxSuspects = 96
	// maxSampledParts limits the parts whose signals are sampled.
	maxSampledParts = 512
)

// ResetOscillation clears the toggle streaks. Call it when the player changes an input, which causes toggling.
func (w *Watcher) ResetOscillation() { clear(w.toggleStreaks) }

// SampleSignals records the levels in s. Call it in every frame. Gates that keep toggling and chips that report
// oscillation become suspects for the next analysis.
func (w *Watcher) SampleSignals(s *scene.Scene, now time.Time) {
	candidates := w.result.OscillationCandidates[:min(len(w.result.OscillationCandidates), maxSampledParts)]
	w.levels = append(w.levels, make([]uint8, max(len(candidates)-len(w.levels), 0))...)
	for i, p := range candidates {
		if c := s.Chunk(p.Chunk()); c != nil {
			w.levels[i] |= 1 << c.Level(p.Cell(), world.East)
		}
	}
	if now.Sub(w.lastSampleTime) < sampleInterval {
		return
	}
	streaks := map[world.Pos]int{}
	var suspects []world.Pos
	for i, p := range candidates {
		c := s.Chunk(p.Chunk())
		seen := w.levels[i]
		if c == nil || len(streaks) == maxSuspects {
			continue
		}
		w.levels[i] = 1 << c.Level(p.Cell(), world.East)
		if isChip := c.Blocks.Kind(p.Cell()).
			Role() ==
			world.RoleChip; seen > 1<<scene.On ||
			w.levels[i] == 1<<scene.On && isChip {
			streaks[p] = w.toggleStreaks[p] + 1
			if isChip && w.levels[i] > 1<<scene.Off || streaks[p] >= minToggleStreak {
				suspects = append(suspects, p)
			}
		}
	}
	w.lastSampleTime = now
	w.toggleStreaks = streaks
	if !slices.Equal(suspects, w.suspects) {
		w.suspects = suspects
		w.hasNewSuspects = true
	}
}
