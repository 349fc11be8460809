package interest

import "math/bits"

// bitmapSorter sorts lists of distinct players by setting a bit for each and reading the bits back,
// which is several times as fast as comparing them. All bits are clear between lists.
type bitmapSorter struct {
	words []uint64
	// used has a bit for each word that is not zero.
	used []uint64
}

func (s *bitmapSorter) reset(players int) {
	s.words = resize(s.words, players/64+1)
	s.used = resize(s.used, len(s.words)/64+1)
}

// appendSorted appends the players to list in increasing order. The two may overlap.
func (s *bitmapSorter) appendSorted(list, players []int32) []int32 {
	words, used := s.words, s.used
	for _, p := range players {
		words[p>>6] |= 1 << (p & 63)
		used[p>>12] |= 1 << (p >> 6 & 63)
	}
	for i, group := range used {
		for ; group != 0; group &= group - 1 {
			w := i<<6 + bits.TrailingZeros64(group)
			for word := words[w]; word != 0; word &= word - 1 {
				list = append(list, int32(w<<6+bits.TrailingZeros64(word)))
			}
			words[w] = 0
		}
		used[i] = 0
	}
	return list
}

// keyedPlayer is a player with a sort key.
type keyedPlayer struct {
	key    uint64
	player int32
}

// sortByKey is a stable radix sort of items, which skips the bytes in which all keys agree. scratch must be as long as
// items.
func sortByKey(items, scratch []keyedPlayer) {
	var differ uint64
	for _, item := range items {
		differ |= item.key ^ items[0].key
	}
	from := items
	to := scratch[:len(items)]
	for differ != 0 {
		shift := bits.TrailingZeros64(differ)
		differ &^= 0xff << shift
		var next [256]int32
		for _, item := range from {
			next[byte(item.key>>shift)]++
		}
		var start int32
		for digit, count := range next {
			next[digit] = start
			start += count
		}
		for _, item := range from {
			digit := byte(item.key >> shift)
			to[next[digit]] = item
			next[digit]++
		}
		from, to = to, from
	}
	copy(items, from)
}

// boolToInt returns 1 for true. Adding it to a length keeps an item without a branch that would be mispredicted.
func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}
