package overlay

import (
	"math"
	"time"

	"gatecraft/world"
)

// meter compares what the clients show with the truth.
type meter struct {
	recall, positionError, down playerMeans
	precision, dispersion, up   mean
	connectedness               mean
	errors                      histogram

	// index, truth, views and groups describe one sample. The lists are in the order of its players.
	index        map[world.PlayerID]int
	truth        []world.Vec
	views        []viewErrors
	groups       unionFind
	observations []observedPosition
}

// viewErrors sums how far from the truth the others show one player, in units.
type viewErrors struct {
	count            int
	offset           world.Vec
	lengths, squares float64
}

func isInRadius(a, b world.Vec) bool {
	const reach = radius * blocksPerUnit
	dx, dz := a.X-b.X, a.Z-b.Z
	return dx*dx+dz*dz <= reach*reach
}

// sample measures the players who are present, and takes their traffic since the last sample.
func (m *meter) sample(players []*player, now time.Duration) {
	m.index = make(map[world.PlayerID]int, len(players))
	m.views = make([]viewErrors, len(players))
	m.truth = m.truth[:0]
	m.groups = newUnionFind(len(players))
	for i, p := range players {
		m.index[p.id] = i
		m.truth = append(m.truth, p.getPosition(now))
	}
	for i, p := range players {
		m.sampleViewer(i, p)
		m.down.add(p.id, float64(p.downloadBytes)/1000/samplePeriod.Seconds())
		m.up.add(float64(p.uploadBytes) / 1000 / samplePeriod.Seconds())
		p.downloadBytes = 0
		p.uploadBytes = 0
	}
	for i, v := range m.views {
		n := float64(v.count)
		if v.count > 0 {
			m.positionError.add(players[i].id, v.lengths/n)
		}
		if bias := v.offset.Length(); v.count > 1 {
			m.dispersion.add(math.Sqrt(max(v.squares-bias*bias/n, 0) / (n - 1)))
		}
	}
	m.connectedness.add(float64(m.groups.findLargestSize()) / float64(len(players)))
}

func (m *meter) sampleViewer(i int, p *player) {
	near, hits := -1, 0
	for _, at := range m.truth {
		if isInRadius(m.truth[i], at) {
			near++
		}
	}
	m.observations = p.client.listObserved(m.observations[:0])
	for _, s := range m.observations {
		j, present := m.index[s.id]
		if !present {
			// Someone who has crashed has no true position, and costs only precision.
			continue
		}
		if isInRadius(m.truth[i], m.truth[j]) {
			hits++
		}
		offset := s.at.Sub(m.truth[j]).Scale(1 / blocksPerUnit)
		length := offset.Length()
		v := m.views[j]
		m.views[j] = viewErrors{v.count + 1, v.offset.Add(offset), v.lengths + length, v.squares + length*length}
		m.errors.add(length)
		m.groups.union(i, j)
	}
	if near > 0 {
		m.recall.add(p.id, float64(hits)/float64(near))
	}
	if len(m.observations) > 0 {
		m.precision.add(float64(hits) / float64(len(m.observations)))
	}
}

func (m *meter) computeResult() Result {
	return Result{
		Recall:           m.recall.all.value(),
		Precision:        m.precision.value(),
		PositionError:    m.positionError.all.value(),
		PositionErrorP99: m.errors.quantile(0.99),
		PositionErrorMax: m.errors.max,
		Dispersion:       m.dispersion.value(),
		Connectedness:    m.connectedness.value(),
		DownKBPerS:       m.down.all.value(),
		UpKBPerS:         m.up.value(),
		RecallFairness:   m.recall.computeFairness(),
		ErrorFairness:    m.positionError.computeFairness(),
		TrafficFairness:  m.down.computeFairness(),
	}
}

// unionFind holds the connected components of the players. Each entry is the index of a parent or, for a root, minus
// the size of its component.
type unionFind []int

func newUnionFind(n int) unionFind {
	g := make(unionFind, n)
	for i := range g {
		g[i] = -1
	}
	return g
}

func (g unionFind) findRoot(i int) int {
	for g[i] >= 0 {
		i = g[i]
	}
	return i
}

func (g unionFind) union(i, j int) {
	i = g.findRoot(i)
	j = g.findRoot(j)
	if i == j {
		return
	}
	if g[i] > g[j] {
		i, j = j, i
	}
	g[i] += g[j]
	g[j] = i
}

func (g unionFind) findLargestSize() (size int) {
	for _, entry := range g {
		size = max(size, -entry)
	}
	return size
}
