package measure

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"gatecraft/internal/syncutil"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/procfs"
)

const (
	// sampleInterval is how often gauges, such as memory, are read during a window.
	sampleInterval = time.Second
	playersGauge   = "gatecraft_players"
	tickSeries     = "tick"
)

// reading is the server and this process at one moment.
type reading struct {
	at          time.Time
	server, own metrics
	// machineCPU is the seconds that all of this machine's cores have been busy, or NaN.
	machineCPU float64
	// These are the seconds that the broker and all the workers have used.
	brokerCPU, workersCPU float64
}

// window is all that was read between the end of the warm-up and the end of a run.
type window struct {
	readings []reading
	samples
}

func sampleWindow(ctx context.Context, s Server, length time.Duration) (*window, error) {
	start, err := s.fetchSamples(ctx, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	w := &window{samples: samples{Tick: start.Tick, Series: map[string][]float64{}}}
	if err := w.takeReading(ctx, s); err != nil {
		return nil, err
	}
	for w.elapsed() < length {
		if !syncutil.Sleep(ctx, min(sampleInterval, length-w.elapsed())) {
			return nil, context.Cause(ctx)
		}
		if err := w.takeReading(ctx, s); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *window) takeReading(ctx context.Context, s Server) error {
	m, err := s.scrapeMetrics(ctx)
	if err != nil {
		return err
	}
	w.readings = append(w.readings, reading{
		at:         time.Now(),
		server:     m,
		own:        readOwnMetrics(),
		machineCPU: readMachineCPU(),
		brokerCPU:  readCPUSeconds(s.broker...),
		workersCPU: readCPUSeconds(s.workers...),
	})
	more, err := s.fetchSamples(ctx, w.Tick)
	if err != nil {
		return err
	}
	if len(more.Series[tickSeries]) != more.Tick-w.Tick {
		return errors.New("the server's ticks do not follow on from those read before: it may have restarted")
	}
	for name, times := range more.Series {
		w.Series[name] = append(w.Series[name], times...)
	}
	w.Tick = more.Tick
	return nil
}

func readMachineCPU() float64 {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return math.NaN()
	}
	stat, err := fs.Stat()
	if err != nil {
		return math.NaN()
	}
	cpu := stat.CPUTotal
	return cpu.User + cpu.Nice + cpu.System + cpu.IRQ + cpu.SoftIRQ + cpu.Steal
}

func (w *window) first() reading         { return w.readings[0] }
func (w *window) last() reading          { return w.readings[len(w.readings)-1] }
func (w *window) elapsed() time.Duration { return w.last().at.Sub(w.first().at) }

// readingSelector selects one number from a reading.
type readingSelector func(reading) float64

func selectServerMetric(name string) readingSelector {
	return func(r reading) float64 { return r.server.sumValues(name) }
}
func selectOwnMetric(name string) readingSelector {
	return func(r reading) float64 { return r.own.sumValues(name) }
}

func (w *window) computeIncrease(m readingSelector) float64 { return m(w.last()) - m(w.first()) }
func (w *window) computeRate(m readingSelector) float64 {
	return w.computeIncrease(m) / w.elapsed().Seconds()
}

func (w *window) collectValues(m readingSelector) (values []float64) {
	for _, r := range w.readings {
		values = append(values, m(r))
	}
	return values
}

// sumDecreases sums a gauge's decreases from each reading to the next.
func (w *window) sumDecreases(m readingSelector) (sum float64) {
	values := w.collectValues(m)
	for i := 1; i < len(values); i++ {
		sum += max(values[i-1]-values[i], 0)
	}
	return sum
}

// distribution summarizes samples. Its fields are NaN if there are none.
type distribution struct{ mean, p50, p99, max float64 }

var emptyDistribution = distribution{math.NaN(), math.NaN(), math.NaN(), math.NaN()}

// computePercentileRank returns the rank, counted from 1, of a percentile among n sorted samples, without
// interpolation.
func computePercentileRank(percent, n int) int { return (percent*n + 99) / 100 }

func computeDistribution(values []float64) distribution {
	n := len(values)
	if n == 0 {
		return emptyDistribution
	}
	sorted := slices.Sorted(slices.Values(values))
	return distribution{
		mean: sum(values) / float64(n),
		p50:  sorted[computePercentileRank(50, n)-1],
		p99:  sorted[computePercentileRank(99, n)-1],
		max:  sorted[n-1],
	}
}

func sum(values []float64) (total float64) {
	for _, x := range values {
		total += x
	}
	return total
}

// computeHistogramDistribution summarizes the samples added between before and after. All but the mean are upper bounds
// of buckets.
func computeHistogramDistribution(before, after *dto.Histogram) distribution {
	n := int(after.GetSampleCount() - before.GetSampleCount())
	if n <= 0 || len(before.GetBucket()) != len(after.GetBucket()) {
		return emptyDistribution
	}
	edge := func(percent int) float64 {
		for i, bucket := range after.GetBucket() {
			if int(bucket.GetCumulativeCount()-before.GetBucket()[i].GetCumulativeCount()) >= computePercentileRank(percent, n) {
				return bucket.GetUpperBound()
			}
		}
		return math.Inf(1)
	}
	return distribution{
		mean: (after.GetSampleSum() - before.GetSampleSum()) / float64(n),
		p50:  edge(50),
		p99:  edge(99),
		max:  edge(100),
	}
}
