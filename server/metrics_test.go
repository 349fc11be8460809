package server_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"gatecraft/server"
)

// listServedMetrics returns the name of every series that a node of a cluster has, which are all that a single server
// has too.
func listServedMetrics(t *testing.T) map[string]bool {
	r := startCluster(t, 1, server.Config{})
	r.paste(r.join("a"), inverterBlueprint, switchPosition)
	names := map[string]bool{}
	for series := range r.fetchMetrics() {
		name, _, _ := strings.Cut(series, "{")
		names[name] = true
	}
	return names
}

func TestDashboardAndManualNameExistingMetrics(t *testing.T) {
	t.Parallel()
	names := listServedMetrics(t)
	dashboard, err := os.ReadFile("../docs/deploy/grafana.json")
	if err != nil || !json.Valid(dashboard) {
		t.Fatalf("the dashboard is no JSON, or %v", err)
	}
	used := regexp.MustCompile(`\b(gatecraft|process)_[a-z_]+`).FindAllString(string(dashboard), -1)
	if len(used) < 20 {
		t.Errorf("the dashboard uses only %v", used)
	}
	for _, name := range used {
		if !names[name] {
			t.Errorf("the dashboard uses %s, which is not served", name)
		}
	}

	var manual []byte
	for _, page := range []string{"server", "cluster", "replication"} {
		text, err := os.ReadFile("../docs/" + page + ".md")
		manual = append(manual, text...)
		if err != nil {
			t.Fatal(err)
		}
	}
	ours := regexp.MustCompile(`^gatecraft_(?:cluster_|crowd_)?(.*?)(?:_bucket|_count|_sum)?$`)
	for name := range names {
		if short := ours.FindStringSubmatch(name); short != nil && !regexp.MustCompile("[`_]"+short[1]+"[`{]").Match(manual) {
			t.Errorf("the manual does not mention %s", name)
		}
	}
}
