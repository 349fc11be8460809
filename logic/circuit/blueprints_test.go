package circuit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const (
	inverterVerilog = "module inverter(input a, output y); assign y = ~a; endmodule\n"
	inverterJSON    = `{"modules": {"inverter": {
		"ports": {"a": {"direction": "input", "bits": [2]}, "y": {"direction": "output", "bits": [3]}},
		"cells": {"gate": {"type": "$_NOT_", "connections": {"A": [2], "Y": [3]}}}}}}` + "\n"
)

// formatChipBlueprint returns a blueprint with sections, and a chip that has attributes between a switch and a lamp.
func formatChipBlueprint(sections, attributes string) string {
	return "gatecraft blueprint 1\n" + sections + "A = switch label=A\nY = lamp label=Y\nC = chip facing=east " +
		attributes + "\nlayer 0\nA C Y\n"
}

// writeChipFiles writes text as a blueprint beside files that hold inverters, and returns its path.
func writeChipFiles(t *testing.T, text string) string {
	t.Helper()
	directory := t.TempDir()
	for name, content := range map[string]string{
		"main.blueprint": text, "not.json": inverterJSON, "not.bench": "INPUT(a)\nOUTPUT(y)\ny = NOT(a)\n",
		"two.v": inverterVerilog + "module repeater(input a, output y); inverter u(~a, y); endmodule\n",
	} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(directory, "main.blueprint")
}

func requireInverter(t *testing.T, b *blueprint.Blueprint) {
	t.Helper()
	running := must(circuit.New(b))(t)
	rows := must(table.Parse("rows", []byte("A,Y\n0,1\n1,0\n"), running.Pins(), table.Settle))(t)
	if result := must(rows.Check(t.Context(), running))(t); !result.Passed {
		t.Errorf("the blueprint is no inverter: %+v", result)
	}
}

func TestBlueprintTakesChipsFromFilesAndSections(t *testing.T) {
	if _, err := exec.LookPath("yosys"); err != nil && os.Getenv("CI") == "" {
		t.Skip("yosys is not installed")
	}
	for _, text := range []string{
		formatChipBlueprint("", "file=two.v top=inverter"),
		formatChipBlueprint("", "file=not.json"),
		formatChipBlueprint("", "file=not.bench"),
		formatChipBlueprint("netlist n format=sv\n"+inverterVerilog+"end\n", "name=n"),
		formatChipBlueprint("netlist n format=json\n"+inverterJSON+"end\n", "name=n"),
	} {
		loaded := must(circuit.LoadBlueprint(t.Context(), writeChipFiles(t, text)))(t)
		requireInverter(t, loaded)

		// What is written holds the design itself, so it needs neither the files nor Yosys.
		blocks := must(loaded.Batch(world.Pos{}))(t)
		var written strings.Builder
		if err := blueprint.Write(&written, blocks, blocks.Bounds()); err != nil {
			t.Fatal(err)
		}
		reread := must(circuit.ParseBlueprint("written", []byte(strings.ReplaceAll(written.String(), "\n", "\r\n"))))(t)
		requireInverter(t, reread)
		if chip := (world.Pos{X: 1}); must(reread.Batch(world.Pos{}))(t).At(chip).Design != blocks.At(chip).Design {
			t.Errorf("another design came back from:\n%s", &written)
		}
	}
}

func TestBlueprintRefusesInvalidChipSources(t *testing.T) {
	for expected, text := range map[string]string{
		"within the blueprint's":  formatChipBlueprint("", "file=../not.json"),
		"cannot be a chip's file": formatChipBlueprint("", "file=main.blueprint"),
		`no module "absent"`:      formatChipBlueprint("", "file=not.json top=absent"),
		"keep one of":             formatChipBlueprint("", "file=not.json name=n"),
		"remove top=":             formatChipBlueprint("", "name=n top=inverter"),
		"again from its source":   formatChipBlueprint("netlist n format=rtl\nAQAA\nend\n", "name=n"),
	} {
		_, err := circuit.LoadBlueprint(t.Context(), writeChipFiles(t, text))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, expected)
		}
	}
}

// A server parses the blueprints of labs.
func TestParseBlueprintRunsNoYosys(t *testing.T) {
	text := formatChipBlueprint("netlist n format=json\n"+inverterJSON+"end\n", "name=n")
	requireInverter(t, must(circuit.ParseBlueprint("lab", []byte(text)))(t))
	for _, text := range []string{
		formatChipBlueprint("netlist n format=V\n"+inverterVerilog+"end\n", "name=n"),
		formatChipBlueprint("", "file=two.v"),
	} {
		if _, err := circuit.ParseBlueprint("lab", []byte(text)); err == nil || !strings.Contains(err.Error(), "convert") {
			t.Errorf("the error is %v, expected the advice to convert", err)
		}
	}
}
