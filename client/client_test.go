package client_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// testTimeout only turns a hang into a failure.
const testTimeout = time.Minute

// fixture is a real server on loopback with flat terrain.
type fixture struct {
	*testing.T
	ctx    context.Context
	server *server.Server
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	s, err := server.Start(ctx, server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", Terrain: "flat"})
	f := &fixture{t, ctx, s}
	f.must(err)
	t.Cleanup(func() { f.must(s.Close()) })
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// joinPlayer joins with the invite, and waits for the columns around the player.
func (f *fixture) joinPlayer(options client.Options) *client.Client {
	f.Helper()
	options.Link = f.server.Invite()
	options.Radius = 2
	c, err := client.Join(f.ctx, options)
	f.must(err)
	f.Cleanup(c.Close)
	for _, offset := range world.GetColumnOffsets(options.Radius) {
		f.must(c.Await(f.ctx, func() bool { return c.Blocks(c.Body().Feet.Column().Add(offset).Chunk(0)) != nil }))
	}
	return c
}

func TestPlaceIsPredictedAndReplicated(t *testing.T) {
	f := newFixture(t)
	received := make(chan world.Pos, 1)
	author := f.joinPlayer(client.Options{Name: "Ada"})
	viewer := f.joinPlayer(client.Options{Name: "Bo", OnBlock: func(pos world.Pos, _ world.Block) { received <- pos }})
	pos := author.Body().Feet.Block().Add(world.Pos{X: 4})
	receipt := author.Place(pos, world.Block{Kind: world.Glass})
	if kind := author.Block(pos).Kind; kind != world.Glass {
		t.Errorf("the author shows %v at once, expected glass", kind)
	}
	f.must(receipt.Wait(f.ctx))
	f.must(viewer.Await(f.ctx, func() bool { return viewer.Block(pos).Kind == world.Glass }))
	if len(received) != 1 || <-received != pos {
		t.Errorf("OnBlock was not called for %v before the block could be read", pos)
	}
}

func TestRefusedEditIsRevertedWithNotice(t *testing.T) {
	f := newFixture(t)
	c := f.joinPlayer(client.Options{Name: "Ada"})
	feet := c.Body().Feet.Block()
	err := c.Place(feet, world.Block{Kind: world.Stone}).Wait(f.ctx)
	refusal, isRefusal := errors.AsType[client.Refusal](err)
	if !isRefusal || c.Block(feet).Kind != world.Air || c.Unanswered() != 0 {
		t.Fatalf("error %v and block %v, expected a refusal and air", err, c.Block(feet).Kind)
	}
	if messages := c.TakeMessages(); !slices.Contains(messages, client.Message{Text: string(refusal)}) {
		t.Errorf("messages are %v, expected the refusal", messages)
	}
}

func TestMoveAndChatReachOtherPlayers(t *testing.T) {
	f := newFixture(t)
	mover := f.joinPlayer(client.Options{Name: "Ada"})
	viewer := f.joinPlayer(client.Options{Name: "Bo"})
	start := mover.Body().Feet.Vec()
	for range 5 {
		mover.Move(world.Controls{Keys: world.KeyForward})
	}
	mover.Move(world.Controls{})
	end := mover.Body().Feet.Vec()
	if distance := end.Sub(start).Length(); distance < 1.4 {
		t.Errorf("five steps moved %.2f blocks, expected 1.5", distance)
	}
	f.must(mover.Say("hello"))
	f.must(viewer.Await(f.ctx, func() bool {
		return slices.Contains(viewer.TakeMessages(), client.Message{From: "Ada", Text: "hello"})
	}))
	// Extrapolated positions also change between messages, so Await cannot wait for them.
	isAtEnd := func(p client.Player) bool { return p.Name == "Ada" && p.Feet.Sub(end).Length() < 0.25 }
	for !slices.ContainsFunc(viewer.Players(), isAtEnd) {
		f.must(f.ctx.Err())
		time.Sleep(world.Tick)
	}
}

func TestRulesFollowClassCommands(t *testing.T) {
	f := newFixture(t)
	student := f.joinPlayer(client.Options{Name: "Ada"})
	teacher, err := client.Join(f.ctx, client.Options{Link: f.server.TeacherLink()})
	f.must(err)
	defer teacher.Close()
	freeze := classrules.Command{Action: classrules.Freeze}
	_, err = student.Do(f.ctx, freeze)
	if _, isRefusal := errors.AsType[client.Refusal](err); !isRefusal {
		t.Errorf("a student's freeze gave %v, expected a refusal", err)
	}
	rulesBefore := student.Rules()
	_, err = teacher.Do(f.ctx, freeze)
	f.must(err)
	f.must(student.Await(f.ctx, func() bool { return student.Status().Frozen }))
	if !student.Rules().Frozen || rulesBefore.Frozen {
		t.Error("expected the new rules to be frozen, and the earlier snapshot to be unchanged")
	}
}

func TestCheckLabReportsOnStartingPlot(t *testing.T) {
	f := newFixture(t)
	c := f.joinPlayer(client.Options{Name: "Ada"})
	labs, err := c.Labs(f.ctx)
	f.must(err)
	view := labs[0]
	corner := c.Body().Feet.Block().Add(world.Pos{X: 2, Y: -1})
	var builder world.BatchBuilder
	builder.SetAll(view.Start(), corner)
	f.must(c.Apply(builder.Batch()).Wait(f.ctx))
	f.must(c.StartLab(f.ctx, view.ID, corner))
	report, err := c.CheckLab(f.ctx, view.ID, view.Box(corner))
	f.must(err)
	labs, err = c.Labs(f.ctx)
	f.must(err)
	progress := labs[0].Progress
	if report.Passed || report.Problem == "" || progress.Attempts != 1 || progress.Corner != corner {
		t.Errorf("report %+v and progress %+v, expected one failed attempt at %v", report, progress, corner)
	}
}

func TestCloseEndsEveryCall(t *testing.T) {
	f := newFixture(t)
	c := f.joinPlayer(client.Options{Name: "Ada"})
	c.Close()
	for call, err := range map[string]error{
		"Err":   c.Err(),
		"Await": c.Await(f.ctx, func() bool { return false }),
		"Place": c.Place(world.Pos{Y: 70}, world.Block{Kind: world.Stone}).Wait(f.ctx),
	} {
		if !errors.Is(err, client.ErrClosed) {
			t.Errorf("%s returned %v, expected ErrClosed", call, err)
		}
	}
	sayErr := c.Say("hello")
	if c.Connected() || sayErr == nil {
		t.Error("the client is still connected")
	}
}
