package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"gatecraft/logic/speculation"
)

// The values of the label "where" for a trajectory request.
const (
	localLabel  = "server"
	remoteLabel = "worker"
)

// latencyBuckets are in seconds, and end at the timeout of an offloaded request.
var latencyBuckets = prometheus.ExponentialBucketsRange(0.0005, 10, 24)

// Speculation holds the metrics of the trajectory cache and the offload workers.
type Speculation struct {
	latency  *prometheus.HistogramVec
	failures *prometheus.CounterVec

	tickSeconds, backgroundSeconds, sentBytes, receivedBytes  prometheus.Counter
	hits, invalidations, replayedTicks, savedWork, wastedWork prometheus.Counter
	constructs, cacheBytes                                    prometheus.Gauge
}

func newSpeculation(f factory) *Speculation {
	seconds := f.addCounterVec("logic_seconds_total",
		"Time that the server spends on logic: in the tick, and beside it for the cache and the workers.", "where")
	s := &Speculation{
		latency: f.addHistogram("ahead_latency_seconds", "Time from a request for a stretch to its checked reply.",
			latencyBuckets, "where"),
		failures: f.addCounterVec("ahead_failures_total", "Requests that got no sound reply in time.", "where"),

		tickSeconds:       seconds.WithLabelValues("tick"),
		backgroundSeconds: seconds.WithLabelValues("beside"),

		sentBytes: f.addCounter("offload_sent_bytes_total",
			"Requests sent to workers, without the transport's own bytes."),
		receivedBytes: f.addCounter("offload_received_bytes_total",
			"Replies received from workers, without the transport's own bytes."),
		hits: f.addCounter("ahead_hits_total",
			"Stretches that constructs found in the cache, or that another had asked for."),
		invalidations: f.addCounter("ahead_invalidations_total", "Predictions dropped for an edit, a flip or a step."),
		replayedTicks: f.addCounter("ahead_replayed_ticks_total",
			"Ticks of constructs that were replayed rather than run."),
		savedWork: f.addCounter("ahead_saved_work_total", "Gate evaluations that the replayed ticks would have taken."),
		wastedWork: f.addCounter("ahead_wasted_work_total",
			"Gate evaluations of ticks that were simulated ahead, but came late or were dropped."),

		constructs: f.addGauge("ahead_constructs", "Constructs that are being replayed."),
		cacheBytes: f.addGauge("ahead_cache_bytes", "Size of the stretches in memory."),
	}
	// Both series are exported before the first request.
	for _, label := range []string{localLabel, remoteLabel} {
		s.latency.WithLabelValues(label)
		s.failures.WithLabelValues(label)
	}
	return s
}

// MeasureBackground calls run, and passes its duration to [Speculation.AddBackgroundTime].
func (s *Speculation) MeasureBackground(run func()) {
	start := time.Now()
	run()
	s.AddBackgroundTime(time.Since(start))
}

// AddBackgroundTime records time that was spent on logic outside the tick.
func (s *Speculation) AddBackgroundTime(duration time.Duration) {
	s.backgroundSeconds.Add(duration.Seconds())
}

// RecordRequest records the latency of a trajectory request, or a failure if err is not nil.
// isRemote is set if the request was sent to a worker.
func (s *Speculation) RecordRequest(isRemote bool, latency time.Duration, err error) {
	label := localLabel
	if isRemote {
		label = remoteLabel
	}
	if err != nil {
		s.failures.WithLabelValues(label).Inc()
		return
	}
	s.latency.WithLabelValues(label).Observe(latency.Seconds())
}

// RecordTraffic records the sizes of a request to a worker and of its reply.
func (s *Speculation) RecordTraffic(requestBytes, replyBytes int) {
	s.sentBytes.Add(float64(requestBytes))
	s.receivedBytes.Add(float64(replyBytes))
}

func (s *Speculation) recordReport(report speculation.Report) {
	s.hits.Add(float64(report.Hits))
	s.invalidations.Add(float64(report.Invalidations))
	s.replayedTicks.Add(float64(report.Replayed))
	s.savedWork.Add(float64(report.Saved))
	s.wastedWork.Add(float64(report.Wasted))
	s.constructs.Set(float64(report.Constructs))
	s.cacheBytes.Set(float64(report.CacheBytes))
}
