// Package scene keeps a mesh for every chunk that a client holds. Meshes are built in the
// background, so that arriving terrain never stalls a frame.
package scene

import (
	"gatecraft/client/desktop/mesh"
	"gatecraft/client/desktop/shape"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Snapshot is one chunk at one moment. Nothing that it points to changes.
type Snapshot struct {
	// Blocks is nil if the chunk is not loaded.
	Blocks *world.Chunk
	// Layout numbers the bits. A part that it does not know is off.
	Layout     *layout.Layout
	On, Active layout.Bits
	Slowed     bool
}

// Source is where a scene's chunks come from.
type Source interface {
	Chunk(world.ChunkPos) Snapshot
	// TakeChanged lists the chunks whose blocks and whose signals changed since the last call.
	TakeChanged() (blocks, signals []world.ChunkPos)
}

// Scene is the world as it is drawn. Its methods belong to one goroutine.
type Scene struct {
	source       Source
	chunks       map[world.ChunkPos]*Chunk
	meshedChunks []*Chunk
	mesher       *mesher
	revision     int
}

// New returns a scene that follows a source until it is closed.
func New(source Source) *Scene {
	s := &Scene{source: source, chunks: map[world.ChunkPos]*Chunk{}}
	s.mesher = newMesher(s)
	return s
}

// Close stops the background work.
func (s *Scene) Close() { s.mesher.close() }

// Update applies the source's changes, and queues their meshes, nearest to eye first. The chunks around the positions
// in edited are meshed before it returns, so a player's own edit shows in the next frame.
func (s *Scene) Update(eye world.Vec, edited []world.Pos) {
	blocks, signals := s.source.TakeChanged()
	s.revision += len(blocks)
	for _, pos := range blocks {
		s.refreshChunk(pos)
	}
	for _, pos := range signals {
		s.refreshChunk(pos)
	}
	for _, p := range edited {
		s.forEachAffectedChunk(world.Box{Min: p, Max: p}, s.mesher.buildNow)
	}
	s.mesher.dispatchJobs(eye.Block().Chunk())
}

func (s *Scene) refreshChunk(pos world.ChunkPos) {
	now := s.source.Chunk(pos)
	c := s.chunks[pos]
	if now.Blocks == nil {
		if c != nil {
			c.Blocks = nil
			s.setMesh(c, nil)
			delete(s.chunks, pos)
		}
		return
	}
	const last = world.ChunkSize - 1
	box := world.Box{Max: world.Pos{X: last, Y: last, Z: last}}
	changed := true
	if c == nil {
		c = &Chunk{Pos: pos}
		s.chunks[pos] = c
	} else {
		box, changed = mesh.FindChangedBox(c.Blocks, now.Blocks)
	}
	c.Snapshot = now
	c.levels = c.levels[:0]
	if changed {
		s.forEachAffectedChunk(
			world.Box{Min: pos.Origin().Add(box.Min), Max: pos.Origin().Add(box.Max)},
			s.mesher.requestMesh,
		)
		s.forEachBridgedNeighbor(c, box, s.mesher.requestMesh)
	}
}

// forEachAffectedChunk visits the loaded chunks whose mesh can depend on the blocks in a box.
func (s *Scene) forEachAffectedChunk(box world.Box, visit func(*Chunk)) {
	one := world.Pos{X: 1, Y: 1, Z: 1}
	lo := box.Min.Sub(one).Chunk()
	hi := box.Max.Add(one).Chunk()
	for y := lo.Y; y <= hi.Y; y++ {
		for z := lo.Z; z <= hi.Z; z++ {
			for x := lo.X; x <= hi.X; x++ {
				if c := s.chunks[world.ChunkPos{X: x, Y: y, Z: z}]; c != nil {
					visit(c)
				}
			}
		}
	}
}

func (s *Scene) getNeighborhood(pos world.ChunkPos) (neighborhood mesh.Neighborhood) {
	for i := range neighborhood {
		at := world.ChunkPos{X: pos.X + int32(i%3-1), Y: pos.Y + int32(i/9-1), Z: pos.Z + int32(i/3%3-1)}
		if c := s.chunks[at]; c != nil {
			neighborhood[i] = c.Blocks
		} else if at.Y >= world.ColumnChunks {
			neighborhood[i] = world.UniformChunk(world.Air)
		}
	}
	return neighborhood
}

func (s *Scene) setMesh(c *Chunk, m *mesh.Mesh) {
	switch {
	case c.Mesh == nil && m != nil:
		c.meshedIndex = len(s.meshedChunks)
		s.meshedChunks = append(s.meshedChunks, c)
	case c.Mesh != nil && m == nil:
		last := len(s.meshedChunks) - 1
		s.meshedChunks[c.meshedIndex] = s.meshedChunks[last]
		s.meshedChunks[last].meshedIndex = c.meshedIndex
		s.meshedChunks[last] = nil
		s.meshedChunks = s.meshedChunks[:last]
	}
	c.Mesh = m
	c.levels = c.levels[:0]
}

// MeshedChunks lists the chunks that have a mesh, in no order. It holds until the next Update.
func (s *Scene) MeshedChunks() []*Chunk { return s.meshedChunks }

// Chunk returns nil for a chunk that is not loaded.
func (s *Scene) Chunk(pos world.ChunkPos) *Chunk { return s.chunks[pos] }

// Revision returns a number that grows whenever blocks change, arrive or go.
func (s *Scene) Revision() int { return s.revision }

// PendingCount counts the chunks that wait for a mesh.
func (s *Scene) PendingCount() int { return len(s.mesher.queue) + s.mesher.runningCount }

// BuiltMeshCount counts the meshes built so far.
func (s *Scene) BuiltMeshCount() int { return s.mesher.built }

// HasLineOfSight reports whether no opaque block stands between a point and the middle of the block at p.
func (s *Scene) HasLineOfSight(from world.Vec, p world.Pos) bool {
	toward := p.Center().Sub(from)
	distance := toward.Length()
	var c *Chunk
	hit, stopped := world.CastRay(from, toward.Scale(1/max(distance, 1e-9)), distance, func(at world.Pos) bool {
		if c == nil || c.Pos != at.Chunk() {
			c = s.chunks[at.Chunk()]
		}
		return c != nil && shape.IsOpaque(c.Blocks.Kind(at.Cell()))
	})
	return !stopped || hit.Pos == p
}
