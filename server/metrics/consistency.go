package metrics

import (
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"gatecraft/server/replication"
	"gatecraft/world"
)

var (
	boundScaleDesc = prometheus.NewDesc("gatecraft_conit_looseness",
		"The policy's scale on all bounds: 0 lets nothing wait, and the static policy is 1.", nil, nil)
	allowedDesc = prometheus.NewDesc("gatecraft_conit_allowed_staleness_seconds_total",
		"The consistency area: the integral over time of the mean staleness bound on waiting updates.", nil, nil)
	stalenessDesc = prometheus.NewDesc("gatecraft_staleness_seconds",
		"How long updates of signals and avatars waited before they were sent. Near is within 16 blocks.",
		[]string{"range"}, nil)
	// stalenessBuckets are in ticks.
	stalenessBuckets = []int{0, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60}
)

// consistencyCollector exports the counts that the replicator keeps, which cost far less than a histogram.
type consistencyCollector struct {
	mu    sync.Mutex
	stats replication.Stats
}

func (c *consistencyCollector) setStats(stats replication.Stats) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stats = stats
}

func (c *consistencyCollector) Describe(descs chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, descs)
}

func (c *consistencyCollector) Collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	stats := c.stats
	c.mu.Unlock()
	allowedSquareSeconds := stats.Allowed / world.TickRate / world.TickRate
	out <- prometheus.MustNewConstMetric(boundScaleDesc, prometheus.GaugeValue, float64(stats.BoundScale))
	out <- prometheus.MustNewConstMetric(allowedDesc, prometheus.CounterValue, allowedSquareSeconds)
	out <- newStalenessHistogram("near", stats.Near[:])
	out <- newStalenessHistogram("far", stats.Far[:])
}

// newStalenessHistogram converts updateCounts, which is indexed by the ticks that the updates waited, to seconds.
func newStalenessHistogram(rangeLabel string, updateCounts []uint64) prometheus.Metric {
	var totalCount uint64
	var totalSeconds float64
	buckets := map[float64]uint64{}
	for ticks, count := range updateCounts {
		seconds := float64(ticks) / world.TickRate
		totalCount += count
		totalSeconds += float64(count) * seconds
		if slices.Contains(stalenessBuckets, ticks) {
			buckets[seconds] = totalCount
		}
	}
	return prometheus.MustNewConstHistogram(stalenessDesc, totalCount, totalSeconds, buckets, rangeLabel)
}
