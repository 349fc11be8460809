package yosys_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVerilogFilesPassTheirTables(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.v")
	requireNoError(t, err)
	if len(paths) == 0 {
		t.Fatal("testdata has no Verilog file")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			csv, err := os.ReadFile(strings.TrimSuffix(path, ".v") + ".csv")
			requireNoError(t, err)
			checkTable(t, loadDesign(t, path, ""), string(csv))
			checkTable(t, loadDesign(t, convertToJSON(t, path, "hierarchy -auto-top; proc"), ""), string(csv))
		})
	}
}
