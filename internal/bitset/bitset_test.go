package bitset_test

import (
	"testing"

	"gatecraft/internal/bitset"
)

func TestSetPutChangesOneBit(t *testing.T) {
	set := bitset.New(130)
	for _, index := range []int{0, 63, 64, 129} {
		set.Put(index, true)
	}
	set.Put(63, false)
	for index := range 300 {
		if actual, expected := set.Has(index), index == 0 || index == 64 || index == 129; actual != expected {
			t.Errorf("bit %d is %t, expected %t", index, actual, expected)
		}
	}
}

func TestSetNumberSpansWords(t *testing.T) {
	const first, value = 50, 0x8badf00d
	set := bitset.New(128)
	set.PutNumber(first, value)
	if actual := set.Number(first); actual != value || set[1] != value>>(64-first) {
		t.Errorf("the number is %#x in the words %#x, expected %#x", actual, set, value)
	}
}
