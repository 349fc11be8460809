package engine_test

import (
	"errors"
	"slices"
	"testing"

	"gatecraft/engine"
	"gatecraft/world"
)

var stone = world.Block{Kind: world.Stone}

func newInternalCommand(action engine.Action, token engine.Token) engine.Command {
	author := engine.Author{Player: world.SystemPlayerID, Role: teacher.Role}
	return engine.Command{Author: author, Action: action, Token: token, Internal: true}
}

// executeCommand runs one step with command, which must complete in it without a log entry.
func (f *fixture) executeCommand(command engine.Command) (engine.Result, error) {
	f.Helper()
	f.next.Commands = append(f.next.Commands, command)
	completions := f.step(0).Completions
	if len(completions) != 1 {
		f.Fatalf("the step has %d completions, expected 1", len(completions))
	}
	return completions[0].Result, completions[0].Err
}

func TestCommandReturnsItsOwnToken(t *testing.T) {
	f := newFlatFixture(t)
	var completed []string
	newToken := func(name string) engine.Token {
		return func(_ engine.Result, err error) {
			if err != nil {
				name += " refused"
			}
			completed = append(completed, name)
		}
	}
	read := engine.Read{Boxes: []world.Box{{Min: world.Pos{Y: 64}, Max: world.Pos{Y: 64}}}}
	f.next.Commands = []engine.Command{
		{Author: student, Action: read, Token: newToken("export")},
		{Author: student, Action: read, Token: newToken("check")},
		{Author: student, Action: engine.Probe{}, Token: newToken("probe")},
		{Author: student, Action: read},
		{Author: student, Action: engine.Edit{Batch: world.Place(world.Pos{X: 3, Y: 64}, stone)}, Token: newToken("edit")},
	}
	changes := f.step(0)
	if len(completed) > 0 {
		t.Fatalf("the engine invoked the tokens %v, expected none", completed)
	}
	for _, completion := range changes.Completions {
		completion.Token.Complete(completion.Result, completion.Err)
	}
	for _, accepted := range changes.Accepted {
		accepted.Token.Complete(engine.EditResult{Number: accepted.Number}, nil)
	}
	if expected := []string{"export", "check", "probe refused", "edit"}; !slices.Equal(completed, expected) {
		t.Errorf("completed = %v, expected %v", completed, expected)
	}
}

func TestEditBarrierBlocksOnlyItsQueue(t *testing.T) {
	f := newFlatFixture(t)
	newEdit := func(seq uint32) engine.Edit {
		return engine.Edit{Batch: world.Place(world.Pos{X: int32(seq), Y: 70}, stone), Seq: seq}
	}
	bypassing := newEdit(2)
	bypassing.BypassesBarrier = true
	f.next.Commands = []engine.Command{
		newInternalCommand(newEdit(1), nil),
		newInternalCommand(bypassing, nil),
		{Author: student, Action: newEdit(3)},
		{Author: student, Action: engine.Inspect{}},
	}
	f.next.EditBarrier = func(world.PlayerID, *world.Batch) bool { return true }
	changes := f.step(0)
	if len(changes.Accepted) != 1 || changes.Accepted[0].Seq != 2 || len(changes.Completions) != 0 {
		t.Fatalf("behind the barrier: accepted %+v and completed %+v, expected only edit 2",
			changes.Accepted, changes.Completions)
	}
	changes = f.step(0)
	if len(changes.Accepted) != 2 || len(changes.Completions) != 1 {
		t.Errorf("without the barrier: %d edits and %d completions, expected 2 and 1",
			len(changes.Accepted), len(changes.Completions))
	}
}

func TestEditWithStaleVersionIsRefused(t *testing.T) {
	f := newFlatFixture(t)
	pos := world.Pos{X: 3, Y: 70}
	distant := world.Pos{X: 900, Y: 1}
	f.mustApply(student, world.Place(pos, stone))
	read := engine.Read{Boxes: []world.Box{{Min: pos, Max: pos}, {Min: distant, Max: distant}}}
	result, err := f.executeCommand(newInternalCommand(read, nil))
	if err != nil {
		t.Fatal(err)
	}
	versions := map[world.ChunkPos]uint32{}
	for index, region := range result.(engine.ReadResult).Regions {
		chunks, err := region.Chunks(f.readChunk)
		corner := read.Boxes[index].Min
		if err != nil || len(chunks) != 1 || !chunks[0].Kind(corner.Cell()).Spec().Solid {
			t.Fatalf("the region at %v has %d chunks and error %v, expected one with a solid block", corner, len(chunks), err)
		}
		versions[corner.Chunk()] = chunks[0].Version
	}
	command := newInternalCommand(engine.Edit{Batch: world.Place(pos, world.Block{}), Versions: versions}, nil)
	f.next.Commands = []engine.Command{command}
	if accepted := f.step(0).Accepted; len(accepted) != 1 {
		t.Fatalf("accepted %d edits with current versions, expected 1", len(accepted))
	}
	if _, err := f.executeCommand(command); !errors.Is(err, engine.ErrVersionConflict) {
		t.Errorf("error = %v, expected ErrVersionConflict", err)
	}
}
