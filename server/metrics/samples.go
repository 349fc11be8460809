package metrics

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"gatecraft/world"
)

// retainedTickCount is the number of finished ticks whose samples are retained: those of five minutes.
const retainedTickCount = 300 * world.TickRate

// sampleRing holds seconds by tick number modulo its length. It has a slot for the tick in progress too.
type sampleRing [retainedTickCount + 1]float32

// sampleBuffer retains the exact durations in recent ticks. A histogram gives neither a maximum nor a fine percentile.
type sampleBuffer struct {
	mu sync.Mutex
	// tickCount counts the finished ticks.
	tickCount int
	series    map[string]*sampleRing
}

// samplesResponse is the JSON of /samples.
type samplesResponse struct {
	TickCount int                  `json:"tick"`
	Series    map[string][]float32 `json:"series"`
}

func newSampleBuffer() *sampleBuffer { return &sampleBuffer{series: map[string]*sampleRing{}} }

// add adds duration to the sample of the series called name for the tick in progress.
func (b *sampleBuffer) add(name string, duration time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ring := b.series[name]
	if ring == nil {
		ring = new(sampleRing)
		b.series[name] = ring
	}
	ring[b.tickCount%len(ring)] += float32(duration.Seconds())
}

func (b *sampleBuffer) finishTick() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tickCount++
	for _, ring := range b.series {
		ring[b.tickCount%len(ring)] = 0
	}
}

// ServeHTTP writes the seconds of each series in each retained tick after the one in the parameter "after".
func (b *sampleBuffer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	firstTick, err := strconv.Atoi(cmp.Or(r.FormValue("after"), "0"))
	if err != nil {
		http.Error(w, "after must be the number of a tick", http.StatusBadRequest)
		return
	}
	b.mu.Lock()
	response := samplesResponse{b.tickCount, map[string][]float32{}}
	for name, ring := range b.series {
		response.Series[name] = b.copySamples(ring, firstTick)
	}
	b.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(response) // It fails only if the client has disconnected.
}

// listLatest returns the samples of the series called name in the latest tickCount finished ticks.
func (b *sampleBuffer) listLatest(name string, tickCount int) (durations []time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ring := b.series[name]
	if ring == nil {
		return nil
	}
	for _, seconds := range b.copySamples(ring, b.tickCount-tickCount) {
		durations = append(durations, time.Duration(seconds*float32(time.Second)))
	}
	return durations
}

// copySamples returns the retained samples of ring from firstTick on. It never returns nil. b.mu must be held.
func (b *sampleBuffer) copySamples(ring *sampleRing, firstTick int) []float32 {
	samples := []float32{}
	for tick := max(firstTick, b.tickCount-retainedTickCount, 0); tick < b.tickCount; tick++ {
		samples = append(samples, ring[tick%len(ring)])
	}
	return samples
}
