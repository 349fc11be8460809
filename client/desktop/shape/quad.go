package shape

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// Grid is the number of steps that a block is divided into for drawing.
const Grid = 32

// Point is a position on the grid, indexed by axis.
type Point [3]int16

// Corner is the vertex attributes that are interpolated across a quad.
type Corner struct {
	// U and V count tiles rightward and downward. The tile repeats.
	U, V  float32
	Light float32
}

// Quad is a rectangle that is seen only from the side that it faces.
type Quad struct {
	Min, Max Point
	Skin     atlas.Skin
	// Probe identifies the signal that the quad shows, and is 0 for none. In a Shape it is 1 more than the axis of a
	// bridge's lane, and 1 for other parts.
	Probe uint16
	Face  world.Dir
	// HasCaptions is set if the captions of the probed block are drawn over the quad.
	HasCaptions bool
	// Corners goes round from Min, first along the first of the face's [Axes].
	Corners [4]Corner
}

// Axes returns the two axes that lie in a face.
func Axes(face world.Dir) (first, second int) {
	axes := faceAxes[face>>1&3]
	return int(axes[0]), int(axes[1])
}

var faceAxes = [4][2]uint8{{1, 2}, {2, 0}, {0, 1}}

// FaceBrightness is how bright a face is where nothing shades it.
var FaceBrightness = [6]float32{
	world.East:  0.84,
	world.West:  0.72,
	world.Up:    1,
	world.Down:  0.56,
	world.South: 0.9,
	world.North: 0.68,
}

// Vertex returns the position of a corner of q.
func (q *Quad) Vertex(corner int) Point {
	first, second := Axes(q.Face)
	p := q.Min
	if corner == 1 || corner == 2 {
		p[first] = q.Max[first]
	}
	if corner >= 2 {
		p[second] = q.Max[second]
	}
	return p
}

// Cut splits the quad where it crosses a plane.
func (q *Quad) Cut(axis int, at int16) (below, above Quad) {
	below, above = *q, *q
	below.Max[axis] = at
	above.Min[axis] = at
	t := float32(at-q.Min[axis]) / float32(q.Max[axis]-q.Min[axis])
	edges := [2][2]int{{0, 3}, {1, 2}}
	if first, _ := Axes(q.Face); axis == first {
		edges = [2][2]int{{0, 1}, {3, 2}}
	}
	for _, e := range edges {
		a := q.Corners[e[0]]
		b := q.Corners[e[1]]
		middle := Corner{a.U + (b.U-a.U)*t, a.V + (b.V-a.V)*t, a.Light + (b.Light-a.Light)*t}
		below.Corners[e[1]] = middle
		above.Corners[e[0]] = middle
	}
	return below, above
}

// Upright returns the direction in which pictures stand on a face, unless a part says otherwise.
func Upright(face world.Dir) world.Dir {
	if face.Axis() == 1 {
		return world.North
	}
	return world.Up
}

// Stretch maps one tile onto q, with its top toward up, and sets the unshaded brightness.
func (q *Quad) Stretch(up world.Dir) {
	q.setTextureCoordinates(up, func(int16) (float32, float32) { return 0, 1 })
}

// Repeat maps one upright tile per block onto q, and sets the unshaded brightness.
func (q *Quad) Repeat() {
	q.setTextureCoordinates(Upright(q.Face), func(length int16) (float32, float32) { return 0, float32(length) / Grid })
}

// crop maps the center of a tile onto q, with its width along textureAxis or else along the longer edge. On the side of
// a low box the tile is upright.
func (q *Quad) crop(textureAxis world.Faces) {
	first, second := Axes(q.Face)
	if textureAxis.Has(world.Dir(2*second)) ||
		!textureAxis.Has(world.Dir(2*first)) && q.Max[first]-q.Min[first] < q.Max[second]-q.Min[second] {
		second = first
	}
	q.setTextureCoordinates(world.Dir(2*second), func(length int16) (float32, float32) {
		half := float32(length) / Grid / 2
		return 0.5 - half, 0.5 + half
	})
}

// setTextureCoordinates sets the corners. span gives the tile coordinates at the ends of an edge.
func (q *Quad) setTextureCoordinates(up world.Dir, span func(length int16) (from, to float32)) {
	right := getRightDirection(q.Face, up)
	along := func(d world.Dir, p Point) float32 {
		// Without the inset, rounding would wrap the outermost pixels to the tile's far edge.
		const inset = 1.0 / 512
		axis := d.Axis()
		from, to := span(q.Max[axis] - q.Min[axis])
		if (p[axis] == q.Min[axis]) == isPositive(d) {
			return from + inset
		}
		return to - inset
	}
	for i := range q.Corners {
		p := q.Vertex(i)
		q.Corners[i] = Corner{along(right, p), along(up.Opposite(), p), FaceBrightness[q.Face]}
	}
}

// getRightDirection returns the direction on the right of someone who looks at a face.
func getRightDirection(face, up world.Dir) world.Dir {
	axis := 3 - face.Axis() - up.Axis()
	if ((up.Axis()+1)%3 == face.Axis()) == (isPositive(face) == isPositive(up)) {
		return world.Dir(2 * axis)
	}
	return world.Dir(2*axis + 1)
}

func isPositive(d world.Dir) bool { return d&1 == 0 }
