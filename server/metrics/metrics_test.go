package metrics_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/engine"
	"gatecraft/net/transport"
	"gatecraft/server/metrics"
)

func newMetrics() *metrics.Metrics {
	return metrics.New(func() transport.Traffic { return transport.Traffic{Sent: 11, Received: 12} })
}

func fetchPath(m *metrics.Metrics, path string) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	m.AddRoutes(mux)
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

func TestScrapeHasRecordedValues(t *testing.T) {
	t.Parallel()
	m := newMetrics()
	m.RegisterCluster(func() metrics.ClusterStatus { return metrics.ClusterStatus{IsOwner: true, NodeCount: 3} })
	m.MeasureTick(func() { m.MeasureSystem("inbox", func() {}) })
	m.RecordChanges(&engine.Changes{Accepted: make([]engine.AcceptedEdit, 2)}, true, 5)
	m.SetDiskFailing(true)
	m.Speculation.RecordRequest(true, time.Second, errors.New("timeout"))
	m.Speculation.RecordRequest(false, time.Second, nil)
	scrape := fetchPath(m, "/metrics").Body.String()
	for _, expected := range []string{
		"sent_bytes_total 11", "received_bytes_total 12", "cluster_owner 1", "cluster_nodes 3", "tick_seconds_count 1",
		`system_seconds_count{system="inbox"} 1`, "edits_total 2", "players 5", "disk_trouble 1",
		`ahead_failures_total{where="worker"} 1`, `ahead_failures_total{where="server"} 0`,
		`ahead_latency_seconds_sum{where="server"} 1`,
	} {
		if !strings.Contains(scrape, "\ngatecraft_"+expected+"\n") {
			t.Errorf("the scrape lacks gatecraft_%s", expected)
		}
	}
}

func TestSamplesHaveExactTickDurations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMetrics()
		for _, seconds := range []time.Duration{8, 4, 1, 2} {
			m.MeasureTick(func() { time.Sleep(seconds * time.Second) })
		}
		median, maximum := m.SummarizeTicks(3)
		if median != 2*time.Second || maximum != 4*time.Second {
			t.Errorf("median = %v and maximum = %v, expected 2s and 4s", median, maximum)
		}
		var actual json.RawMessage
		if err := json.NewDecoder(fetchPath(m, "/samples?after=2").Body).Decode(&actual); err != nil {
			t.Fatal(err)
		}
		if expected := `{"tick":4,"series":{"tick":[1,2]}}`; string(actual) != expected {
			t.Errorf("samples = %s, expected %s", actual, expected)
		}
		if status := fetchPath(m, "/samples?after=x").Code; status != http.StatusBadRequest {
			t.Errorf("status for an invalid tick number = %d, expected 400", status)
		}
	})
}
