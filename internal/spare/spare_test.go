package spare_test

import (
	"slices"
	"testing"

	"gatecraft/internal/spare"
)

func TestReplaceKeepsElementsThatWereAddedAfterPlan(t *testing.T) {
	values := []int{1, 2}
	array := spare.Plan(values)
	array.Allocate(100)
	values = array.Replace(append(values, 3))
	if !slices.Equal(values, []int{1, 2, 3}) || cap(values) < 100 {
		t.Errorf("values = %v with capacity %d, expected [1 2 3] with at least 100", values, cap(values))
	}
}

func TestReplaceKeepsAnArrayThatIsLargeEnough(t *testing.T) {
	values := make([]int, 1, 100)
	array := spare.Plan(values)
	array.Allocate(100)
	if replaced := array.Replace(values); &replaced[0] != &values[0] {
		t.Error("Replace moved the slice, expected it to keep its array")
	}
}
