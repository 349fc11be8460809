package overlay

import "gatecraft/world"

// mean is 0 until it has a value.
type mean struct {
	sum   float64
	count int
}

func (m *mean) add(v float64) {
	m.sum += v
	m.count++
}
func (m *mean) value() float64 { return m.sum / float64(max(m.count, 1)) }

// playerMeans holds a mean over all players, and one for each player.
type playerMeans struct {
	all  mean
	byID []mean
}

func (t *playerMeans) add(id world.PlayerID, v float64) {
	for len(t.byID) <= int(id) {
		t.byID = append(t.byID, mean{})
	}
	t.all.add(v)
	t.byID[id].add(v)
}

// computeFairness returns Jain's index of the players' means.
func (t *playerMeans) computeFairness() float64 {
	var values, squares mean
	for _, m := range t.byID {
		if m.count > 0 {
			values.add(m.value())
			squares.add(m.value() * m.value())
		}
	}
	if squares.sum == 0 {
		return 1
	}
	return values.value() * values.value() / squares.value()
}

// binsPerUnit is the resolution of a histogram.
const binsPerUnit = 100

// histogram counts distances.
type histogram struct {
	bins  []int
	count int
	max   float64
}

func (h *histogram) add(v float64) {
	bin := int(v * binsPerUnit)
	for len(h.bins) <= bin {
		h.bins = append(h.bins, 0)
	}
	h.bins[bin]++
	h.count++
	h.max = max(h.max, v)
}

// quantile rounds up to the top of a bin.
func (h *histogram) quantile(q float64) float64 {
	below := 0
	for bin, n := range h.bins {
		below += n
		if float64(below) >= q*float64(h.count) {
			return min(float64(bin+1)/binsPerUnit, h.max)
		}
	}
	return h.max
}
