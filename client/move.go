package client

import (
	"time"

	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Body returns the player's predicted body.
func (c *Client) Body() world.Body { return c.state.getBody() }

// Move applies one tick of controls at once, and sends them to the server, which may correct the result.
// Call it once every [world.Tick], with no keys to stand still or fall.
func (c *Client) Move(controls world.Controls) {
	class := c.class.load()
	c.state.moveAvatar(class.rules.RestrictControls(class.welcome.Role, controls))
}

// Teleport moves the player's feet to feet. It requires the teacher's link.
func (c *Client) Teleport(feet world.Point) *Receipt {
	return c.state.enqueue(request.New(protocol.Teleport, protocol.PackPoint(feet)))
}

// Unheard returns how long the player's inputs have gone without an acknowledgement, or 0 if none is outstanding.
// It reveals a silent server well before the connection counts as lost.
func (c *Client) Unheard() time.Duration { return c.state.getAckDelay() }
