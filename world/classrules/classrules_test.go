package classrules_test

import (
	"math/rand/v2"
	"testing"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestGridPlotsAreDisjointWithMargins(t *testing.T) {
	for chunks := int32(classrules.MinChunks); chunks <= classrules.MaxChunks; chunks++ {
		grid := classrules.Grid{Chunks: chunks, Ground: 63}
		for number := range classrules.PlotNumber(classrules.MaxPeople) {
			box := grid.Box(number)
			beyond := world.Pos{X: classrules.Margin, Z: classrules.Margin}
			for _, pos := range []world.Pos{box.Min.Sub(beyond), box.Max.Add(beyond), grid.Gate(number)} {
				if grid.At(pos) != number || box.Contains(pos) {
					t.Fatalf("with %d chunks, %v is not on the path of plot %d", chunks, pos, number)
				}
			}
		}
	}
}

func TestCheckBoxRejectsForeignPlots(t *testing.T) {
	grid := classrules.Grid{Chunks: 4, Ground: 63}
	random := rand.New(rand.NewPCG(1, 2))
	rules := classrules.Rules{
		Grid:  grid,
		Plots: map[classrules.PlotNumber]*classrules.Plot{5: {Owners: []world.PlayerID{7}}},
	}
	edge := func(low, high int32) int32 { return []int32{low, high}[random.IntN(2)] + random.Int32N(13) - 6 }
	own := grid.Box(5)
	for range 5000 {
		box := world.BoxOf(
			world.Pos{X: edge(own.Min.X, own.Max.X), Z: edge(own.Min.Z, own.Max.Z)},
			world.Pos{X: edge(own.Min.X, own.Max.X), Z: edge(own.Min.Z, own.Max.Z)},
		)
		foreign := false
		for number := classrules.PlotNumber(1); number < 25; number++ {
			other := grid.Box(number)
			foreign = foreign ||
				number != 5 && box.Min.X <= other.Max.X && other.Min.X <= box.Max.X && box.Min.Z <= other.Max.Z &&
					other.Min.Z <= box.Max.Z
		}
		if err := rules.CheckBox(classrules.Principal{Player: 7}, classrules.Copy, box); (err != nil) != foreign {
			t.Fatalf("copying %v beside the plot %v: %v", box, own, err)
		}
	}
}

func TestFindSiteKeepsGaps(t *testing.T) {
	grid := classrules.Grid{Chunks: 8, Ground: 63}
	size := world.Pos{X: 40, Y: 5, Z: 30}
	taken := map[[2]int32]bool{}
	count := 0
	for ; ; count++ {
		corner, found := grid.FindSite(3, size, func(x, z int32) bool { return taken[[2]int32{x, z}] })
		if !found {
			break
		}
		for pos := range (world.Box{Min: corner, Max: corner.Add(world.Pos{X: size.X - 1, Z: size.Z - 1})}).Positions {
			if taken[[2]int32{pos.X, pos.Z}] || !grid.Box(3).Contains(pos) {
				t.Fatalf("site %d takes %v", count, pos)
			}
			taken[[2]int32{pos.X, pos.Z}] = true
		}
	}
	if count < 9 {
		t.Errorf("only %d of the largest labs fit", count)
	}
}
