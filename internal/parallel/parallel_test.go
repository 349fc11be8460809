package parallel_test

import (
	"testing"

	"gatecraft/internal/parallel"
)

func TestForCallsEachIndexOnce(t *testing.T) {
	for _, workers := range []int{0, 1, 2, 8} {
		// Many short loops give late workers the chance to coincide with the end of a loop.
		for round := range 2000 {
			callCounts := make([]int, round%20)
			parallel.For(workers, len(callCounts), func(index int) { callCounts[index]++ })
			for index, callCount := range callCounts {
				if callCount != 1 {
					t.Fatalf("with %d workers, index %d had %d calls, expected 1", workers, index, callCount)
				}
			}
		}
	}
}
