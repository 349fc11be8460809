package measure

import (
	"maps"
	"slices"
	"strings"

	"gatecraft/experiments/table"
	"gatecraft/world"
)

func (w *window) writeTicks(row *table.Row) {
	ticks := computeDistribution(w.Series[tickSeries])
	Tick.set(row, ticks, milli)
	row.SetNumber(Utilisation, ticks.mean/world.Tick.Seconds())
	row.SetNumber(newColumn("window_s", ""), w.elapsed().Seconds())
	row.SetNumber(newColumn("ticks", ""), float64(len(w.Series[tickSeries])))
	row.SetNumber(TickRate, float64(len(w.Series[tickSeries]))/w.elapsed().Seconds())
}

func (w *window) writeLogic(row *table.Row) {
	row.SetNumber(LogicRate, w.computeRate(selectServerMetric("gatecraft_logic_ticks_total")))
	row.SetNumber(SlowedTicks, w.computeIncrease(selectServerMetric("gatecraft_slowed_ticks_total")))
}

func (w *window) writeResources(row *table.Row, inProcess bool) {
	process := func(of func(string) readingSelector, cpu, memory table.Column) {
		row.SetNumber(cpu, w.computeRate(of("process_cpu_seconds_total")))
		row.SetNumber(memory, slices.Max(w.collectValues(of("process_resident_memory_bytes")))/mega)
	}
	if inProcess {
		process(selectOwnMetric, SharedCPU, SharedMemory)
	} else {
		process(selectServerMetric, ServerCPU, ServerMemory)
		process(selectOwnMetric, BotsCPU, BotsMemory)
	}
	row.SetNumber(MachineCPU, w.computeRate(func(r reading) float64 { return r.machineCPU }))
}

// writeTraffic shares the traffic among all who are in the world, whoever started them.
func (w *window) writeTraffic(row *table.Row) {
	players := computeDistribution(w.collectValues(selectServerMetric(playersGauge))).mean
	sent := w.computeRate(selectServerMetric("gatecraft_sent_bytes_total")) / kilo
	received := w.computeRate(selectServerMetric("gatecraft_received_bytes_total")) / kilo
	row.SetNumber(newColumn("players_in_world", ""), players)
	row.SetNumber(Sent, sent)
	row.SetNumber(SentEach, sent/players)
	row.SetNumber(Received, received)
	row.SetNumber(ReceivedEach, received/players)
	row.SetNumber(PacketsEach, w.computeRate(selectServerMetric("gatecraft_sent_packets_total"))/players)
}

func (w *window) writeConsistency(row *table.Row) {
	row.SetNumber(BoundScale, computeDistribution(w.collectValues(selectServerMetric("gatecraft_conit_looseness"))).mean)
	row.SetNumber(Area, w.computeIncrease(selectServerMetric("gatecraft_conit_allowed_staleness_seconds_total")))
	staleness := func(label string) distribution {
		const name = "gatecraft_staleness_seconds"
		return computeHistogramDistribution(
			w.first().server.findHistogram(name, label),
			w.last().server.findHistogram(name, label),
		)
	}
	NearStaleness.set(row, staleness("near"), milli)
	FarStaleness.set(row, staleness("far"), milli)
}

func (w *window) writeWorld(row *table.Row) {
	row.SetNumber(newColumn("gates", ""), w.last().server.sumValues("gatecraft_gates"))
	row.SetNumber(Chunks, w.last().server.sumValues("gatecraft_chunks"))
	row.SetNumber(ColumnRate, w.computeRate(selectServerMetric("gatecraft_columns_loaded_total")))
	row.SetNumber(newColumn("edits_per_s", ""), w.computeRate(selectServerMetric("gatecraft_edits_total")))
}

func (w *window) writeParts(row *table.Row) {
	for _, series := range slices.Sorted(maps.Keys(w.Series)) {
		// A part that first ran during the window took no time in the ticks before.
		times := w.Series[series]
		times = slices.Concat(times, make([]float64, max(len(w.Series[tickSeries])-len(times), 0)))
		switch kind, name, _ := strings.Cut(series, ":"); kind {
		case "system":
			System(name).set(row, computeDistribution(times), milli)
		case "stage":
			Stage(name).set(row, computeDistribution(times), milli)
		}
	}
}
