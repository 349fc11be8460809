package client

import (
	"time"

	"gatecraft/client/replica"
	"gatecraft/world"
)

// Chunk is an immutable snapshot of one chunk's blocks and signals, including the player's predicted edits.
type Chunk = replica.ChunkView

// Radius returns the view radius that the server has granted, in columns.
func (c *Client) Radius() int { return c.class.load().welcome.Radius }

// LogicInterval returns the time between logic ticks, or 0 if logic is off.
func (c *Client) LogicInterval() time.Duration { return c.class.load().welcome.LogicInterval }

// Chunk returns a snapshot of the chunk at pos.
func (c *Client) Chunk(pos world.ChunkPos) (chunk Chunk) {
	c.state.withReplica(func(r *replica.Replica) { chunk = r.View(pos) })
	return chunk
}

// Blocks returns the blocks of the chunk at pos, or nil if it is not loaded. It is cheaper than [Client.Chunk].
func (c *Client) Blocks(pos world.ChunkPos) (blocks *world.Chunk) {
	c.state.withReplica(func(r *replica.Replica) { blocks = r.Chunk(pos) })
	return blocks
}

// Loaded reports whether the chunk that contains pos is loaded.
func (c *Client) Loaded(pos world.Pos) bool { return c.Blocks(pos.Chunk()) != nil }

// Block returns the block at pos, or air if it is not loaded. Its State is zero: see [Client.Signal].
// On another player's plot it returns only what [Client.Rules] lets this player see: bare terrain, or sealed chips.
func (c *Client) Block(pos world.Pos) (block world.Block) {
	if chunk := c.Blocks(pos.Chunk()); chunk != nil {
		block = chunk.Block(pos.Cell())
		block.State = world.State{}
	}
	return block
}

// Signal returns the level of the part at pos. If it toggles faster than it is sent, active is true and on is false.
func (c *Client) Signal(pos world.Pos) (on, active bool) {
	return c.Chunk(pos.Chunk()).Signal(pos.Cell(), world.East)
}

// Lit reports whether the part at pos is on.
func (c *Client) Lit(pos world.Pos) bool {
	on, _ := c.Signal(pos)
	return on
}

// Value returns the number on the bus, number input or display at pos, and 0 or 1 for any other part.
func (c *Client) Value(pos world.Pos) uint32 {
	return c.Chunk(pos.Chunk()).Value(pos.Cell(), world.East)
}

// TakeChanged returns the chunks whose blocks were edited, loaded or unloaded since the previous call, and the chunks
// whose signals changed. The first call returns all loaded chunks in blocks.
func (c *Client) TakeChanged() (blocks, signals []world.ChunkPos) {
	c.state.withReplica(func(r *replica.Replica) { blocks, signals = r.TakeChanged() })
	return blocks, signals
}
