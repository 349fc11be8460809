package measure

import (
	"math"
	"testing"

	dto "github.com/prometheus/client_model/go"

	"gatecraft/experiments/table"
	"gatecraft/terrain"
)

func TestPercentilesAreSamples(t *testing.T) {
	var values []float64
	for x := 200.0; x > 0; x-- {
		values = append(values, x)
	}
	if actual := computeDistribution(values); actual != (distribution{mean: 100.5, p50: 100, p99: 198, max: 200}) {
		t.Errorf("1 to 200 gave %+v", actual)
	}
	if actual := computeDistribution(nil); !math.IsNaN(actual.p99) {
		t.Errorf("no samples gave %+v", actual)
	}
}

func TestHistogramSpreadCountsOnlyWindow(t *testing.T) {
	histogram := func(sum float64, counts ...uint64) *dto.Histogram {
		h := &dto.Histogram{SampleSum: &sum, SampleCount: &counts[len(counts)-1]}
		for edge, count := range counts {
			h.Bucket = append(h.Bucket, &dto.Bucket{UpperBound: new(float64(edge)), CumulativeCount: &count})
		}
		return h
	}
	before := histogram(150, 0, 0, 0, 50)
	after := histogram(191, 60, 99, 100, 150)
	actual := computeHistogramDistribution(before, after)
	if actual != (distribution{mean: 0.41, p50: 0, p99: 1, max: 2}) {
		t.Errorf("got %+v", actual)
	}
	if actual := computeHistogramDistribution(after, after); !math.IsNaN(actual.max) {
		t.Errorf("an empty window gave %+v", actual)
	}
}

func TestVerdictRequiresEveryLimit(t *testing.T) {
	for _, c := range []struct {
		column table.Column
		value  float64
		reason string
	}{
		{Tick.Max, 900, ""},
		{Tick.P99, 50.1, "tick_p99_ms is 50.1 (limit 50)"},
		{EditDelay.P99, 251, "edit_delay_p99_ms is 251 (limit 250)"},
		{EditDelay.P99, math.NaN(), "edit_delay_p99_ms is missing"},
		{Dropped, 1, "dropped is 1 (limit 0)"},
		{NotJoined, 2, "not_joined is 2 (limit 0)"},
		{SlowedTicks, 1, "slowed_ticks is 1 (limit 0)"},
	} {
		var row table.Row
		for _, limit := range limits {
			row.SetNumber(limit.column, limit.max)
		}
		row.SetNumber(c.column, c.value)
		writeVerdict(&row)
		if row.Text(table.Reason) != c.reason || (row.Text(table.Supported) == "true") != (c.reason == "") {
			t.Errorf("%s at %v gave %v", c.column.Name, c.value, row)
		}
	}
}

func TestGridMatchesCircuitCount(t *testing.T) {
	for _, c := range []struct{ circuits, mostLayers, x, z, layers int }{
		{72, 2, 6, 6, 2}, {1024, 4, 16, 16, 4}, {10_000, 0, 50, 25, 8}, {1_000_000, 0, 500, 250, 8},
		{100, 0, 5, 4, 5}, {1, 0, 1, 1, 1}, {0, 0, 0, 0, 0}, {1031, 0, 0, 0, 0},
	} {
		area, layers := (World{Circuits: c.circuits, Layers: c.mostLayers}).layOutCircuits()
		if area != (terrain.Area{X: c.x, Z: c.z}) ||
			layers != c.layers {
			t.Errorf("%d circuits gave %v in %d layers", c.circuits, area, layers)
		}
	}
}
