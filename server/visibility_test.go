package server_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/avatarsync"
	"gatecraft/server/presence"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
)

// visibilityFixture is a class in which Ada has built a switch, a chip, a lamp and a stone next to Bo.
type visibilityFixture struct {
	*classFixture
	owner, outsider           *client.Client
	input, chip, lamp, marker world.Pos
	design                    *world.Design
}

// runOnServerAndFollower runs test against one server, and against a cluster with the outsider on a follower.
func runOnServerAndFollower(t *testing.T, test func(*visibilityFixture)) {
	t.Parallel()
	t.Run("server", func(t *testing.T) {
		t.Parallel()
		test(newVisibilityFixture(start(t, server.Config{Terrain: "classroom"})))
	})
	t.Run("follower", func(t *testing.T) {
		t.Parallel()
		cluster := startCluster(t, 2, server.Config{Terrain: "classroom"})
		f := newVisibilityFixture(cluster.fixture)
		if cluster.findNodeOf(f.outsider) == cluster.waitForOwner() {
			t.Fatal("the outsider is on the owner node, expected a follower")
		}
		test(f)
	})
}

func newVisibilityFixture(base *fixture) *visibilityFixture {
	f := &visibilityFixture{classFixture: &classFixture{base, map[string]classrules.Card{}}}
	cards := f.runCommand(classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("Ada", "Bo")}).Cards
	for _, card := range cards {
		f.cards[card.ID] = card
	}
	f.owner = f.joinStudent("Ada")
	f.outsider = f.joinStudent("Bo")
	f.input = f.getPositionNearGate(f.owner).Add(world.Pos{X: 6, Z: -4})
	f.chip = f.input.Add(world.Pos{X: 1})
	f.lamp = f.input.Add(world.Pos{X: 2})
	f.marker = f.input.Add(world.Pos{X: 4})

	var inside world.BatchBuilder
	inside.Set(world.Pos{}, world.Block{Kind: world.Switch, Label: "A"})
	inside.Set(world.Pos{X: 1}, world.Block{Kind: world.Not, Facing: world.East})
	inside.Set(world.Pos{X: 2}, world.Block{Kind: world.Lamp, Label: "Y"})
	var err error
	f.design, err = world.PackChip("Inverter", inside.Batch(), []world.Pos{{}}, []world.Pos{{X: 2}})
	f.must(err)

	var circuit world.BatchBuilder
	circuit.Set(f.input, world.Block{Kind: world.Switch, Label: "secret"})
	circuit.SetRow(f.chip, f.design.Block(world.East))
	circuit.Set(f.lamp, world.Block{Kind: world.Lamp})
	circuit.Set(f.marker, world.Block{Kind: world.Stone})
	f.must(f.owner.Apply(circuit.Batch()).Wait(f.ctx))
	f.gatherClients(f.owner, f.outsider)
	f.waitUntil(f.outsider, "the move to Ada's plot", func() bool {
		return f.outsider.Rules().Grid.At(f.outsider.Body().Feet.Block()) == f.owner.Status().Plot
	})
	return f
}

// runAsOwner executes action as Ada, without the rate limit of her connection.
func (f *visibilityFixture) runAsOwner(action classrules.Action, ids ...string) {
	f.Helper()
	_, err := f.Do(f.ctx, f.owner.Principal(), f.makeCommand(action, ids...))
	f.must(err)
}

// waitForVisibility waits until viewer's replica of the circuit is what expected stands for.
func (f *visibilityFixture) waitForVisibility(viewer *client.Client, expected classrules.Visibility) {
	f.Helper()
	f.waitUntil(viewer, "the expected replica of Ada's circuit", func() bool {
		chunk := viewer.Chunk(f.chip.Chunk())
		if chunk.Blocks == nil {
			return false
		}
		if expected == classrules.TerrainOnly {
			kind, uniform := chunk.Blocks.Uniform()
			return uniform && kind == world.Air && chunk.Blocks.Version == 0 && len(chunk.On) == 0 &&
				viewer.Block(f.chip.Step(world.Down)).Kind == world.Grass
		}
		expectedDesign := f.design
		if expected == classrules.SealedChips {
			expectedDesign = f.design.Seal()
		}
		return viewer.Block(f.chip).Design == expectedDesign && viewer.Block(f.input).Label == "secret" &&
			viewer.Block(f.marker).Kind == world.Stone && viewer.Lit(f.lamp)
	})
}

func (f *visibilityFixture) setOutsiderRole(role classrules.Role) {
	f.Helper()
	command := f.makeCommand(classrules.SetRole, "Bo")
	command.Role = role
	f.runCommand(command)
	f.waitUntil(f.outsider, "the new role", func() bool { return f.outsider.Role() == role })
}

func TestVisibilityFollowsSharing(t *testing.T) {
	runOnServerAndFollower(t, func(f *visibilityFixture) {
		f.waitForVisibility(f.outsider, classrules.TerrainOnly)
		for _, step := range []struct {
			action   classrules.Action
			guests   []string
			expected classrules.Visibility
		}{
			{classrules.Show, nil, classrules.SealedChips},
			{classrules.Share, nil, classrules.FullDetail},
			{classrules.Show, nil, classrules.SealedChips},
			{classrules.Unshare, nil, classrules.TerrainOnly},
			{classrules.Share, []string{"Bo"}, classrules.FullDetail},
			{classrules.Unshare, nil, classrules.TerrainOnly},
		} {
			f.runAsOwner(step.action, step.guests...)
			f.waitForVisibility(f.outsider, step.expected)
			f.waitForVisibility(f.owner, classrules.FullDetail)
		}
		if resumeCount := f.outsider.Resumes(); resumeCount != 0 {
			f.Errorf("the outsider reconnected %d times, expected 0", resumeCount)
		}
	})
}

func TestVisibilityFollowsPairsRolesAndDeletion(t *testing.T) {
	runOnServerAndFollower(t, func(f *visibilityFixture) {
		f.runCommand(f.makeCommand(classrules.Pair, "Ada", "Bo"))
		f.waitForVisibility(f.outsider, classrules.FullDetail)
		f.runCommand(f.makeCommand(classrules.Unpair, "Bo"))
		f.waitForVisibility(f.outsider, classrules.TerrainOnly)
		f.setOutsiderRole(classrules.Assistant)
		f.waitForVisibility(f.outsider, classrules.FullDetail)
		f.setOutsiderRole(classrules.Visitor)
		f.waitForVisibility(f.outsider, classrules.TerrainOnly)
		f.runAsOwner(classrules.Share)
		f.waitForVisibility(f.outsider, classrules.SealedChips)
		f.runCommand(f.makeCommand(classrules.Delete, "Ada"))
		f.waitForVisibility(f.outsider, classrules.TerrainOnly)
	})
}

func TestVisibilitySurvivesFailover(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, 2, server.Config{Terrain: "classroom"})
	f := newVisibilityFixture(cluster.fixture)
	// This node reads the plots from a snapshot, and not from journal entries.
	cluster.addNode(t.TempDir())
	cluster.removeNode(cluster.waitForOwner())
	f.waitUntil(f.outsider, "the resume", func() bool { return f.outsider.Resumes() > 0 && f.outsider.Connected() })
	f.waitForVisibility(f.outsider, classrules.TerrainOnly)
	_, err := f.owner.Do(f.ctx, classrules.Command{Action: classrules.Show})
	f.must(err)
	f.waitForVisibility(f.outsider, classrules.SealedChips)
}

func TestShownPlotSendsEditsAndSignalsButNoDesign(t *testing.T) {
	runOnServerAndFollower(t, func(f *visibilityFixture) {
		f.runAsOwner(classrules.Show)
		f.waitForVisibility(f.outsider, classrules.SealedChips)
		f.must(f.owner.Set(f.input, true).Wait(f.ctx))
		f.waitUntil(f.outsider, "the flip", func() bool { return f.outsider.Lit(f.input) && !f.outsider.Lit(f.lamp) })

		rom, err := world.NewFilledMemory(world.ROM, world.Memory{AddressBits: 2, DataBits: 8},
			slices.All([]uint32{42}))
		f.must(err)
		romPos := f.input.Add(world.Pos{Z: -3})
		f.must(f.owner.Place(romPos, rom.Block(world.East)).Wait(f.ctx))
		f.waitUntil(f.outsider, "the patch", func() bool { return f.outsider.Block(romPos).Kind == world.ROM })
		if design := f.outsider.Block(romPos).Design; design.Memory != nil || design.ID == rom.ID {
			f.Errorf("the patch discloses the ROM: %+v", design)
		}

		_, err = f.outsider.Export(f.ctx, world.BoxOf(f.input, f.lamp))
		f.expectErrorContaining(err, "not shared")
		f.expectErrorContaining(f.outsider.Set(f.input, false).Wait(f.ctx), "not shared")
		copied := world.Place(f.getPositionNearGate(f.outsider), f.outsider.Block(f.chip))
		f.expectErrorContaining(blueprint.Write(f.Output(), copied, copied.Bounds()), "is hidden")
		f.runCommand(f.makeCommand(classrules.SendHome, "Bo"))
		f.expectErrorContaining(f.outsider.Apply(copied).Wait(f.ctx), "is hidden")
	})
}

func TestInspectNeedsVisibility(t *testing.T) {
	runOnServerAndFollower(t, func(f *visibilityFixture) {
		probePoints := []world.ProbePoint{{Pos: f.input, Record: true}}
		_, err := f.outsider.Inspect(f.ctx, probePoints)
		f.expectErrorContaining(err, "is private")
		f.runAsOwner(classrules.Show)
		_, err = f.outsider.Inspect(f.ctx, probePoints)
		f.must(err)

		f.runAsOwner(classrules.Unshare)
		for _, on := range []bool{true, false} {
			f.must(f.owner.Set(f.input, on).Wait(f.ctx))
			f.waitUntil(f.owner, "the lamp", func() bool { return f.owner.Lit(f.lamp) != on })
		}
		f.runAsOwner(classrules.Show)
		traces, err := f.outsider.Inspect(f.ctx, probePoints)
		f.must(err)
		if len(traces[0].Spans) != 0 {
			f.Errorf("the lead recorded %v while the plot was private, expected nothing", traces[0].Spans)
		}
	})
}

// walkEast moves walker east for tickCount ticks, and returns its x once the server has the same position.
// It fails the test if the server corrects the client's prediction.
func (f *visibilityFixture) walkEast(walker *client.Client, tickCount int) int32 {
	f.Helper()
	controls := world.Controls{Keys: world.KeyForward, Look: world.LookAlong(world.Vec{X: 1})}
	ticker := time.NewTicker(world.Tick)
	defer ticker.Stop()
	for range tickCount {
		<-ticker.C
		walker.Move(controls)
	}
	controls.Keys = 0
	walker.Move(controls)
	predicted := walker.Body().Feet
	f.waitUntil(walker, "the predicted position on the server", func() bool {
		avatars, err := f.Within(f.ctx, avatarsync.Everywhere)
		return err == nil && slices.ContainsFunc(avatars, func(avatar avatarsync.AvatarInfo) bool {
			return avatar.Player == walker.ID() && avatar.Body.Feet == predicted
		})
	})
	return predicted.Block().X
}

func TestAvatarCollidesOnlyWithVisibleBlocks(t *testing.T) {
	runOnServerAndFollower(t, func(f *visibilityFixture) {
		origin := f.outsider.Body().Feet.Block()
		f.waitUntil(f.outsider, "the terrain", func() bool {
			return !slices.ContainsFunc(world.GetColumnOffsets(2), func(offset world.ColumnPos) bool {
				return !f.outsider.Loaded(origin.Chunk().Column().Add(offset).Chunk(0).Origin())
			})
		})
		var walls world.BatchBuilder
		for _, offset := range []world.Pos{{X: 2}, {X: 2, Y: 1}, {X: 6}, {X: 6, Y: 1}} {
			walls.Set(origin.Add(offset), world.Block{Kind: world.Stone})
		}
		f.must(f.owner.Apply(walls.Batch()).Wait(f.ctx))
		if x := f.walkEast(f.outsider, 12); x != origin.X+4 {
			f.Fatalf("on the private plot the outsider stopped at x=%d, expected %d", x, origin.X+4)
		}
		f.runAsOwner(classrules.Show)
		wall := origin.Add(world.Pos{X: 6})
		f.waitUntil(f.outsider, "the wall", func() bool { return f.outsider.Block(wall).Kind == world.Stone })
		if x := f.walkEast(f.outsider, 12); x != origin.X+5 {
			f.Errorf("on the shown plot the outsider stopped at x=%d, expected %d", x, origin.X+5)
		}
	})
}

// The client library drops signals that it has no blocks for, so this test reads the connection itself.
func TestPrivatePlotIsNotSent(t *testing.T) {
	t.Parallel()
	f := newVisibilityFixture(start(t, server.Config{Terrain: "classroom"}))
	clock := world.Block{Kind: world.Clock, Every: 4}
	f.must(f.owner.Place(f.input.Add(world.Pos{Z: -3}), clock).Wait(f.ctx))
	f.outsider.Close()
	conn := f.dial()
	conn.send(&protocol.Hello{Version: protocol.Version, Code: f.cards["Bo"].Code, Name: "Bo", Radius: 4, Session: 7})
	grid := f.owner.Rules().Grid
	plot := f.owner.Status().Plot
	checkChunk := func(route string, pos world.ChunkPos) {
		if grid.At(pos.Origin()) == plot {
			t.Errorf("%s discloses chunk %v of the private plot", route, pos)
		}
	}
	// readUntil checks each message on the stream, up to the one that loads or patches the column of pos.
	readUntil := func(pos world.Pos) {
		for reached := false; !reached; {
			message, err := protocol.Read(conn.stream, protocol.MaxServerMessage)
			f.must(err)
			switch message := message.(type) {
			case *protocol.Column:
				var column world.Column
				f.must(world.UnpackChunks(message.Chunks, column[:]))
				for y, chunk := range column {
					if chunk.Version != 0 || chunk.StripParts() != chunk {
						checkChunk("a column", message.Pos.Chunk(y))
					}
				}
				reached = message.Pos == pos.Chunk().Column()
			case *protocol.Patch:
				batch, err := world.UnpackBatch(message.Batch, world.MaxBatchBytes)
				f.must(err)
				checkChunk("a patch", batch.Patches[0].Chunk)
				reached = batch.Patches[0].Chunk == pos.Chunk()
			case *protocol.Signals:
				frame, err := protocol.UnpackFrame(message.Frame)
				f.must(err)
				checkChunk("a frame on the stream", frame.Chunk)
			}
		}
	}
	readUntil(f.input)
	// One clock goes in a chunk that has had no signals yet, and one on the commons marks the end.
	f.must(f.owner.Place(f.input.Add(world.Pos{Y: 16}), clock).Wait(f.ctx))
	commonsPos := f.input.Add(world.Pos{Z: 50})
	f.must(f.joinAsTool().Place(commonsPos, clock).Wait(f.ctx))
	readUntil(commonsPos)
	for frameCount := 0; frameCount < 3; {
		datagram, err := conn.ReceiveDatagram(f.ctx)
		f.must(err)
		var update protocol.Update
		f.must(update.Unpack(datagram))
		for _, frame := range update.Frames {
			checkChunk("a datagram", frame.Chunk)
			if frame.Chunk == commonsPos.Chunk() {
				frameCount++
			}
		}
	}
}

// readPresenceHeight returns the y at which the presence API stands a new avatar above pos.
func (f *visibilityFixture) readPresenceHeight(ctx context.Context, pos world.Pos) int32 {
	f.Helper()
	url := strings.TrimSuffix(f.MetricsURL(), "/metrics") + presence.Path
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // The library closes it.
	f.must(err)
	defer func() { _ = conn.CloseNow() }()
	hello := fmt.Sprintf(`{"type":"hello","key":%q,"name":"Rover","x":%d,"z":%d}`, f.Presence().Key, pos.X, pos.Z)
	f.must(conn.Write(ctx, websocket.MessageText, []byte(hello)))
	var welcome struct{ You struct{ Y float64 } }
	f.must(wsjson.Read(ctx, conn, &welcome))
	return int32(welcome.You.Y)
}

func TestPresenceHeightIgnoresPrivateBlocks(t *testing.T) {
	t.Parallel()
	f := newVisibilityFixture(start(t, server.Config{Terrain: "classroom"}))
	// The API reads the world file, which has the blocks after a restart.
	f.must(f.Close())
	f.startServer()
	if height := f.readPresenceHeight(f.ctx, f.marker); height != f.marker.Y {
		t.Errorf("on the private plot the avatar is at y=%d, expected %d", height, f.marker.Y)
	}
	f.runAsOwner(classrules.Show)
	f.waitUntil(nil, "the new height", func() bool { return f.readPresenceHeight(f.ctx, f.marker) == f.marker.Y+1 })
}
