package tunnel

import (
	"net"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// Upstream is a node's end of a player's tunnel.
type Upstream struct{ frames *framedPipe }

// Open starts the tunnel of the client at the address peer, and sends hello. [Upstream.Receive] reports any error.
func Open(pipe net.Conn, peer string, hello *protocol.Hello) Upstream {
	u := Upstream{newFramedPipe(pipe)}
	if u.frames.writeFrame(kindOpen, []byte(peer)) == nil {
		_ = u.Send(protocol.Append(nil, hello), nil)
	}
	return u
}

// Send forwards a part of the client's stream. scene is where the player and those near them were, or nil for a client
// without an avatar.
func (u Upstream) Send(stream []byte, scene *engine.Scene) error {
	if scene == nil {
		return u.frames.writeFrame(kindRequests, []byte{0}, stream)
	}
	bodies := world.AppendBody(codec.AppendUint(nil, 1+len(scene.Others)), scene.Self)
	for _, body := range scene.Others {
		bodies = world.AppendBody(bodies, body)
	}
	return u.frames.writeFrame(kindRequests, bodies, stream)
}

func readScene(r *codec.Reader) *engine.Scene {
	bodies := make([]world.Body, r.Count(1))
	for i := range bodies {
		bodies[i] = world.ReadBody(r)
	}
	if len(bodies) == 0 {
		return nil
	}
	return &engine.Scene{Self: bodies[0], Others: bodies[1:]}
}

// OwnerMessage is what the owner has for a player. Either Messages or Teleport is set.
type OwnerMessage struct {
	// Messages are whole. The client must have been sent the edit with the number After first.
	Messages []byte
	After    uint64
	Teleport *engine.Teleport
}

// Receive blocks for the owner's next message. If the owner has ended the session, the error is a
// *[protocol.CloseError].
func (u Upstream) Receive() (message OwnerMessage, err error) {
	k, r, err := u.frames.readFrame()
	switch {
	case err != nil:
		return message, err
	case k == kindMessages:
		message.After = r.Uint64()
		message.Messages = r.Take(r.Len())
	case k == kindTeleport:
		message.Teleport = readTeleport(r)
	case k == kindClose:
		return message, readCloseError(r)
	default:
		return message, errUnexpectedFrame
	}
	return message, r.Close()
}

// readTeleport decodes the payload of [Conn.Teleport]. It leaves Player unset.
func readTeleport(r *codec.Reader) *engine.Teleport {
	target := world.ReadBody(r)
	teleport := &engine.Teleport{Feet: target.Feet}
	if r.Bool() {
		teleport.Look = &target.Look
	}
	teleport.AvoidSolids = r.Bool()
	return teleport
}

// Interrupt ends the calls that are blocked.
func (u Upstream) Interrupt() { u.frames.interrupt() }

// Close tells the owner that the client has disconnected. last is its avatar's final body, or nil if it had none.
func (u Upstream) Close(last *world.Body) {
	var fields []byte
	if last != nil {
		fields = world.AppendBody(nil, *last)
	}
	u.frames.interrupt()
	u.frames.closeWithFrame(kindLeft, fields)
}
