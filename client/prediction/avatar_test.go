package prediction_test

import (
	"testing"
	"time"

	"gatecraft/client/prediction"
	"gatecraft/engine/movement"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

var (
	now       = time.Unix(1000, 0)
	forward   = world.Controls{Keys: world.KeyForward}
	spawnBody = world.Body{Feet: world.Pos{Y: 64}.BottomCenter(), OnGround: true}
)

// flatTerrain is stone below y = 64 and air above.
type flatTerrain struct{ isUnloaded bool }

func (f *flatTerrain) Chunk(pos world.ChunkPos) *world.Chunk {
	switch {
	case f.isUnloaded:
		return nil
	case pos.Origin().Y < 64:
		return world.UniformChunk(world.Stone)
	default:
		return world.UniformChunk(world.Air)
	}
}

// simulateWalk returns body after stepCount steps forward, as the server computes it.
func simulateWalk(body world.Body, stepCount int) world.Body {
	for range stepCount {
		body = movement.Step(body, forward, &flatTerrain{})
	}
	return body
}

// newWalkedAvatar returns an avatar that was given stepCount steps forward from spawnBody, none acknowledged.
func newWalkedAvatar(terrain *flatTerrain, stepCount int) *prediction.Avatar {
	avatar := prediction.NewAvatar(terrain)
	avatar.Reset(spawnBody)
	for range stepCount {
		avatar.Move(forward, now, nil)
	}
	return avatar
}

func expectBody(t *testing.T, avatar *prediction.Avatar, expected world.Body) {
	t.Helper()
	if actual := avatar.Body(); actual != expected {
		t.Errorf("body is %+v, expected %+v", actual, expected)
	}
}

func TestMovePredictsAndSendsInputs(t *testing.T) {
	avatar := newWalkedAvatar(&flatTerrain{}, 3)
	expected := simulateWalk(spawnBody, 3)
	expectBody(t, avatar, expected)
	var input protocol.Input
	if err := input.Unpack(avatar.AppendDueInput(nil, now)); err != nil {
		t.Fatal(err)
	}
	if input.Last != 3 || len(input.Controls) != 3 || input.Checksum != protocol.Checksum(expected) {
		t.Errorf("input is %+v, expected 3 controls and the checksum of the body", input)
	}
	if delay := avatar.AckDelay(now.Add(time.Second)); delay != time.Second {
		t.Errorf("AckDelay is %v, expected 1s", delay)
	}
}

func TestMoveSendsNothingAtRestOrWhenBlocked(t *testing.T) {
	avatar := newWalkedAvatar(&flatTerrain{}, 0)
	avatar.Move(world.Controls{}, now, nil)
	avatar.Move(forward, now, func(_, _ world.Vec) bool { return true })
	expectBody(t, avatar, spawnBody)
	if due := avatar.NextSendTime(); !due.IsZero() {
		t.Errorf("a datagram is due at %v, expected none", due)
	}
}

func TestMoveStopsWhenUplinkIsFull(t *testing.T) {
	avatar := newWalkedAvatar(&flatTerrain{}, protocol.MaxInputs+5)
	expectBody(t, avatar, simulateWalk(spawnBody, protocol.MaxInputs))
}

func TestCorrectionReappliesUnacknowledgedInputs(t *testing.T) {
	avatar := newWalkedAvatar(&flatTerrain{}, 5)
	corrected := spawnBody
	corrected.Feet.X += 10 * world.Unit
	avatar.HandleUpdate(&protocol.Update{Header: protocol.Header{Seq: 2, Input: 3}, Self: &corrected}, now)
	expectBody(t, avatar, simulateWalk(corrected, 2))

	isNewest := avatar.HandleUpdate(&protocol.Update{Header: protocol.Header{Seq: 1}, Self: &spawnBody}, now)
	if isNewest {
		t.Error("an older update was accepted")
	}
	expectBody(t, avatar, simulateWalk(corrected, 2))
}

func TestResetReplaysMissedInputs(t *testing.T) {
	terrain := &flatTerrain{}
	avatar := newWalkedAvatar(terrain, 10)
	avatar.Reset(simulateWalk(spawnBody, 4))
	avatar.Move(forward, now, nil)
	terrain.isUnloaded = true
	avatar.ReplayInputs(100, now)
	expectBody(t, avatar, simulateWalk(spawnBody, 4))

	terrain.isUnloaded = false
	if count := avatar.ReplayInputs(2, now); count != 2 {
		t.Errorf("replayed %d inputs, expected 2", count)
	}
	// The connection is lost again when the server has had one of the replayed inputs.
	avatar.Reset(simulateWalk(spawnBody, 5))
	if count := avatar.ReplayInputs(100, now); count != 5 || !avatar.IsReplaying() {
		t.Errorf("replayed %d inputs, expected 5 and a wait for their acknowledgement", count)
	}
	avatar.HandleUpdate(&protocol.Update{Header: protocol.Header{Seq: 1, Input: 5}}, now)
	avatar.ReplayInputs(100, now)
	if avatar.IsReplaying() {
		t.Error("the replay continues after every input was acknowledged")
	}
	expectBody(t, avatar, simulateWalk(spawnBody, 10))
}

func TestResetAcceptsTeleport(t *testing.T) {
	avatar := newWalkedAvatar(&flatTerrain{}, 10)
	teleported := spawnBody
	teleported.TeleportCount++
	avatar.Reset(teleported)
	expectBody(t, avatar, teleported)
	if avatar.IsReplaying() {
		t.Error("inputs from before the teleport are replayed")
	}
}
