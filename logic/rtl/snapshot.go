package rtl

import (
	"slices"

	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

// Snapshot is the state of a design that has settled. Its slices are never modified.
type Snapshot struct {
	Inputs table.Bits
	// Registers and Memories are indexed as those of the design.
	Registers []uint64
	Memories  []memimage.Image
}

// IsEqual reports whether s and other, which belong to one design, are the same state.
func (s Snapshot) IsEqual(other Snapshot) bool {
	return slices.Equal(s.Inputs, other.Inputs) && slices.Equal(s.Registers, other.Registers) &&
		slices.EqualFunc(s.Memories, other.Memories, slices.Equal)
}

// Origins relates the state of a design to that of its source, the design that the front end made.
type Origins struct {
	// Initial is the initial state of the source. What the passes have removed keeps that value.
	Initial Snapshot
	// Bits lists the bits of the source's registers that the design still has. Several may share one bit of it.
	Bits []BitRun
	// Memories has the index in the source of each memory of the design, or -1 for a constant one that a pass added.
	Memories []int
}

// BitRun says that the Width bits from SourceShift on of the source's register SourceRegister are the bits from
// Shift on of the design's register Register, or their opposites.
type BitRun struct {
	SourceRegister, Register  int32
	SourceShift, Shift, Width uint8
	IsInverted                bool
}

// export sets the bits of the run in source, the value of the source's register, from the design's value.
func (r BitRun) export(source *uint64, value uint64) {
	if r.IsInverted {
		value = ^value
	}
	mask := LowMask(int(r.Width)) << r.SourceShift
	*source = *source&^mask | value>>r.Shift<<r.SourceShift&mask
}

// NewOrigins returns the origins of a design that is its own source.
func NewOrigins(design *Design) Origins {
	origins := Origins{Initial: design.MakeInitialSnapshot()}
	for index, register := range design.Registers {
		run := BitRun{SourceRegister: int32(index), Register: int32(index), Width: uint8(register.Width)}
		origins.Bits = append(origins.Bits, run)
	}
	for index := range design.Memories {
		origins.Memories = append(origins.Memories, index)
	}
	return origins
}

// MakeInitialSnapshot returns the initial values with all inputs off. The design need not have settled in that state.
func (d *Design) MakeInitialSnapshot() Snapshot {
	snapshot := Snapshot{Inputs: table.NewBits(len(d.Pins.Inputs))}
	for _, register := range d.Registers {
		snapshot.Registers = append(snapshot.Registers, register.Initial)
	}
	for _, memory := range d.Memories {
		snapshot.Memories = append(snapshot.Memories, memory.Initial)
	}
	return snapshot
}

// ExportSnapshot converts a snapshot of d to one of its source, which does not depend on the passes.
func (d *Design) ExportSnapshot(snapshot Snapshot) Snapshot {
	source := Snapshot{
		Inputs:    snapshot.Inputs,
		Registers: slices.Clone(d.Origins.Initial.Registers),
		Memories:  slices.Clone(d.Origins.Initial.Memories),
	}
	for _, run := range d.Origins.Bits {
		run.export(&source.Registers[run.SourceRegister], snapshot.Registers[run.Register])
	}
	for index, sourceIndex := range d.Origins.Memories {
		if sourceIndex >= 0 {
			source.Memories[sourceIndex] = snapshot.Memories[index]
		}
	}
	return source
}

// ImportSnapshot is the inverse of [Design.ExportSnapshot]. Of several bits of source that share one bit of d, any
// that has left its initial value wins: the others may have been removed from the design that exported source.
func (d *Design) ImportSnapshot(source Snapshot) Snapshot {
	snapshot := d.MakeInitialSnapshot()
	snapshot.Inputs = source.Inputs
	for _, run := range d.Origins.Bits {
		difference := source.Registers[run.SourceRegister] ^ d.Origins.Initial.Registers[run.SourceRegister]
		changed := difference >> run.SourceShift & LowMask(int(run.Width)) << run.Shift
		target := &snapshot.Registers[run.Register]
		*target = *target&^changed | ^d.Registers[run.Register].Initial&changed
	}
	for index, sourceIndex := range d.Origins.Memories {
		if sourceIndex >= 0 {
			snapshot.Memories[index] = source.Memories[sourceIndex]
		}
	}
	return snapshot
}
