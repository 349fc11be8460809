package terminal_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A library that closes the console during initialization would do so for every command.
func TestOnlyThisPackageClosesWindowsConsole(t *testing.T) {
	const format = `{{if not .Standard}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", format, "gatecraft/cmd/gatecraft")
	list.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	paths, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	var callers []string
	for line := range strings.Lines(string(paths)) {
		path := strings.TrimSpace(line)
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if bytes.Contains(source, []byte(`"FreeConsole"`)) {
			callers = append(callers, filepath.Base(path))
		}
	}
	if len(callers) != 1 || callers[0] != "terminal_windows.go" {
		t.Errorf("the Windows build loads FreeConsole in %q, expected only terminal_windows.go", callers)
	}
}
