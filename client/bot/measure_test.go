package bot

import (
	"testing"
	"time"

	"gatecraft/world"
)

func TestHistogramSummary(t *testing.T) {
	var h histogram
	if actual := h.summarize(); actual != (Spread{}) {
		t.Errorf("no samples: %+v", actual)
	}
	for i := range 1000 {
		h.add(float64(i + 1))
	}
	if actual := h.summarize(); actual.Count != 1000 || actual.P50 < 500 || actual.P50 > 505 || actual.P99 < 990 ||
		actual.P99 > 1000 ||
		actual.Max != 1000 {
		t.Errorf("1 to 1000: %+v", actual)
	}
	if actual := h.summarize(1e12); actual.Max != 1e12 || h.summarize().Count != 1000 {
		t.Errorf("with one more that is not kept: %+v", actual)
	}
}

func TestTickClockLimitsCatchUp(t *testing.T) {
	startTime := time.Now()
	c := newTickClock(startTime, 3, startTime.Add(70*time.Millisecond))
	if due := c.due.Sub(startTime); due != 115*time.Millisecond {
		t.Fatalf("the fourth bot's first tick is at %v", due)
	}
	if skipped, late := c.consumeTick(c.due.Add(49 * time.Millisecond)); skipped != 0 || late {
		t.Errorf("within its tick: %d skipped, late %v", skipped, late)
	}
	now := c.due.Add(time.Second)
	played := 0
	dropReason := 0
	for ; !c.due.After(now); played++ {
		skipped, _ := c.consumeTick(now)
		dropReason += skipped
	}
	if played != 1+5 || dropReason != 15 {
		t.Errorf("after a stall of a second, %d ticks were played and %d skipped", played, dropReason)
	}
}

func TestExpectedEditsCompleteOrExpire(t *testing.T) {
	var a expectedEdits
	w := &measurementWindow{}
	now := time.Now()
	expectEdit := func(x int32, kind world.Kind, age time.Duration) expectedEdit {
		e := expectedEdit{
			trackedEdit: &trackedEdit{pos: world.Pos{X: x}, block: world.Block{Kind: kind}, sentAt: now.Add(-age), window: w},
		}
		a.add(e)
		return e
	}
	expectEdit(0, world.Switch, time.Second)
	old := expectEdit(1, world.Wood, 9*time.Second)
	recent := expectEdit(2, world.Wood, 0)
	expectEdit(0, world.Air, 0)
	a.handleBlock(world.Pos{}, world.Block{})
	if w.editDelay.summarize().Count != 2 || len(a.list()) != 2 {
		t.Fatalf("a break ended %d waits and left %d", w.editDelay.summarize().Count, len(a.list()))
	}
	a.expire(old, now)
	a.expire(recent, now)
	if actual := w.editDelay.summarize(); actual.Count != 3 || actual.Max < 9000 || w.unseen.Load() != 1 ||
		len(a.list()) != 0 {
		t.Errorf("%+v, %d unseen", actual, w.unseen.Load())
	}
}
