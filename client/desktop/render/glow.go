package render

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/world"
)

const (
	// glowRange is the distance by which a lamp's halo has faded away, in blocks.
	glowRange = 48
	// maxGlows is the number of halos in a frame. Lamps beyond the nearest chunks' are lit without one.
	maxGlows = 48
	// glowRadius is in blocks.
	glowRadius = 1.7
)

// glow is a lit lamp in view.
type glow struct {
	pos    world.Pos
	center viewPoint
}

func (r *Renderer) findGlows(c *scene.Chunk, p *placedMesh) {
	if dot(p.offset, p.offset) > (glowRange+2*world.ChunkSize)*(glowRange+2*world.ChunkSize) {
		return
	}
	for _, probe := range p.mesh.Lamps {
		if p.levels[probe] == scene.Off {
			continue
		}
		pos := c.Pos.At(p.mesh.Probes[probe].Cell)
		at := toVec(pos.Center().Sub(r.projection.Eye))
		middle := r.projection.toViewSpace(at)
		if middle.z > 1 && middle.z < glowRange && r.projection.intersectsFrustum(at, at) {
			r.glows = append(r.glows, glow{pos, middle})
		}
	}
}

// drawGlows draws an additive halo over the finished frame for each lit lamp in the line of sight.
func (r *Renderer) drawGlows(s *scene.Scene) {
	for _, g := range r.glows[max(len(r.glows)-maxGlows, 0):] {
		if !s.HasLineOfSight(r.projection.Eye, g.pos) {
			continue
		}
		m := g.center
		size := glowRadius * r.projection.focalLength
		r.clipAndDraw([]vertex{
			{vec{m.x - size, m.y - size, m.z}, 0, 0, 1}, {vec{m.x + size, m.y - size, m.z}, 1, 0, 1},
			{vec{m.x + size, m.y + size, m.z}, 1, 1, 1}, {vec{m.x - size, m.y + size, m.z}, 0, 1, 1},
		}, material{tile: atlas.Get().Halo, opacity: 0.45 * min(m.z-1, 1) * (1 - m.z/glowRange)})
	}
}
