// Package metrics collects a server's Prometheus metrics and the exact durations of its recent ticks.
//
// It only records: no value flows from here back into the simulation. docs/server.md lists the metrics.
package metrics

import (
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"gatecraft/engine"
	"gatecraft/net/transport"
	"gatecraft/server/replication"
)

// tickSeries is the name of the sample series of whole ticks.
const tickSeries = "tick"

// durationBuckets are in seconds, and close enough together to read a percentile from.
var durationBuckets = []float64{
	0.00001, 0.000025, 0.00005, 0.0001, 0.00025, 0.0005, 0.00075, 0.001, 0.0015, 0.002, 0.003, 0.004, 0.005,
	0.0075, 0.01, 0.0125, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.075, 0.1, 0.25, 0.5, 1,
}

// Metrics holds the collectors of one server. It is safe for concurrent use.
type Metrics struct {
	// Speculation records the work that is done for the trajectory cache and the offload workers.
	Speculation *Speculation

	registry    *prometheus.Registry
	samples     *sampleBuffer
	consistency *consistencyCollector

	tickSeconds                 prometheus.Observer
	systemSeconds, stageSeconds *prometheus.HistogramVec

	logicTicks, logicWork, edits, loadedColumns, slowedTicks prometheus.Counter

	players, chunks, gates, sources, constructs, slowedConstructs, diskFailing prometheus.Gauge
}

// New returns a server's metrics. Each scrape calls getTraffic for the total traffic of all sessions so far.
func New(getTraffic func() transport.Traffic) *Metrics {
	registry := prometheus.NewRegistry()
	consistency := &consistencyCollector{}
	registry.MustRegister(consistency, collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	f := factory{promauto.With(registry)}
	f.addCounterFunc("sent_bytes_total", "UDP payload sent to clients, with QUIC's own bytes.",
		func() float64 { return float64(getTraffic().Sent) })
	f.addCounterFunc("received_bytes_total", "UDP payload received from clients, with QUIC's own bytes.",
		func() float64 { return float64(getTraffic().Received) })
	f.addCounterFunc("sent_packets_total", "Packets sent to clients, bare acknowledgements included.",
		func() float64 { return float64(getTraffic().PacketsSent) })
	return &Metrics{
		Speculation: newSpeculation(f),
		registry:    registry,
		samples:     newSampleBuffer(),
		consistency: consistency,

		tickSeconds: f.addHistogram("tick_seconds", "Time of a server tick, with every player's updates prepared.",
			durationBuckets).WithLabelValues(),
		systemSeconds: f.addHistogram("system_seconds", "Time of each system in a server tick.",
			durationBuckets, "system"),
		stageSeconds: f.addHistogram("logic_stage_seconds", "Time of each stage of logic, whenever it runs.",
			durationBuckets, "stage"),

		logicTicks: f.addCounter("logic_ticks_total",
			"Logic ticks run. While any construct is slowed, the mean over all constructs."),
		logicWork: f.addCounter("logic_work_total",
			"Work done by logic, in the gate evaluations that its budget is counted in."),
		slowedTicks:   f.addCounter("slowed_ticks_total", "Server ticks in which any construct was slowed."),
		edits:         f.addCounter("edits_total", "Batches of edits and flips applied."),
		loadedColumns: f.addCounter("columns_loaded_total", "Columns of 16 chunks brought into memory for players."),

		players:    f.addGauge("players", "Players in the world."),
		chunks:     f.addGauge("chunks", "Chunks in memory."),
		gates:      f.addGauge("gates", "Gates and flip-flops in the world."),
		sources:    f.addGauge("sources", "Switches and clocks in the world."),
		constructs: f.addGauge("constructs", "Separate circuits in the world."),
		slowedConstructs: f.addGauge("slowed_constructs",
			"Constructs that got fewer ticks than they needed in the last run."),
		diskFailing: f.addGauge("disk_trouble", "1 while edits are refused because the disk fails or lags."),
	}
}

// Registerer returns the registry, for packages that have collectors of their own.
func (m *Metrics) Registerer() prometheus.Registerer { return m.registry }

// AddRoutes serves /metrics and /samples on mux.
func (m *Metrics) AddRoutes(mux *http.ServeMux) {
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /samples", m.samples)
}

// MeasureTick calls runTick, records its duration as that of one tick, and returns the duration.
func (m *Metrics) MeasureTick(runTick func()) time.Duration {
	duration := m.measure(m.tickSeconds, tickSeries, runTick)
	m.samples.finishTick()
	return duration
}

// MeasureSystem calls run, and records its duration for the system called name in the tick in progress.
func (m *Metrics) MeasureSystem(name string, run func()) {
	m.measure(m.systemSeconds.WithLabelValues(name), "system:"+name, run)
}

// MeasureStage calls run, records its duration for the logic stage called name, and returns the duration.
func (m *Metrics) MeasureStage(name string, run func()) time.Duration {
	duration := m.measure(m.stageSeconds.WithLabelValues(name), "stage:"+name, run)
	m.Speculation.tickSeconds.Add(duration.Seconds())
	return duration
}

func (m *Metrics) measure(histogram prometheus.Observer, series string, run func()) time.Duration {
	start := time.Now()
	run()
	duration := time.Since(start)
	histogram.Observe(duration.Seconds())
	m.samples.add(series, duration)
	return duration
}

// RecordChanges records the counts of one step. ranLogic is set if a logic tick was due in that step.
func (m *Metrics) RecordChanges(changes *engine.Changes, ranLogic bool, playerCount int) {
	m.logicTicks.Add(changes.Logic.Ticks)
	m.logicWork.Add(float64(changes.Logic.Work))
	m.edits.Add(float64(len(changes.Accepted)))
	m.loadedColumns.Add(float64(len(changes.LoadedColumns)))
	m.players.Set(float64(playerCount))
	m.chunks.Set(float64(changes.Counts.Chunks))
	m.gates.Set(float64(changes.Counts.Gates))
	m.sources.Set(float64(changes.Counts.Sources))
	m.constructs.Set(float64(changes.Counts.Constructs))
	m.slowedTicks.Add(float64(min(changes.Logic.Slowed, 1)))
	if ranLogic {
		m.slowedConstructs.Set(float64(changes.Logic.Slowed))
		m.Speculation.recordReport(changes.Logic.Speculation)
	}
}

// SetReplicationStats replaces the replicator's totals that the consistency metrics are computed from.
func (m *Metrics) SetReplicationStats(stats replication.Stats) { m.consistency.setStats(stats) }

// SetDiskFailing records whether writes to the world's file fail or lag.
func (m *Metrics) SetDiskFailing(isFailing bool) { m.diskFailing.Set(convertBool(isFailing)) }

// SummarizeTicks returns the median and the maximum duration of the latest tickCount ticks, or 0 before the first.
func (m *Metrics) SummarizeTicks(tickCount int) (median, maximum time.Duration) {
	durations := m.samples.listLatest(tickSeries, tickCount)
	if len(durations) == 0 {
		return 0, 0
	}
	slices.Sort(durations)
	return durations[len(durations)/2], durations[len(durations)-1]
}
