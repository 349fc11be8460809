package unionfind_test

import (
	"slices"
	"testing"

	"gatecraft/internal/unionfind"
)

func TestForestMergesChooseRoots(t *testing.T) {
	var forest unionfind.Forest[int32]
	for range 7 {
		forest.Add()
	}
	forest.MergeToLowest(3, 2)
	forest.MergeToLowest(1, 3)
	forest.MergeInto(0, 4)
	forest.MergeInto(0, 5)
	forest.MergeInto(5, 0)
	var roots []int32
	for element := range int32(len(forest)) {
		roots = append(roots, forest.FindRoot(element))
	}
	if expected := []int32{5, 1, 1, 1, 5, 5, 6}; !slices.Equal(roots, expected) {
		t.Errorf("the roots are %v, expected %v", roots, expected)
	}
}
