package measure

import (
	"context"
	"fmt"
	"time"

	"gatecraft/client"
	"gatecraft/experiments/table"
	"gatecraft/internal/syncutil"
)

// The columns of a load with [World.Constructs].
var (
	Mode          = newColumn("mode", "Simulated")
	Workload      = newColumn("workload", "Constructs")
	LogicTime     = newColumn("server_logic_s_per_s", "Server's time in logic (s/s)")
	LogicCPU      = newColumn("server_logic_cpu_cores", "Server CPU for the constructs (cores)")
	WorkersCPU    = newColumn("workers_cpu_cores", "Workers' CPU (cores)")
	BrokerCPU     = newColumn("broker_cpu_cores", "Broker's CPU (cores)")
	ToWorkers     = newColumn("to_workers_kb_per_s", "To the workers (kB/s)")
	FromWorkers   = newColumn("from_workers_kb_per_s", "From the workers (kB/s)")
	ReplyDelay    = newSpreadColumns("reply_delay", "A worker's reply", "ms")
	ReplayedShare = newColumn("replayed_share", "Share of ticks replayed")
)

// Mode names where a world's constructs are simulated.
func (w World) Mode() string {
	switch {
	case w.Workers > 0:
		return "workers"
	case w.Cache:
		return "cache"
	}
	return "local"
}

// startWorkers starts n workers, and returns the flags that connect a server to them.
func (s *Server) startWorkers(f *processGroup, n int) (flags []string, err error) {
	if n == 0 {
		return nil, nil
	}
	broker, err := s.startBroker(f)
	if err != nil {
		return nil, err
	}
	for range n {
		worker, err := f.start("worker", []string{"worker", "--nats", broker, "--slots", "1"}, "worker: ")
		if err != nil {
			return nil, err
		}
		s.workers = append(s.workers, worker)
	}
	return []string{"--offload", broker}, nil
}

// pasteConstructs pastes a load's constructs. First it watches the server with the bots alone, to tell later what the
// constructs add.
func (t Trial) pasteConstructs(ctx context.Context, s Server, l Load, seed int64) (baseline *window, err error) {
	const settling = 2 * time.Second
	if !syncutil.Sleep(ctx, min(t.WarmUp, settling)) {
		return nil, context.Cause(ctx)
	}
	if baseline, err = sampleWindow(ctx, s, t.Window/2); err != nil {
		return nil, err
	}
	tool, err := client.Join(ctx, client.Options{Link: s.Link})
	if err != nil {
		return nil, err
	}
	defer tool.Close()
	var receipts []*client.Receipt
	for i := range l.Circuits {
		batch, err := l.Constructs.Build(seed, i, l.Circuits)
		if err != nil {
			return nil, err
		}
		receipts = append(receipts, tool.Apply(batch))
	}
	for _, receipt := range receipts {
		if err := receipt.Wait(ctx); err != nil {
			return nil, fmt.Errorf("cannot paste the constructs: %w", err)
		}
	}
	return baseline, nil
}

func (w *window) writeOffload(row *table.Row, l Load, baseline *window) {
	cpu := selectServerMetric("process_cpu_seconds_total")
	row.Set(Mode, l.Mode())
	row.Set(Workload, fmt.Sprintf("%d × %s, %s", l.Circuits, l.Constructs.Name, formatCount(l.Players, "player")))
	row.SetNumber(LogicTime, w.computeRate(selectServerMetric("gatecraft_logic_seconds_total")))
	row.SetNumber(LogicCPU, max(w.computeRate(cpu)-baseline.computeRate(cpu), 0))
	row.SetNumber(WorkersCPU, w.computeRate(func(r reading) float64 { return r.workersCPU }))
	row.SetNumber(BrokerCPU, w.computeRate(func(r reading) float64 { return r.brokerCPU }))
	row.SetNumber(ToWorkers, w.computeRate(selectServerMetric("gatecraft_offload_sent_bytes_total"))/kilo)
	row.SetNumber(FromWorkers, w.computeRate(selectServerMetric("gatecraft_offload_received_bytes_total"))/kilo)
	const latency = "gatecraft_ahead_latency_seconds"
	ReplyDelay.set(
		row,
		computeHistogramDistribution(
			w.first().server.findHistogram(latency, "worker"),
			w.last().server.findHistogram(latency, "worker"),
		),
		milli,
	)

	ticks := w.computeIncrease(selectServerMetric("gatecraft_logic_ticks_total")) * float64(l.Circuits)
	row.SetNumber(ReplayedShare, w.computeIncrease(selectServerMetric("gatecraft_ahead_replayed_ticks_total"))/ticks)
	for _, name := range []string{"hits", "invalidations", "failures", "saved_work", "wasted_work"} {
		row.SetNumber(newColumn("ahead_"+name, ""), w.computeIncrease(selectServerMetric("gatecraft_ahead_"+name+"_total")))
	}
	row.SetNumber(newColumn("cache_mb", ""), w.last().server.sumValues("gatecraft_ahead_cache_bytes")/mega)
}
