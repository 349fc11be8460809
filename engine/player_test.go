package engine_test

import (
	"maps"
	"strings"
	"testing"

	"gatecraft/ecs"
	"gatecraft/engine"
	"gatecraft/world"
)

func TestTeleportMovesBodyAndView(t *testing.T) {
	f := newFlatFixture(t)
	look := world.Look{Yaw: 1000}
	underground := engine.Teleport{
		Player: student.Player, Feet: world.Pos{X: 5, Y: 60}.BottomCenter(), Look: &look, AvoidSolids: true,
	}
	f.next.Commands = []engine.Command{newInternalCommand(underground, nil)}
	expected := world.Body{Feet: world.Pos{X: 5, Y: 64}.BottomCenter(), Look: look, TeleportCount: 1}
	avatars := f.step(0).Avatars
	if len(avatars) != 1 || avatars[0] != (engine.Avatar{Player: student.Player, Body: expected}) {
		t.Fatalf("avatars = %+v, expected one teleported to %+v", avatars, expected)
	}

	expected = world.Body{Feet: world.Pos{X: 900, Y: 60}.BottomCenter(), Look: look, TeleportCount: 2}
	f.next.Commands = []engine.Command{
		newInternalCommand(engine.Teleport{Player: student.Player, Feet: expected.Feet}, nil),
	}
	if requests := f.step(0).ColumnRequests; len(requests) != len(world.GetColumnOffsets(2)) {
		t.Errorf("requested %d columns, expected %d", len(requests), len(world.GetColumnOffsets(2)))
	}
	if body, _ := f.Body(student.Player); body != expected {
		t.Errorf("body = %+v, expected %+v", body, expected)
	}
}

func TestTeleportValidation(t *testing.T) {
	f := newFlatFixture(t)
	inside := world.Pos{X: 5, Y: 70}.BottomCenter()
	own := engine.Teleport{Player: student.Player, Feet: inside}
	absent := engine.Teleport{Player: 9, Feet: inside}
	belowWorld := engine.Teleport{Player: student.Player, Feet: world.Pos{Y: -1}.BottomCenter()}
	for name, test := range map[string]struct {
		command   engine.Command
		isRefused bool
	}{
		"by a student":    {engine.Command{Author: student, Action: own}, true},
		"out of bounds":   {engine.Command{Author: teacher, Action: belowWorld}, true},
		"without avatar":  {engine.Command{Author: teacher, Action: absent}, true},
		"on another node": {engine.Command{Author: teacher, Action: absent, Scene: &engine.Scene{}}, false},
	} {
		if _, err := f.executeCommand(test.command); (err != nil) != test.isRefused {
			t.Errorf("%s: error = %v, expected refusal: %v", name, err, test.isRefused)
		}
		if body, _ := f.Body(student.Player); body != spawn {
			t.Errorf("%s: body = %+v, expected %+v", name, body, spawn)
		}
	}
}

func TestMovementInputIsConsumedOnce(t *testing.T) {
	f := newFlatFixture(t)
	joinStudents(f, secondStudent)
	forward := []world.Controls{{Keys: world.KeyForward}}
	f.next.Moves = []engine.Move{{Player: student.Player, Controls: forward}, {Player: student.Player, Controls: forward}}
	avatars := f.step(0).Avatars
	if len(avatars) != 1 || avatars[0].Steps != 2 || avatars[0].Body.Feet.Z != spawn.Feet.Z+2*avatars[0].Stride.Z {
		t.Fatalf("avatars = %+v, expected one that moved two strides", avatars)
	}
	expected := avatars[0].Body
	f.next.Moves = []engine.Move{{Player: secondStudent.Player, Controls: forward}}
	f.step(0)
	if body, _ := f.Body(student.Player); body != expected || body == spawn {
		t.Errorf("body = %+v, expected %+v", body, expected)
	}
	f.next.Leaves = []engine.Author{student}
	f.step(0)
	if _, found := f.Body(student.Player); found {
		t.Error("the player still has a body after leaving")
	}
}

func TestRemoteAvatarBlocksPlacementAlongItsMotion(t *testing.T) {
	f := newFlatFixture(t)
	const remotePlayer = 9
	start := world.Pos{X: 4, Y: 64}
	motion := ecs.LinearMotion{Tick: f.step(0).Tick, Feet: start.BottomCenter(), Velocity: world.Point{Z: world.Unit}}
	// The entry for the local student is overridden by the local body.
	f.next.RemoteAvatarUpdates = []engine.RemoteAvatarUpdate{
		{Player: remotePlayer, Motion: motion}, {Player: student.Player, Motion: motion},
	}
	f.mustApply(student, world.Place(start, stone))
	occupied := start.Add(world.Pos{Z: 2})
	err := f.applyBatch(student, world.Place(occupied, stone))
	if err == nil || !strings.Contains(err.Error(), "standing") {
		t.Errorf("error = %v, expected that someone is standing at %v", err, occupied)
	}
	expected := map[world.PlayerID]world.Body{student.Player: spawn, remotePlayer: {Feet: occupied.BottomCenter()}}
	if bodies := maps.Collect(f.Bodies()); !maps.Equal(bodies, expected) {
		t.Errorf("bodies = %v, expected %v", bodies, expected)
	}
	f.next.RemoteAvatarUpdates = []engine.RemoteAvatarUpdate{{Player: remotePlayer, Removed: true}}
	f.mustApply(student, world.Place(start.Add(world.Pos{Z: 3}), stone))
}
