package measure

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
)

// scrapeTimeout fails a point whose server is too stuck to answer.
const scrapeTimeout = 30 * time.Second

// metrics is one process's metrics at one moment.
type metrics map[string]*dto.MetricFamily

// sumValues returns a counter or a gauge, summed over its labels, or NaN if there is none.
func (m metrics) sumValues(name string) (total float64) {
	if m[name] == nil {
		return math.NaN()
	}
	for _, metric := range m[name].GetMetric() {
		total += metric.GetCounter().GetValue() + metric.GetGauge().GetValue()
	}
	return total
}

// findHistogram returns the histogram called name whose only label has the value label, or nil.
func (m metrics) findHistogram(name, label string) *dto.Histogram {
	for _, metric := range m[name].GetMetric() {
		if slices.ContainsFunc(metric.GetLabel(), func(l *dto.LabelPair) bool { return l.GetValue() == label }) {
			return metric.GetHistogram()
		}
	}
	return nil
}

// readOwnMetrics reads this process, which runs the bots, in the way that the server reads its own.
func readOwnMetrics() metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	families, _ := registry.Gather() // What cannot be read is missing from the row.
	m := metrics{}
	for _, family := range families {
		m[family.GetName()] = family
	}
	return m
}

// samples is the seconds that each series took in each of some ticks, the last of which is number Tick.
type samples struct {
	Tick   int                  `json:"tick"`
	Series map[string][]float64 `json:"series"`
}

func (s Server) scrapeMetrics(ctx context.Context) (m metrics, err error) {
	err = fetchURL(ctx, s.Metrics, func(body io.Reader) (err error) {
		parser := expfmt.NewTextParser(model.UTF8Validation)
		m, err = parser.TextToMetricFamilies(body)
		return err
	})
	if err == nil && math.IsNaN(m.sumValues(playersGauge)) {
		err = fmt.Errorf("%s has no %s: it is not a Gatecraft server's", s.Metrics, playersGauge)
	}
	return m, err
}

func (s Server) fetchSamples(ctx context.Context, after int) (result samples, err error) {
	base, err := url.Parse(s.Metrics)
	if err != nil {
		return result, err
	}
	address := base.ResolveReference(&url.URL{Path: "samples", RawQuery: "after=" + strconv.Itoa(after)})
	err = fetchURL(ctx, address.String(), func(body io.Reader) error { return json.NewDecoder(body).Decode(&result) })
	return result, err
}

// Inspect returns how many players a server has, and when its process began, which tells it from
// a later one at the same address. The time is "unknown" if the server's system does not say.
func (s Server) Inspect(ctx context.Context) (players int, started string, err error) {
	m, err := s.scrapeMetrics(ctx)
	if err != nil {
		return 0, "", err
	}
	started = "unknown"
	if seconds := m.sumValues("process_start_time_seconds"); !math.IsNaN(seconds) {
		started = time.Unix(int64(seconds), 0).UTC().Format(time.RFC3339)
	}
	return int(m.sumValues(playersGauge)), started, nil
}

func fetchURL(ctx context.Context, address string, read func(io.Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, scrapeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// Compressing the reply would cost the server CPU and memory that we then measure.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("cannot read the server's metrics: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf(
			"%s answers %s: give the address that the server prints after \"metrics:\"",
			address,
			response.Status,
		)
	}
	if err := read(response.Body); err != nil {
		return fmt.Errorf("cannot read %s: %w", address, err)
	}
	return nil
}
