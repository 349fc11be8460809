package bot

import (
	"math"
	"sync"
)

// A histogram's buckets grow by 1% from a thousandth to past a hundred million, so a run of any length takes the same
// memory.
const (
	minBucketValue = 0.001
	bucketGrowth   = 1.01
	bucketCount    = 2600
)

// Spread summarizes samples. The percentiles are at most 1% too high. All fields are 0 if there are no samples.
type Spread struct {
	Count int     `json:"count"`
	P50   float64 `json:"p50"`
	P99   float64 `json:"p99"`
	Max   float64 `json:"max"`
}

// histogram counts non-negative samples. It is safe for concurrent use.
type histogram struct {
	mu sync.Mutex
	bucketCounts
}

type bucketCounts struct {
	counts   [bucketCount]int
	total    int
	maxValue float64
}

func (t *bucketCounts) addSample(v float64) {
	bucket := math.Ceil(math.Log(max(v, minBucketValue)/minBucketValue) / math.Log(bucketGrowth))
	t.counts[min(int(bucket), bucketCount-1)]++
	t.total++
	t.maxValue = max(t.maxValue, v)
}

func (t *bucketCounts) computePercentile(p int) float64 {
	rank := (t.total*p + 99) / 100
	for i, n := range t.counts[:bucketCount-1] {
		rank -= n
		if rank <= 0 {
			return min(minBucketValue*math.Pow(bucketGrowth, float64(i)), t.maxValue)
		}
	}
	return t.maxValue
}

func (h *histogram) add(v float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.addSample(v)
}

// summarize returns the spread of the samples so far together with extraSamples, which it does not store.
func (h *histogram) summarize(extraSamples ...float64) Spread {
	h.mu.Lock()
	t := h.bucketCounts
	h.mu.Unlock()
	for _, v := range extraSamples {
		t.addSample(v)
	}
	round := func(v float64) float64 { return math.Round(v/minBucketValue) / (1 / minBucketValue) }
	return Spread{t.total, round(t.computePercentile(50)), round(t.computePercentile(99)), round(t.maxValue)}
}
