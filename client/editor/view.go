package editor

import (
	"errors"

	"gatecraft/client"
	"gatecraft/world"
)

// View reads a client's blocks with all pending edits applied. It caches each chunk on first use, and is not safe for
// concurrent use.
type View struct {
	client *client.Client
	chunks map[world.ChunkPos]client.Chunk
	eye    world.Vec
	// unpredicted is the player's pending edits that the client does not show yet.
	unpredicted []*world.Batch
	// planned overrides blocks while a route through a tap is searched.
	planned map[world.Pos]world.Block
	// RouteBounds, unless it is nil, confines every route whose endpoints are both inside it.
	RouteBounds *world.Box
	// lastChunk saves a map lookup when consecutive reads are in the chunk at lastChunkPos.
	lastChunk    client.Chunk
	lastChunkPos world.ChunkPos
}

// NewView returns a new view, for use within one frame.
func (e *Editor) NewView() *View {
	return &View{
		client:      e.client,
		chunks:      map[world.ChunkPos]client.Chunk{},
		eye:         e.client.Body().Eye(),
		unpredicted: e.client.Unshown(),
	}
}

func (v *View) getChunk(p world.Pos) *client.Chunk {
	if at := p.Chunk(); at != v.lastChunkPos || v.lastChunk.Blocks == nil {
		c, read := v.chunks[at]
		if !read {
			c = v.client.Chunk(at)
			for _, batch := range v.unpredicted {
				if i, found := batch.Find(at); found && c.Blocks != nil {
					c.Blocks = batch.Apply(batch.Patches[i], c.Blocks)
				}
			}
			v.chunks[at] = c
		}
		v.lastChunk = c
		v.lastChunkPos = at
	}
	return &v.lastChunk
}

// Block returns the block at p without its state, or air if it is not loaded.
func (v *View) Block(p world.Pos) (b world.Block) {
	if planned, ok := v.planned[p]; ok {
		return planned
	}
	if c := v.getChunk(p); c.Blocks != nil {
		b = c.Blocks.Block(p.Cell())
		b.State = world.State{}
	}
	return b
}

// BlockWithState is like [View.Block], with the state that a client receives. That excludes the state inside chips and
// the counters of clocks.
func (v *View) BlockWithState(p world.Pos) world.Block {
	b := v.Block(p)
	if role := b.Kind.Role(); role.Drives() {
		b.On, _ = v.lastChunk.Signal(p.Cell(), world.East)
	} else if role == world.RoleNumber {
		b.Value = v.lastChunk.Value(p.Cell(), world.East) & (1<<b.Width - 1)
	}
	return b
}

// PiecePositions yields p and, if the block at p is a piece of a chip, the positions of its other existing pieces.
func (v *View) PiecePositions(p world.Pos) func(yield func(world.Pos) bool) {
	return func(yield func(world.Pos) bool) {
		for at, piece := range v.Block(p).Row(p) {
			actual := v.Block(at)
			if actual.Design == piece.Design && actual.Piece == piece.Piece && actual.Facing == piece.Facing && !yield(at) {
				return
			}
		}
	}
}

var errOutOfReach = errors.New("that edit is too far away to take back: go nearer")

func (e *Editor) checkReach(v *View, p world.Pos) error {
	if v.getChunk(p).Blocks == nil || p.Center().Sub(v.eye).Length() > world.Reach && !e.client.Teacher() {
		return errOutOfReach
	}
	return nil
}

var errNotLoaded = errors.New("the world there has yet to arrive: try again in a moment")

// checkLoaded returns errNotLoaded if batch touches a chunk that is within the view radius but not loaded yet, since
// the edit could not be undone.
func (v *View) checkLoaded(batch *world.Batch) error {
	center := v.eye.Block().Chunk().Column()
	radius := v.client.Radius()
	for _, p := range batch.Patches {
		if v.getChunk(p.Chunk.Origin()).Blocks == nil && center.IsWithinRadius(p.Chunk.Column(), radius) {
			return errNotLoaded
		}
	}
	return nil
}

// equalIgnoringState reports whether two blocks differ in nothing but their state.
func equalIgnoringState(a, b world.Block) bool {
	a.State, b.State = world.State{}, world.State{}
	return a == b
}

func hasState(b world.Block) bool {
	return b.Kind.Role().Drives() || b.Kind == world.Number || b.Design != nil && b.Piece == 0
}

// withStates returns blocks with the state that each unchanged block has in export.
func withStates(blocks, export *world.Batch) *world.Batch {
	var builder world.BatchBuilder
	for pos, b := range blocks.Blocks {
		if hasState(b) && equalIgnoringState(export.At(pos), b) {
			b = export.At(pos)
		}
		builder.Set(pos, b)
	}
	return builder.Batch()
}

func computeBounds(positions []world.Pos) world.Box {
	box := world.Box{Min: positions[0], Max: positions[0]}
	for _, p := range positions {
		box = box.Extend(p)
	}
	return box
}
