package engine_test

import (
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/engine/quota"
	"gatecraft/logic/compile"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// newLargeChip returns a chip that takes 12 MB by its comment alone, and so is quick to compile.
func newLargeChip(t *testing.T, name string) *world.Design {
	text := "INPUT(a)\nOUTPUT(b)\nb = NOT(a)\n#" + strings.Repeat("x", 6_000_000)
	design, err := world.NetlistChip(name, world.Netlist{Format: ".bench", Text: text}, []string{"a"}, []string{"b"})
	if err != nil {
		t.Fatal(err)
	}
	return design
}

// getChipPosition returns positions in different chunks, within reach of the spawn point.
func getChipPosition(i int) world.Pos {
	return world.Pos{X: int32(i%3*16 - 12), Y: int32(70 + i/9*16), Z: int32(i/3%3*16 - 12)}
}

func TestPlayerChipMemoryLimit(t *testing.T) {
	f := newFlatFixture(t)
	other := engine.Author{Session: 3, Player: 3, Role: classrules.Student}
	join := func() {
		f.next.Joins = []engine.Join{{Player: other.Player, Body: spawn, Radius: 2}}
		f.step(0)
	}
	join()
	place := func(author engine.Author, at world.Pos, design *world.Design) error {
		return f.applyBatch(author, world.Place(at, design.Block(world.East)))
	}
	first := newLargeChip(t, "a")
	extra := newLargeChip(t, "extra")
	once, _ := compile.Footprint(first)
	fit := int(quota.MaxChipMemory / once)
	for i := range fit {
		f.mustApply(student, world.Place(getChipPosition(i), newLargeChip(t, string(rune('a'+i))).Block(world.East)))
	}
	expectRefusal := func(when string) {
		t.Helper()
		err := place(student, getChipPosition(fit), extra)
		isPlaced := f.getBlock(getChipPosition(fit)).Design != nil
		if err == nil || !strings.Contains(err.Error(), "may take 256 MiB") || isPlaced {
			t.Fatalf("%s, one chip too many gave %v", when, err)
		}
	}
	expectRefusal("at first")

	f.next.Checkpoint = true
	f.Engine = reopenEngine(t, f.step(0).Checkpoint, f.readChunk)
	f.next = engine.Inputs{Joins: []engine.Join{{Player: student.Player, Body: spawn, Radius: 2}}}
	f.step(0)
	join()
	expectRefusal("after a restart")

	copied := getChipPosition(0).Add(world.Pos{Y: 2})
	for what, err := range map[string]error{
		"a copy":           place(student, copied, first),
		"another player's": place(other, getChipPosition(fit+1), extra),
		"the teacher's":    place(teacher, getChipPosition(fit+2), extra),
	} {
		if err != nil {
			t.Errorf("%s was refused: %v", what, err)
		}
	}
	f.mustApply(student, world.Place(getChipPosition(0), world.Block{}))
	expectRefusal("while a copy is left")
	f.mustApply(student, world.Place(copied, world.Block{}))
	f.mustApply(student, world.Place(getChipPosition(fit), extra.Block(world.East)))
}

func TestWorldChipMemoryLimit(t *testing.T) {
	f := newFixture(t, 1, "flat", terrain.Settings{})
	f.Engine, _ = engine.Open(engine.Config{Workers: 1, ChipMemory: 20 << 20}, engine.RecoveryState{Source: f.readChunk})
	f.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 2}}
	f.step(0)
	f.mustApply(teacher, world.Place(getChipPosition(0), newLargeChip(t, "a").Block(world.East)))
	err := f.applyBatch(student, world.Place(getChipPosition(1), newLargeChip(t, "b").Block(world.East)))
	if err == nil || !strings.Contains(err.Error(), "in this world may take 20 MiB") {
		t.Errorf("got %v", err)
	}
	f.mustApply(teacher, world.Place(getChipPosition(1), newLargeChip(t, "b").Block(world.East)))
	f.mustApply(student, world.Place(getChipPosition(2), world.Block{Kind: world.Not, Facing: world.East}))
}
