package history_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	switchOff   = world.Block{Kind: world.Switch}
	switchOn    = world.Block{Kind: world.Switch, State: world.State{On: true}}
	numberInput = world.Block{Kind: world.Number, Width: 8}
)

// inputFixture is a world that, like the engine, applies flips and refuses those that reach no input.
type inputFixture struct {
	*fixture
	state blocks
}

func newInputFixture(t *testing.T) *inputFixture {
	f := &inputFixture{fixture: newFixture(t), state: blocks{}}
	f.reopen()
	return f
}

func (f *inputFixture) reopen() { f.History = history.New(f.store, grid, f) }

func applyWithFlips(state blocks, batch *world.Batch) error {
	state.apply(batch)
	for _, flip := range batch.Flips {
		block := state[flip.Pos]
		if !block.Kind.Role().IsInput() {
			return fmt.Errorf("flip at %v reaches %v, expected an input", flip.Pos, block.Kind)
		}
		block.On = flip.On
		block.Value = flip.Value
		state[flip.Pos] = block
	}
	return nil
}

func (f *inputFixture) Apply(ctx context.Context, batch *world.Batch, seq uint32) error {
	return errors.Join(applyWithFlips(f.state, batch), f.fixture.Apply(ctx, batch, seq))
}

func (f *inputFixture) applyEdit(author world.PlayerID, batch *world.Batch) uint32 {
	f.must(applyWithFlips(f.state, batch))
	return f.appendEdit(author, batch, 0)
}

func (f *inputFixture) flip(author world.PlayerID, flip world.Flip) uint32 {
	return f.applyEdit(author, &world.Batch{Flips: []world.Flip{flip}})
}

// requireRollback returns the ID of the rollback, or 0 if it changed nothing.
func (f *inputFixture) requireRollback(target history.Target, expected blocks) int {
	f.Helper()
	effect, err := f.RollBack(f.Context(), target)
	if errors.Is(err, history.ErrNoChange) {
		effect.Rollback.ID = 0
		err = nil
	}
	f.must(err)
	if !maps.Equal(f.state, expected) {
		f.Fatalf("%+v left\n%v, expected\n%v", target, f.state, expected)
	}
	return effect.Rollback.ID
}

func TestRollbackRestoresValuesOfBrokenInputs(t *testing.T) {
	f := newInputFixture(t)
	switchPos := getPlotPos(1, 0, 1)
	numberPos := getPlotPos(1, 1, 1)
	f.applyEdit(ada, world.Place(switchPos, switchOff))
	f.applyEdit(ada, world.Place(numberPos, numberInput))
	f.flip(ada, world.Flip{Pos: switchPos, On: true})
	f.flip(ada, world.Flip{Pos: numberPos, Value: 42})
	expected := maps.Clone(f.state)
	first := f.applyEdit(ben, world.Place(switchPos, world.Block{}))
	f.applyEdit(ben, world.Place(numberPos, numberInput))
	f.requireRollback(history.Target{Player: ben, Before: first}, expected)
}

func TestRollbackKeepsLaterFlipsOfOthers(t *testing.T) {
	f := newInputFixture(t)
	pos := getPlotPos(1, 0, 1)
	f.applyEdit(ada, world.Place(pos, numberInput))
	first := f.flip(ben, world.Flip{Pos: pos, Value: 1})
	f.flip(ada, world.Flip{Pos: pos, Value: 2})
	if id := f.requireRollback(history.Target{Player: ben, Before: first}, maps.Clone(f.state)); id != 0 {
		t.Errorf("rollback %d was made, expected none", id)
	}
}

func TestRollbackResolvesValuesPastEarlierRollback(t *testing.T) {
	f := newInputFixture(t)
	pos := getPlotPos(1, 0, 1)
	f.applyEdit(ada, world.Place(pos, switchOff))
	flipped := f.flip(cy, world.Flip{Pos: pos, On: true})
	replaced := f.applyEdit(ben, world.Place(pos, numberInput))
	f.flip(ada, world.Flip{Pos: pos, Value: 7})
	f.requireRollback(history.Target{Player: ben, Before: replaced}, blocks{pos: switchOn})
	f.requireRollback(history.Target{Player: cy, Before: flipped}, blocks{pos: switchOff})
}

// loggedEdit is an edit of the model. A flip records the edit that placed its input.
type loggedEdit struct {
	number, placedBy uint32
	author           world.PlayerID
	pos              world.Pos
	batch            *world.Batch
}

// replayWithout applies the edits that target does not take back. A flip is taken back with the block that it set.
func replayWithout(t *testing.T, edits []loggedEdit, target history.Target) blocks {
	state := blocks{}
	omitted := map[uint32]bool{}
	for _, edit := range edits {
		omitted[edit.number] = omitted[edit.placedBy] || edit.number >= target.Before &&
			(target.Player == 0 || target.Player == edit.author) && (target.Plot == 0 || target.Plot == grid.At(edit.pos))
		if omitted[edit.number] {
			continue
		}
		if err := applyWithFlips(state, edit.batch); err != nil {
			t.Fatal(err)
		}
	}
	return state
}

func TestRollbackMatchesReplayOfInputsAndUndoReverts(t *testing.T) {
	palette := []world.Block{{}, wire, switchOff, switchOn, numberInput, numberInput}
	for seed := range uint64(4) {
		f := newInputFixture(t)
		random := rand.New(rand.NewPCG(seed, 1))
		var edits []loggedEdit
		placedBy := map[world.Pos]uint32{}
		for range 20 {
			for range 10 {
				pos := getPlotPos(1+classrules.PlotNumber(random.IntN(2)), 12+random.Int32N(3), 1)
				edit := loggedEdit{author: ada + world.PlayerID(random.IntN(3)), pos: pos, placedBy: placedBy[pos]}
				switch kind := f.state[pos].Kind; {
				case kind == world.Switch && random.IntN(4) > 0:
					edit.batch = &world.Batch{Flips: []world.Flip{{Pos: pos, On: random.IntN(2) == 0}}}
				case kind == world.Number && random.IntN(4) > 0:
					edit.batch = &world.Batch{Flips: []world.Flip{{Pos: pos, Value: random.Uint32N(256)}}}
				default:
					edit.batch = world.Place(pos, palette[random.IntN(len(palette))])
					edit.placedBy = 0
					placedBy[pos] = f.edits + 1
				}
				edit.number = f.applyEdit(edit.author, edit.batch)
				edits = append(edits, edit)
			}
			first := edits[random.IntN(len(edits))]
			target := []history.Target{{Player: first.author}, {Plot: 1}, {Player: first.author, Plot: 2}}[random.IntN(3)]
			target.Before = first.number
			original := maps.Clone(f.state)
			if id := f.requireRollback(target, replayWithout(t, edits, target)); id != 0 {
				f.reopen()
				f.requireRollback(history.Target{Undo: id}, original)
			}
		}
	}
}
