package yosys_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
	"gatecraft/logic/yosys"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// requireProgram skips the test if program is missing, except in CI.
func requireProgram(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", program)
	}
}

func runProgram(t *testing.T, directory, program string, arguments ...string) string {
	t.Helper()
	requireProgram(t, program)
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir = directory
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", program, err, output)
	}
	return string(output)
}

func writeFile(t *testing.T, directory, name, content string) (path string) {
	t.Helper()
	path = filepath.Join(directory, name)
	requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	requireNoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func loadDesign(t *testing.T, path, top string) *rtl.Design {
	t.Helper()
	if filepath.Ext(path) != ".json" {
		requireProgram(t, "yosys")
	}
	design, err := yosys.Load(t.Context(), path, top)
	requireNoError(t, err)
	return design
}

// convertToJSON runs script on the Verilog file at path, and returns the path of the resulting netlist.
func convertToJSON(t *testing.T, path, script string) string {
	t.Helper()
	absolutePath, err := filepath.Abs(path)
	requireNoError(t, err)
	directory := t.TempDir()
	runProgram(t, directory, "yosys", "-q", "-f", "verilog -sv", "-p", script+"; write_json design.json", absolutePath)
	return filepath.Join(directory, "design.json")
}

func startMachine(t *testing.T, design *rtl.Design) *machine.Device {
	t.Helper()
	stages := passes.Optimize(design)
	program, err := machine.Compile(stages[len(stages)-1].Design)
	requireNoError(t, err)
	return machine.NewDevice(program)
}

// checkTable fails unless design passes the test table whose text is csv.
func checkTable(t *testing.T, design *rtl.Design, csv string) {
	t.Helper()
	rows, err := table.Parse("table.csv", []byte(csv), design.Pins, table.Settle)
	requireNoError(t, err)
	result, err := rows.Check(t.Context(), startMachine(t, design))
	requireNoError(t, err)
	if !result.Passed {
		t.Errorf("the design fails its table: %+v", result)
	}
}
