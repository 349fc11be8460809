package mesh

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// face is a visible face of a terrain block: its kind in the high byte, and in the low one two
// bits of ambient occlusion for each corner. 0 is no face.
type face uint16

func (f face) kind() world.Kind { return world.Kind(f >> 8) }

func (f face) occlusion(corner int) int { return int(f >> (2 * corner) & 3) }

// faceLayer is the faces in one plane that face one way, by the second of [shape.Axes] and then the first.
// Merging leaves it empty.
type faceLayer struct {
	used  bool
	faces [world.ChunkSize][world.ChunkSize]face
}

// occlusionBrightness is the light left at a corner with 0 to 3 blocks around it.
var occlusionBrightness = [4]float32{1, 0.8, 0.66, 0.54}

// markFaces records the faces of a terrain block that nothing hides.
func (b *Builder) markFaces(kind world.Kind, at [3]int, index int) {
	for d, step := range faceSteps {
		front := index + step
		if other := b.kinds[front]; opaque[other] || other == kind {
			continue
		}
		first, second := shape.Axes(world.Dir(d))
		f := face(kind) << 8
		if opaque[kind] {
			u, v := strides[first], strides[second]
			f |= b.countOccluders(
				front,
				-u,
				-v,
			) | b.countOccluders(
				front,
				u,
				-v,
			)<<2 | b.countOccluders(
				front,
				u,
				v,
			)<<4 | b.countOccluders(
				front,
				-u,
				v,
			)<<6
		}
		s := &b.faces[d][at[d>>1]]
		s.used = true
		s.faces[at[second]][at[first]] = f
	}
}

var faceSteps = func() (steps [6]int) {
	for _, d := range world.Dirs {
		steps[d] = stride(d)
	}
	return steps
}()

// countOccluders counts the blocks that shade one corner of the cell in front of a face.
func (b *Builder) countOccluders(front, u, v int) (n face) {
	if opaque[b.kinds[front+u]] {
		n++
	}
	if opaque[b.kinds[front+v]] {
		n++
	}
	if n == 2 || opaque[b.kinds[front+u+v]] {
		n++
	}
	return n
}

func (b *Builder) mergeFaces() {
	for _, d := range world.Dirs {
		for layer := range world.ChunkSize {
			if s := &b.faces[d][layer]; s.used {
				b.mergeLayer(s, d, layer)
				s.used = false
			}
		}
	}
}

// mergeLayer joins equal faces into rectangles, along each axis on which their shading is constant.
func (b *Builder) mergeLayer(s *faceLayer, d world.Dir, layer int) {
	for v := range world.ChunkSize {
		for u := range world.ChunkSize {
			f := s.faces[v][u]
			if f == 0 {
				continue
			}
			width, height := 1, 1
			if f.occlusion(0) == f.occlusion(1) && f.occlusion(3) == f.occlusion(2) {
				for u+width < world.ChunkSize && s.faces[v][u+width] == f {
					width++
				}
			}
			if f.occlusion(0) == f.occlusion(3) && f.occlusion(1) == f.occlusion(2) {
				for v+height < world.ChunkSize && isUniform(s.faces[v+height][u:u+width], f) {
					height++
				}
			}
			for row := v; row < v+height; row++ {
				clear(s.faces[row][u : u+width])
			}
			b.addFace(f, d, layer, [2]int{u, v}, [2]int{u + width, v + height})
		}
	}
}

func isUniform(row []face, f face) bool {
	for _, other := range row {
		if other != f {
			return false
		}
	}
	return true
}

func (b *Builder) addFace(f face, d world.Dir, layer int, from, to [2]int) {
	q := shape.Quad{Face: d, Skin: atlas.Get().Cubes[f.kind()][d]}
	first, second := shape.Axes(d)
	plane := int16(layer+1-int(d&1)) * shape.Grid
	q.Min[d.Axis()] = plane
	q.Max[d.Axis()] = plane
	q.Min[first] = int16(from[0]) * shape.Grid
	q.Max[first] = int16(to[0]) * shape.Grid
	q.Min[second] = int16(from[1]) * shape.Grid
	q.Max[second] = int16(to[1]) * shape.Grid
	q.Repeat()
	for i := range q.Corners {
		q.Corners[i].Light *= occlusionBrightness[f.occlusion(i)]
	}
	b.quads = append(b.quads, q)
}
