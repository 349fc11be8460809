package interest

import (
	"math"
	"math/rand/v2"
)

const testRange = 64

// shape places the i-th of n players.
type shape struct {
	name        string
	getPosition func(r *rand.Rand, i, n int) (x, z float64)
}

func onCircle(i, n int, radius float64) (x, z float64) {
	sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
	return radius * cos, radius * sin
}

func inSquare(r *rand.Rand, side float64) (x, z float64) {
	return r.Float64() * side, r.Float64() * side
}

var (
	// spread leaves about 20 in range of each.
	spread = shape{"spread", func(r *rand.Rand, _, n int) (x, z float64) { return inSquare(r, 25*math.Sqrt(float64(n))) }}
	square = shape{"square", func(r *rand.Rand, _, _ int) (x, z float64) { return inSquare(r, 32) }}
	spot   = shape{"spot", func(*rand.Rand, int, int) (x, z float64) { return 8.5, -8.5 }}
	ring   = shape{"ring", func(_ *rand.Rand, i, n int) (x, z float64) { return onCircle(i, n-1, float64(min(i, 1))*30) }}
	town   = shape{
		"town",
		func(r *rand.Rand, _, _ int) (x, z float64) { return r.NormFloat64() * 70, r.NormFloat64() * 70 },
	}
	// fringe is a tight crowd with a few onlookers around it.
	fringe = shape{"fringe", func(r *rand.Rand, i, _ int) (x, z float64) {
		if i < 3 {
			return onCircle(i, 3, 50)
		}
		return onCircle(r.IntN(1000), 1000, 4*math.Sqrt(r.Float64()))
	}}

	shapes = []shape{
		spread, square, spot, ring, town, fringe,
		{"spots", func(r *rand.Rand, _, _ int) (x, z float64) { return float64(r.IntN(4)), float64(r.IntN(4)) / 1024 }},
		{"grid", func(_ *rand.Rand, i, _ int) (x, z float64) { return float64(i % 50), float64(i / 50) }},
		{"line", func(_ *rand.Rand, i, _ int) (x, z float64) { return float64(i) / 4, float64(i) / 8 }},
		{"file", func(_ *rand.Rand, i, _ int) (x, z float64) { return 0, float64(i) / 4 }},
		{"circle", func(_ *rand.Rand, i, n int) (x, z float64) { return onCircle(i, n, 30) }},
		{"corners", func(r *rand.Rand, i, _ int) (x, z float64) {
			x, z = inSquare(r, 20)
			side := float64(i%2*2 - 1)
			return side * (1e6 - x), side * (1e6 - z)
		}},
		{"just-out-of-range", func(r *rand.Rand, i, _ int) (x, z float64) {
			x, z = inSquare(r, 1)
			return x + float64(i%2)*60, z + float64(i%2)*30
		}},
	}
)

// points returns n players at positions that an avatar can have.
func (s shape) points(seed uint64, n int) []Point {
	r := rand.New(rand.NewPCG(seed, 0))
	points := make([]Point, n)
	for i := range points {
		x, z := s.getPosition(r, i, n)
		points[i] = Point{X: math.Round(x*1024) / 1024, Z: math.Round(z*1024) / 1024, Range: testRange}
	}
	return points
}
