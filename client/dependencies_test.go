package client_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestClientDoesNotLinkSimulator(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".", "./bot").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	dependencies := strings.Fields(string(output))
	const allowed = "gatecraft/logic/layout"
	if !slices.Contains(dependencies, allowed) {
		t.Fatalf("go list printed %q, expected it to include %s", dependencies, allowed)
	}
	for _, path := range dependencies {
		isLogic := strings.HasPrefix(path, "gatecraft/logic") && path != allowed
		if isLogic || strings.Contains(path, "wazero") {
			t.Errorf("client or client/bot depends on %s", path)
		}
	}
}
