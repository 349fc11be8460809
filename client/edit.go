package client

import (
	"gatecraft/client/request"
	"gatecraft/world"
)

// Receipt is the future result of a request.
type Receipt = request.Receipt

// Refusal is the error of a request that the server rejected. Nothing was changed.
type Refusal = request.Refusal

// Apply requests that batch be applied atomically. The server executes requests in order.
// A small batch is predicted at once, and is reverted if it is refused.
func (c *Client) Apply(batch *world.Batch) *Receipt {
	if err := batch.Check(); err != nil {
		return request.NewFailedReceipt(err)
	}
	return c.state.enqueue(request.NewEdit(batch))
}

// Place replaces the block at pos with block. For a chip it places all of its pieces.
func (c *Client) Place(pos world.Pos, block world.Block) *Receipt {
	return c.Apply(world.Place(pos, block))
}

// Break removes the block at pos, or the whole chip that it is a piece of.
func (c *Client) Break(pos world.Pos) *Receipt {
	var builder world.BatchBuilder
	for piecePos, piece := range c.Block(pos).Row(pos) {
		if actual := c.Block(piecePos); actual.Design == piece.Design && actual.Piece == piece.Piece {
			builder.Set(piecePos, world.Block{})
		}
	}
	return c.Apply(builder.Batch())
}

// Set turns the switch or the button at pos on or off.
func (c *Client) Set(pos world.Pos, on bool) *Receipt {
	return c.Apply(&world.Batch{Flips: []world.Flip{{Pos: pos, On: on}}})
}

// SetNumber sets the number input at pos to value.
func (c *Client) SetNumber(pos world.Pos, value uint32) *Receipt {
	return c.Apply(&world.Batch{Flips: []world.Flip{{Pos: pos, Value: value}}})
}

// Flip sets the switch at pos to the opposite of [Client.Lit].
func (c *Client) Flip(pos world.Pos) *Receipt { return c.Set(pos, !c.Lit(pos)) }

// SetSpeed sets the speed of the constructs that contain parts, and then runs steps ticks of each at once.
// Without the teacher's link the constructs must be the player's own.
func (c *Client) SetSpeed(parts []world.Pos, speed world.Speed, steps uint8) *Receipt {
	batch := &world.Batch{}
	for _, pos := range parts {
		batch.SpeedChanges = append(batch.SpeedChanges, world.SpeedChange{Pos: pos, Speed: speed, Steps: steps})
	}
	return c.Apply(batch)
}

// Unanswered returns the number of requests that have no result yet.
func (c *Client) Unanswered() int { return c.state.countRequests() }

// Unshown returns the pending edits, in order, from the first that is not predicted because it is large or is still
// queued. Applied to chunks that are read afterward, they give the state that the next edit will meet.
func (c *Client) Unshown() []*world.Batch { return c.state.listUnpredicted() }
