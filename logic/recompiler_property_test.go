package logic_test

import (
	"fmt"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// recompilerComparison edits a Sim through its Recompiler, and a model at once. In the model, locked parts take
// no tick.
type recompilerComparison struct {
	*testing.T
	*fixture
	recompiler *logic.Recompiler
	builder    *randomBuilder
	model      model
	// running is the compilation that has not been delivered, and done is closed when its Run returns.
	running *logic.Task
	done    chan struct{}
	counts  *recompilerCounts
}

// recompilerCounts counts how often each path was taken.
type recompilerCounts struct{ compilations, concurrentEdits, refusedEdits, partialInstalls int }

// tryBatch applies the patches of batch if the recompiler accepts them, and then those flips that are not locked.
func (c *recompilerComparison) tryBatch(batch *world.Batch) {
	var edits []logic.Edit
	for _, patch := range batch.Patches {
		old := c.chunks[patch.Chunk]
		if old == nil {
			old = world.UniformChunk(world.Air)
		}
		chunk := batch.Apply(patch, old)
		edits = append(edits, logic.Edit{Pos: patch.Chunk, Chunk: chunk, Layout: layout.New(chunk), Cells: patch.Cells()})
	}
	if !c.recompiler.CanRewire(edits) {
		c.counts.refusedEdits++
		return
	}
	if c.recompiler.HasLocks() && len(edits) > 0 {
		c.counts.concurrentEdits++
	}
	for _, edit := range edits {
		c.chunks[edit.Pos] = edit.Chunk
	}
	c.recompiler.Rewire(edits)
	applied := &world.Batch{Palette: batch.Palette, Patches: batch.Patches}
	for _, flip := range batch.Flips {
		if !c.recompiler.IsPartLocked(flip.Pos, world.East) {
			c.Flip(flip)
			applied.Flips = append(applied.Flips, flip)
		}
	}
	c.model.apply(applied, c.builder.known)
}

// advanceCompilation starts any new compilation on another goroutine, or may deliver the running one.
func (c *recompilerComparison) advanceCompilation() {
	if compilation := c.recompiler.TakeTask(); compilation != nil {
		c.counts.compilations++
		c.running = compilation
		c.done = make(chan struct{})
		go func() {
			compilation.Run()
			close(c.done)
		}()
	} else if c.running != nil && c.builder.IntN(3) == 0 {
		<-c.done
		c.recompiler.Deliver(c.running)
		c.running = nil
	}
	c.recompiler.Advance()
	if c.running == nil && c.recompiler.HasLocks() {
		c.counts.partialInstalls++
	}
}

func (c *recompilerComparison) runTick() {
	next := c.model.tick(true)
	for pos, old := range c.model {
		if c.recompiler.IsPartLocked(pos, world.East) {
			next[pos] = old
		}
	}
	c.model = next
	c.Sim.Run(1, logic.Unlimited)
}

// assertUnlockedPartsMatch is assertMatchesModel while there may be locks.
func (c *recompilerComparison) assertUnlockedPartsMatch() {
	levels := c.model.computeLevels()
	if !c.recompiler.HasLocks() {
		c.assertMatchesModel(c.T, levels)
		return
	}
	numberings := map[world.ChunkPos]*layout.Layout{}
	viewedBits := map[world.ChunkPos]layout.Bits{}
	for pos, chunk := range c.chunks {
		numberings[pos] = layout.New(chunk)
		viewedBits[pos] = numberings[pos].SignalEncoding().Expand(c.refreshWatch(pos).On)
	}
	for pos, part := range c.model {
		signal, hasSignal := numberings[pos.Chunk()].Signal(pos.Cell(), world.East)
		if !hasSignal || c.recompiler.IsPartLocked(pos, world.East) {
			continue
		}
		expected := levels.displayedOn(pos, world.East)&1 != 0
		viewed := viewedBits[pos.Chunk()].Has(signal)
		if c.isOn(pos) != expected || viewed != expected {
			c.Fatalf("%v at %v is %v, and %v to a viewer, expected %v", part.Kind, pos, c.isOn(pos), viewed, expected)
		}
	}
}

// TestRecompilerMatchesModel edits, flips and runs random circuits while others are compiled in the background.
func TestRecompilerMatchesModel(t *testing.T) {
	var counts recompilerCounts
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			builder := newRandomBuilder(seed)
			builder.air += 0.2
			if seed%4 == 1 {
				builder.addDesigns(t, 2)
			}
			c := &recompilerComparison{T: t, fixture: newFixture(1), builder: builder, model: model{}, counts: &counts}
			c.recompiler = c.EnableRecompiler([]int{4, 100, 150, 250}[seed/2%4])
			c.tryBatch(builder.randomBatch(c.model, int(builder.box.Volume())))
			for range 60 {
				c.advanceCompilation()
				c.runTick()
				c.assertUnlockedPartsMatch()
				for range 2 {
					c.tryBatch(builder.randomBatch(c.model, []int{1, 1, 1, 1, 3, 20}[builder.IntN(6)]))
				}
			}
			c.recompiler.Finish()
			c.assertUnlockedPartsMatch()
			restarted := c.restart(t, 1)
			restarted.Run(1, logic.Unlimited)
			restarted.assertMatchesModel(t, c.model.tick(true).computeLevels())
		})
	}
	t.Logf("paths taken: %+v", counts)
	if min(counts.compilations, counts.concurrentEdits, counts.refusedEdits, counts.partialInstalls) == 0 {
		t.Errorf("paths taken = %+v, expected each at least once", counts)
	}
}
