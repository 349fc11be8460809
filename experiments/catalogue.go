package experiments

import (
	"slices"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
)

// All stands for every experiment.
const All = "all"

// catalogue is in the order in which experiments are run and reported.
var catalogue = []experiment{
	headlineExperiment,
	circuitsExperiment,
	playersExperiment,
	overheadExperiment,
	paretoExperiment,
	terrainExperiment,
	conitsExperiment,
	overlaysExperiment,
	engineExperiment,
	offloadExperiment,
	clusterExperiment,
}

// Names lists the experiments.
func Names() (names []string) {
	for _, e := range catalogue {
		names = append(names, e.name)
	}
	return names
}

// The presets that loads are made of.
const (
	flatPreset      = "flat"
	hillsPreset     = "hills"
	referencePreset = "reference-circuits"
	busyPreset      = "busy-circuits"
)

// newFullSweep returns a sweep of loads with the default timing.
func newFullSweep(loads []measure.Load) sweep {
	return sweep{loads: loads, warmUp: 3 * time.Second, window: 10 * time.Second, repeats: 3}
}

// newQuickSweep divides about a minute among its loads.
func newQuickSweep(loads []measure.Load) sweep {
	each := (50 * time.Second / time.Duration(len(loads))).Truncate(time.Second)
	return sweep{loads: loads, warmUp: 2 * time.Second, window: each - 2*time.Second, repeats: 1}
}

func (w sweep) withTiming(warmUp, window time.Duration, repeats int) sweep {
	w.warmUp = warmUp
	w.window = window
	w.repeats = repeats
	return w
}

// listServiceColumns returns the quality-of-service columns that start every table of loads, followed by more.
func listServiceColumns(more ...table.Column) []table.Column {
	tick := measure.Tick
	delay := measure.EditDelay
	return slices.Concat(
		[]table.Column{tick.P50, tick.P99, tick.Max, measure.Utilisation, delay.P50, delay.P99, delay.Max},
		more,
	)
}

// newLineChart returns a chart of one figure, with a line for each load.
func newLineChart(x, y table.Column) report.Lines {
	return report.Lines{X: x, Y: y, By: measure.LoadName}
}

func newTickChart(x table.Column) report.Chart {
	lines := newLineChart(x, measure.Tick.P99)
	lines.LogX = x == measure.Circuits
	lines.LogY = true
	lines.Limit = measure.TickLimit
	return report.Chart{Name: "tick", Title: "Tick time at p99", Drawing: lines}
}

var (
	delayChart = report.Chart{Name: "delay", Title: "From an edit to another player's seeing it", Drawing: report.Lines{
		X: measure.Players, Y: measure.EditDelay.P99, By: measure.LoadName, LogY: true, Limit: measure.EditDelayLimit,
	}}
	utilisationChart = report.Chart{
		Name:    "utilisation",
		Title:   "Share of the 50 ms that a tick takes",
		Drawing: newLineChart(measure.Players, measure.Utilisation),
	}
	systemsChart = report.Chart{Name: "systems", Title: "Tick time by system", Drawing: report.Stack{
		Prefix: measure.SystemPrefix, Suffix: measure.MeanSuffix, Label: "Mean time in a tick (ms)",
	}}
	stagesChart = report.Chart{Name: "stages", Title: "Logic's time by stage", Drawing: report.Stack{
		Prefix: measure.StagePrefix, Suffix: measure.MeanSuffix, Label: "Mean time in a tick (ms)",
	}}
)
