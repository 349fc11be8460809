package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	halfAdder = "INPUT(A)\nINPUT(B)\nOUTPUT(Sum)\nOUTPUT(Carry)\nSum = XOR(A, B)\nCarry = AND(A, B)\n"
	toggle    = "OUTPUT(Q)\nQ = DFF(n)\nn = NOT(Q)\n"
)

func TestNetlistMatchesBlocks(t *testing.T) {
	t.Parallel()
	netlist := writeTempFile(t, "adder.bench", halfAdder)
	rows, _ := runExpectingStatus(t, 0, "table", netlist)
	fromBlocks, _ := runExpectingStatus(t, 0, "table", adder)
	if rows != "A,B,Sum,Carry\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1\n" || fromBlocks != rows {
		t.Errorf("the truth tables are\n%s\n%s", rows, fromBlocks)
	}
	runExpectingStatus(t, 0, "check", netlist, sums, "--ticks")
	computeChecksum := func(args ...string) string {
		out, _ := runExpectingStatus(t, 0, append([]string{"bench", "--cycles", "3000"}, args...)...)
		_, sum, _ := strings.Cut(out, "checksum")
		return strings.TrimSpace(sum)
	}
	netlistSum := computeChecksum(netlist)
	blueprintSum := computeChecksum(adder)
	if netlistSum != blueprintSum || len(netlistSum) != 16 {
		t.Errorf("the netlist has the checksum %s and the blueprint %s", netlistSum, blueprintSum)
	}
	netlistSum = computeChecksum(netlist, "--copies", "20")
	blueprintSum = computeChecksum(adder, "--copies", "20")
	if netlistSum != blueprintSum || computeChecksum(netlist, "--copies", "1") != computeChecksum(netlist) {
		t.Errorf("placed copies have the checksums %s and %s, or one copy differs from a single run",
			netlistSum, blueprintSum)
	}

	verilog := filepath.Join(t.TempDir(), "adder.v")
	runExpectingStatus(t, 0, "convert", netlist, verilog)
	text, err := os.ReadFile(verilog)
	must(t, err)
	if !strings.Contains(string(text), "= A ^ B;") {
		t.Errorf("convert wrote\n%s", text)
	}
	dump, _ := runExpectingStatus(t, 0, "compile", netlist, "--dump", "order")
	for _, expected := range []string{"outputs:\n", " xor ", " and ", " input0", "output0 = "} {
		if !strings.Contains(dump, expected) {
			t.Errorf("the schedule lacks %q:\n%s", expected, dump)
		}
	}
}

func TestWaveformRecordsEveryStep(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "out.vcd")
	runExpectingStatus(t, 0, "check", writeTempFile(t, "toggle.bench", toggle),
		writeTempFile(t, "toggle.csv", "Q\n0\n1\n"), "--vcd", path)
	text, err := os.ReadFile(path)
	must(t, err)
	for _, expected := range []string{"$var wire 1 p0 clock $end", "$var wire 1 p1 Q $end",
		"#0 0p1 #1 1p0 1p1 #2 0p0 #3 #4 1p0 0p1 #5 0p0 #6"} {
		if !strings.Contains(strings.Join(strings.Fields(string(text)), " "), expected) {
			t.Errorf("the waveform lacks %q:\n%s", expected, text)
		}
	}
}

func TestNetlistUnsupportedOperationErrors(t *testing.T) {
	t.Parallel()
	netlist := writeTempFile(t, "toggle.bench", toggle)
	for expected, args := range map[string][]string{
		"more than its inputs": {"table", netlist},
		"ends in .vcd":         {"check", "--vcd", netlist, netlist, sums},
		"does not end in .v":   {"convert", adder, netlist},
		"is no pass":           {"compile", netlist, "--dump", "magic"},
	} {
		if _, log := runExpectingStatus(t, 2, args...); !strings.Contains(log, expected) {
			t.Errorf("%v logged %q, expected a message that says %q", args, log, expected)
		}
	}
	runExpectingStatus(t, 1, "check", writeTempFile(t, "ring.bench", "INPUT(run)\nOUTPUT(y)\ny = NAND(run, y)\n"),
		writeTempFile(t, "ring.csv", "run,y\n0,1\n1,0\n"))
}
