package main

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/world"
)

func TestVerilogPassesLiveCheck(t *testing.T) {
	t.Parallel()
	requireYosys(t)
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	for i, name := range []string{"counter", "alu"} {
		source := "../../logic/verilog/testdata/" + name
		runExpectingStatus(t, 0, "check", source+".v", source+".csv", "--server", process.teacherLink,
			fmt.Sprintf("--at=14,%d,10", 80+2*i))
	}
}

func TestNetlistPasteAndCheckLive(t *testing.T) {
	t.Parallel()
	process := startServer(t, t.TempDir(), "--terrain", "flat")
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, "INPUT(A[%d])\nOUTPUT(Y[%[1]d])\nY[%[1]d] = NOT(A[%d])\n", i, 39-i)
	}
	reverser := writeTempFile(t, "wide.bench", wide.String())
	runExpectingStatus(t, 0, "check", reverser,
		writeTempFile(t, "wide.csv", "A,Y\n0,0xffffffffff\n1,0x7fffffffff\n0xc000000100,0xff7ffffffc\n"), "--server",
		process.teacherLink, "--at=0,80,0")
	runExpectingStatus(t, 1, "check", reverser, writeTempFile(t, "wrong.csv", "A,Y\n0,0x7fffffffff\n"), "--server",
		process.teacherLink, "--at=0,82,0")
	ring := writeTempFile(t, "ring.bench", "INPUT(run)\nOUTPUT(y)\ny = NAND(run, y)\n")
	out, _ := runExpectingStatus(t, 1, "check", ring, writeTempFile(t, "ring.csv", "run,y\n0,1\n1,1\n"), "--server",
		process.teacherLink, "--at=0,84,0")
	if !strings.Contains(out, "the chip ring at 1,84,0 oscillates") {
		t.Errorf("a chip that oscillates gave\n%s", out)
	}
	const ringInChip = "../../logic/circuit/testdata/faults/ring-in-chip"
	runExpectingStatus(t, 1, "table", ringInChip+".blueprint")
	out, _ = runExpectingStatus(t, 1, "check", ringInChip+".blueprint", ringInChip+".csv", "--server",
		process.teacherLink, "--at=0,86,0")
	if !strings.Contains(out, "the chip c at 1,86,0 oscillates") {
		t.Errorf("a blueprint whose chip oscillates gave\n%s", out)
	}

	// What is pasted comes back as a blueprint that passes the same table.
	netlist := writeTempFile(t, "adder.bench", halfAdder)
	runExpectingStatus(t, 0, "paste", netlist, "--server", process.teacherLink, "--at=0,90,0")
	exported, _ := runExpectingStatus(t, 0, "export", "--server", process.teacherLink, "--from=0,90,0", "--to=2,90,2")
	runExpectingStatus(t, 0, "check", writeTempFile(t, "back.blueprint", exported), sums)
	runExpectingStatus(t, 0, "paste", adder, "--chip", "--server", process.teacherLink, "--at=0,92,0")
	blocks, err := process.join(t, "").
		Export(newTestContext(t), world.Box{Min: world.Pos{X: -5, Y: 92, Z: -5}, Max: world.Pos{X: 5, Y: 92, Z: 5}})
	must(t, err)
	if blocks.Size() != 3 || blocks.At(world.Pos{Y: 92}).Kind != world.Chip {
		t.Errorf("paste --chip left %+v", blocks)
	}
}
