package terrain

// randomStream is a splitmix64 generator. It is implemented here because stored worlds depend on every bit of its
// output.
type randomStream uint64

func (random *randomStream) next() uint64 {
	*random += 0x9e3779b97f4a7c15
	v := uint64(*random)
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

// fork returns an independent stream for each key, and leaves d as it is.
func (random randomStream) fork(key int32) randomStream {
	random = randomStream(random.next() + uint64(key))
	return randomStream(random.next())
}

// nextBelow returns a number from 0 to n-1.
func (random *randomStream) nextBelow(n int32) int32 {
	return int32(random.next() >> 32 * uint64(n) >> 32)
}

// nextBetween returns a number from lo to hi, both included.
func (random *randomStream) nextBetween(lo, hi int32) int32 { return lo + random.nextBelow(hi-lo+1) }
