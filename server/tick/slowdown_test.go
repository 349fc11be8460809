package tick

import (
	"slices"
	"testing"
)

func TestSlowdownTrackerIgnoresShortSlowdownAndRepeatsRarely(t *testing.T) {
	var tracker slowdownTracker
	var noticeTicks []uint32
	const start = slowdownGraceTicks + 1
	for tick := uint32(1); tick < 2*slowdownNoticeTicks; tick++ {
		isSlowed := tick != start-1
		if tracker.recordTick(tick, isSlowed) {
			noticeTicks = append(noticeTicks, tick)
		}
	}
	expected := []uint32{start + slowdownGraceTicks, start + slowdownGraceTicks + slowdownNoticeTicks}
	if !slices.Equal(noticeTicks, expected) {
		t.Errorf("notices in ticks %v, expected %v", noticeTicks, expected)
	}
}
