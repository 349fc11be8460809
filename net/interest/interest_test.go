package interest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func distance(p, q Point) float64 {
	return math.Sqrt((p.X-q.X)*(p.X-q.X) + (p.Z-q.Z)*(p.Z-q.Z))
}

func listInRange(points []Point) [][]int32 {
	lists := make([][]int32, len(points))
	for i, p := range points {
		for j, q := range points {
			if i != j && distance(p, q) <= p.Range {
				lists[i] = append(lists[i], int32(j))
			}
		}
	}
	return lists
}

// forEachCase tries every shape at several sizes, with equal ranges and with mixed ones.
func forEachCase(t *testing.T, check func(t *testing.T, points []Point)) {
	for _, s := range shapes {
		for seed, n := range []int{0, 2, 65, 66, 300, 700, 301} {
			points := s.points(uint64(seed), n)
			if r := rand.New(rand.NewPCG(uint64(seed), 1)); n == 301 {
				for i := range points {
					points[i].Range = float64(16 * r.IntN(9))
				}
			}
			t.Run(fmt.Sprint(s.name, "/", n), func(t *testing.T) { check(t, points) })
		}
	}
}

func TestFinderEveryoneListsAllInRange(t *testing.T) {
	f := Finder{Everyone: true}
	forEachCase(t, func(t *testing.T, points []Point) {
		if !slices.EqualFunc(f.FindNeighbours(points), listInRange(points), slices.Equal) {
			t.Fatal("the lists differ from those found by trying every pair")
		}
	})
}

func TestFinderCapsCrowdsSymmetrically(t *testing.T) {
	var f Finder
	forEachCase(t, func(t *testing.T, points []Point) {
		lists := f.FindNeighbours(points)
		all := listInRange(points)
		if !slices.EqualFunc(lists, new(Finder).FindNeighbours(points), slices.Equal) {
			t.Fatal("the result depends on earlier calls")
		}
		for i, list := range lists {
			if len(all[i]) <= MaxNeighbours {
				if !slices.Equal(list, all[i]) {
					t.Fatalf("%d is in no crowd and sees %v, expected %v", i, list, all[i])
				}
				continue
			}
			if len(list) < maxHops || len(list) > MaxNeighbours {
				t.Fatalf("%d sees %d others", i, len(list))
			}
			for k, j := range list {
				if k > 0 && list[k-1] >= j || !slices.Contains(all[i], j) {
					t.Fatalf("%d sees %v, out of order or range at %d", i, list, j)
				}
				if slices.Contains(all[j], int32(i)) && !slices.Contains(lists[j], int32(i)) {
					t.Fatalf("%d sees %d unseen", i, j)
				}
			}
			actual := distances(points, i, list)
			expected := distances(points, i, all[i])
			for k := range maxHops {
				// Those who share a spot are told apart by less than its width.
				if actual[k] > expected[k]+1.0/cellsPerBlock {
					t.Fatalf("the nearest that %d sees are at %v, expected %v", i, actual[:maxHops], expected[:maxHops])
				}
			}
		}
	})
}

func distances(points []Point, from int, to []int32) []float64 {
	var all []float64
	for _, j := range to {
		all = append(all, distance(points[from], points[j]))
	}
	slices.Sort(all)
	return all
}

// computeDelaunayCube tries every triangle against every point, and multiplies out the paths.
func computeDelaunayCube(points []Point) [][]bool {
	var l siteLayout
	l.assignSites(points)
	n := len(points)
	sites := l.sites
	linked := make([][]bool, len(sites))
	for i := range linked {
		linked[i] = make([]bool, len(sites))
		linked[i][i] = true
	}
	for i, a := range sites {
		for j := i + 1; j < len(sites); j++ {
			for k := i + 1; k < len(sites); k++ {
				b, c := sites[j], sites[k]
				if isClockwise(a, c, b) && !slices.ContainsFunc(sites, func(d site) bool { return isInCircle(a, b, c, d) }) {
					linked[i][j] = true
					linked[j][k] = true
					linked[k][i] = true
				}
			}
		}
	}
	cubed := make([][]bool, n)
	for i := range cubed {
		cubed[i] = linked[i][:n]
		for range maxHops - 1 {
			further := make([]bool, n)
			for j := range n {
				for k := range n {
					further[k] = further[k] || cubed[i][j] && linked[j][k]
				}
			}
			cubed[i] = further
		}
	}
	return cubed
}

func TestFinderMatchesCappedDelaunayCube(t *testing.T) {
	var whole, cut int
	for seed := range uint64(6) {
		points := []shape{square, fringe}[seed%2].points(seed, 130)
		lists := new(Finder).FindNeighbours(points)
		all := listInRange(points)
		cubed := computeDelaunayCube(points)
		expected := make([][]int32, len(points))
		for i := range expected {
			expected[i] = slices.DeleteFunc(all[i], func(j int32) bool { return !cubed[i][j] })
			slices.SortFunc(expected[i], func(a, b int32) int {
				return cmp.Compare(distance(points[i], points[a]), distance(points[i], points[b]))
			})
		}
		// A long link that is dear to its far end may push out a shorter one.
		const safe = MaxNeighbours - reservedLinks
		isSafe := func(i, j int32) bool { return len(expected[i]) <= MaxNeighbours || slices.Index(expected[i], j) < safe }
		for i := range int32(len(points)) {
			if slices.ContainsFunc(lists[i], func(j int32) bool { return !cubed[i][j] }) {
				t.Fatalf("seed %d: %d sees %v, expected some of %v", seed, i, lists[i], expected[i])
			}
			for _, j := range expected[i] {
				switch {
				case slices.Contains(lists[i], j):
					whole++
				case isSafe(i, j) && isSafe(j, i):
					t.Fatalf("seed %d: the link from %d to %d is dropped", seed, i, j)
				default:
					cut++
				}
			}
		}
	}
	if cut == 0 || whole < 10*cut {
		t.Fatalf("%d links were kept and %d dropped, expected a few dropped", whole, cut)
	}
}

func TestFinderHandlesDegenerateCrowds(t *testing.T) {
	for _, c := range []struct {
		shape
		least int
	}{{spot, 15}, {ring, 2 * maxHops}} {
		lists := new(Finder).FindNeighbours(c.points(0, 3000))
		total := 0
		for i, list := range lists {
			total += len(list)
			if len(list) < c.least || len(list) > MaxNeighbours {
				t.Fatalf("%s: %d sees %d others", c.name, i, len(list))
			}
		}
		if mean := total / len(lists); mean < 30 {
			t.Errorf("%s: the mean is %d others", c.name, mean)
		}
	}
}

func TestFinderLinksOutsidersToCrowdEdge(t *testing.T) {
	for i, list := range new(Finder).FindNeighbours(fringe.points(0, 2000))[:3] {
		if len(list) < reservedLinks {
			t.Errorf("onlooker %d sees %d others", i, len(list))
		}
	}
}

func TestFinderKeepsLinksAfterDeparture(t *testing.T) {
	points := spot.points(0, 2000)
	before := new(Finder).FindNeighbours(points)
	after := new(Finder).FindNeighbours(points[1:])
	var links, kept int
	for i, list := range after {
		for _, j := range list {
			links++
			kept += boolToInt(slices.Contains(before[i+1], j+1))
		}
	}
	if kept < links*8/10 {
		t.Fatalf("%d of %d links were there before", kept, links)
	}
}

func TestFinderSteadyStateDoesNotAllocate(t *testing.T) {
	for _, s := range shapes {
		var f Finder
		points := s.points(0, 500)
		f.FindNeighbours(points)
		if n := testing.AllocsPerRun(2, func() { f.FindNeighbours(points) }); n != 0 {
			t.Errorf("%s: %v allocations", s.name, n)
		}
	}
}

func BenchmarkNeighbours(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{500, 5000} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				var f Finder
				points := s.points(0, n)
				f.FindNeighbours(points)
				for b.Loop() {
					f.FindNeighbours(points)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/player")
			})
		}
	}
}
