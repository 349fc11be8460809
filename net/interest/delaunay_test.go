package interest

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func exactCross(a, b, origin site) *big.Int {
	left := new(big.Int).Mul(big.NewInt(int64(a.x-origin.x)), big.NewInt(int64(b.z-origin.z)))
	return left.Sub(left, new(big.Int).Mul(big.NewInt(int64(a.z-origin.z)), big.NewInt(int64(b.x-origin.x))))
}

func exactInCircle(a, b, c, d site) bool {
	sum := new(big.Int)
	for range 3 {
		x := big.NewInt(int64(a.x - d.x))
		z := big.NewInt(int64(a.z - d.z))
		square := x.Add(x.Mul(x, x), z.Mul(z, z))
		sum.Add(sum, square.Mul(square, exactCross(b, c, d)))
		a, b, c = b, c, a
	}
	return sum.Sign() > 0
}

func TestPredicatesExactAtEveryScale(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 30_000 {
		size := int64(2) << r.IntN(41)
		random := func() float64 { return float64(r.Int64N(2*size-1) - size + 1) }
		jitter := func() float64 { return float64(r.IntN(3) - 1) }
		x := random()
		z := random()
		a := site{x, z}
		b := site{-z, x}
		c := site{-x, -z}
		d := site{z + jitter(), x + jitter()}
		if actual := isInCircle(a, b, c, d); actual != exactInCircle(a, b, c, d) {
			t.Fatalf("inCircle(%v, %v, %v, %v) = %v", a, b, c, d, actual)
		}
		for _, e := range []site{{jitter(), jitter()}, {x + jitter(), z + jitter()}, {random(), random()}} {
			if actual := isClockwise(a, c, e); actual != (exactCross(a, c, e).Sign() < 0) {
				t.Fatalf("clockwise(%v, %v, %v) = %v", a, c, e, actual)
			}
			if actual := isInCircle(a, b, c, e); actual != exactInCircle(a, b, c, e) {
				t.Fatalf("inCircle(%v, %v, %v, %v) = %v", a, b, c, e, actual)
			}
		}
	}
}

func TestTriangulationIsDelaunay(t *testing.T) {
	var g graph
	for _, s := range shapes {
		for seed, n := range []int{2, 3, 17, 120, 400} {
			g.build(s.points(uint64(seed), n))
			area := new(big.Int)
			from := g.triangulation.from
			if len(from) != 3*(2*n+2) {
				t.Fatalf("%s of %d: %d triangles", s.name, n, len(from)/3)
			}
			for e := 0; e < len(from); e += 3 {
				a := g.sites[from[e]]
				b := g.sites[from[e+1]]
				c := g.sites[from[e+2]]
				cross := exactCross(a, b, c)
				area.Add(area, cross)
				if cross.Sign() <= 0 {
					t.Fatalf("%s of %d: %v is flat or inside out", s.name, n, from[e:e+3])
				}
				for i, d := range g.sites {
					if isInCircle(a, b, c, d) {
						t.Fatalf("%s of %d: %d is in the circle of %v", s.name, n, i, from[e:e+3])
					}
				}
			}
			if expected := new(big.Int).Mul(big.NewInt(4*frameExtent), big.NewInt(2*frameExtent)); area.Cmp(expected) != 0 {
				t.Fatalf("%s of %d: twice the area is %v, expected %v", s.name, n, area, expected)
			}
		}
	}
}
