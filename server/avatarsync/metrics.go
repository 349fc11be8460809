package avatarsync

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"gatecraft/net/conit"
	"gatecraft/world"
)

// stalenessBuckets are in seconds, and are whole ticks.
var stalenessBuckets = []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.35, 0.5, 0.75, 1}

type metrics struct {
	remoteAvatars, visitors prometheus.Gauge
	messages, bytes         prometheus.Counter
	queries                 prometheus.Counter
	near, far               prometheus.Observer
}

func newMetrics(registry prometheus.Registerer) metrics {
	const prefix = "gatecraft_crowd_"
	with := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: prefix + name, Help: help})
	}
	counter := func(name, help string) prometheus.Counter {
		return with.NewCounter(prometheus.CounterOpts{Name: prefix + name, Help: help})
	}
	staleness := with.NewHistogramVec(prometheus.HistogramOpts{
		Name:    prefix + "staleness_seconds",
		Buckets: stalenessBuckets,
		Help: "How long updates of avatars waited before they were sent to another node. " +
			"Near may be within 16 blocks of one of its players.",
	}, []string{"range"})
	return metrics{
		remoteAvatars: gauge("held_avatars", "Avatars held from other nodes."),
		visitors:      gauge("visitors", "Avatars of programs on this node."),
		messages: counter(
			"sent_messages_total",
			"Messages about avatars sent to other nodes. A report to all counts once.",
		),
		bytes:   counter("sent_bytes_total", "Payload of those messages."),
		queries: counter("questions_total", "Range queries, and renewals of them, received from other nodes."),
		near:    staleness.WithLabelValues("near"),
		far:     staleness.WithLabelValues("far"),
	}
}

func (m *metrics) recordWait(distance float32, ticks uint32) {
	observer := m.far
	if distance <= conit.Near {
		observer = m.near
	}
	observer.Observe(float64(ticks) / world.TickRate)
}
