// Package shape says what each block looks like: a few boxes, and the quads that cover them.
// A shape holds both levels of its signal, so a signal's change never changes a shape.
package shape

import (
	"slices"
	"sync"

	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// Shape is the geometry of one block, within a cell whose lowest corner is the origin. It is immutable.
type Shape struct {
	Boxes []Box
	Quads []Quad
	// Min and Max bound the boxes.
	Min, Max Point
}

// Box is one solid piece of a shape.
type Box struct {
	Min, Max Point
	// Skin covers the faces that have no decal. The box is absent at a level whose tile is hidden.
	Skin   atlas.Skin
	decals [6]decal
	// textureAxis holds the direction in which the skin's width runs, unless that is along each face's longer edge.
	textureAxis world.Faces
	// lane is the axis of the bridge lane that the box belongs to.
	lane int
	// open faces are left out, because a neighbour's conductor always covers them.
	open world.Faces
	// captionFaces are the faces that show the block's captions.
	captionFaces world.Faces
}

// decal is a picture stretched over one face.
type decal struct {
	skin atlas.Skin
	up   world.Dir
}

// IsCube reports whether blocks of a kind are drawn as their whole cell.
func IsCube(k world.Kind) bool {
	return k.Spec().Solid
}

// IsOpaque reports whether blocks of a kind hide whatever lies behind their cell.
func IsOpaque(k world.Kind) bool { return IsCube(k) && !k.Spec().SeeThrough }

// shapeKey is all that a shape depends on.
type shapeKey struct {
	kind    world.Kind
	facing  world.Dir
	color   world.Color
	sockets world.Sockets
	// ends holds the faces at which a chip's row ends, and first the one at which it starts.
	ends, first world.Faces
	links       Links
}

func newShapeKey(b world.Block, links Links) shapeKey {
	f := shapeKey{kind: b.Kind, facing: b.Facing, color: b.Color, sockets: b.Sockets(), links: links}
	if b.Kind.Role() == world.RoleChip && b.Piece == 0 {
		f.first = b.RowDirection().Opposite().Face()
	}
	f.ends = f.first
	if b.Kind.Role() == world.RoleChip && (b.Design == nil || int(b.Piece) == b.Design.Length()-1) {
		f.ends |= b.RowDirection().Face()
	}
	return f
}

func (f shapeKey) pins() world.Pins { return f.kind.Role().Pins(f.facing, f.sockets) }

// shapeCache holds the shape of each requested key.
type shapeCache struct{ shapes sync.Map }

func (s *shapeCache) get(f shapeKey, boxes func(shapeKey) []Box) *Shape {
	made, found := s.shapes.Load(f)
	if !found {
		made, _ = s.shapes.LoadOrStore(f, New(boxes(f)))
	}
	return made.(*Shape)
}

var shapes shapeCache

// Of returns the shape of a block with the given links, which are 0 for one that stands alone.
func Of(b world.Block, links Links) *Shape { return shapes.get(newShapeKey(b, links), buildBoxes) }

// At returns the shape that b has, or would have, at p among the given blocks.
func At(p world.Pos, b world.Block, blocks func(world.Pos) world.Block) *Shape {
	return Of(b, LinksAt(p, b, blocks))
}

// New returns the shape that is made of some boxes, which must not overlap.
func New(boxes []Box) *Shape {
	s := &Shape{Boxes: boxes, Min: Point{Grid, Grid, Grid}}
	for _, b := range boxes {
		for axis := range 3 {
			s.Min[axis] = min(s.Min[axis], b.Min[axis])
			s.Max[axis] = max(s.Max[axis], b.Max[axis])
		}
		for _, face := range world.Dirs {
			q := b.Quad(face)
			if !b.open.Has(face) && !slices.ContainsFunc(boxes, func(o Box) bool { return o.covers(&q) }) {
				s.Quads = append(s.Quads, q)
			}
		}
	}
	return s
}

// Quad returns one face of the box.
func (b Box) Quad(face world.Dir) Quad {
	q := Quad{Min: b.Min, Max: b.Max, Face: face, Skin: b.Skin, HasCaptions: b.captionFaces.Has(face)}
	if axis := face.Axis(); isPositive(face) {
		q.Min[axis] = b.Max[axis]
	} else {
		q.Max[axis] = b.Min[axis]
	}
	if d := b.decals[face]; d != (decal{}) {
		q.Skin = d.skin
		q.Stretch(d.up)
	} else {
		q.crop(b.textureAxis)
	}
	if q.Skin.IsDynamic() || q.HasCaptions {
		q.Probe = uint16(1 + b.lane)
	}
	return q
}

// covers reports whether the box hides all of a quad at both levels.
func (b Box) covers(q *Quad) bool {
	for axis := range 3 {
		if q.Min[axis] < b.Min[axis] || q.Max[axis] > b.Max[axis] {
			return false
		}
	}
	outer := b.Min
	if isPositive(q.Face) {
		outer = b.Max
	}
	axis := q.Face.Axis()
	return q.Min[axis] != outer[axis] && b.Skin.Off != atlas.Hidden && b.Skin.On != atlas.Hidden
}
