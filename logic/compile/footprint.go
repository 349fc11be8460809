package compile

import (
	"gatecraft/logic/chip"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// The memory that chips take, in bytes, rounded up from measurements of memories, netlists and packed circuits.
const (
	// A design is compiled once. The designs nested in it are only flattened.
	bytesPerDesign       = 16 << 10
	bytesPerCompiledPart = 512
	bytesPerNestedPart   = 128
	// bytesPerPlacedChip includes a construct for the chip alone, which is the worst case.
	bytesPerPlacedChip = 6 << 10
	bytesPerChipBlock  = 192
	bytesPerChipPin    = 32
	// BytesPerCopiedPart is the state of one part in one copy of a design.
	BytesPerCopiedPart = 4
	// bytesPerNestedMacro is the machine and the log of inputs that a macro has in a timed region.
	bytesPerNestedMacro = 1 << 10
	// copiesPerWritableByte counts a running page, the copy that the last checkpoint has, and the copy from which the
	// chip was last started, which an edit makes.
	copiesPerWritableByte = 3
	// profileFootprintFactor is the most that a design's profile takes, relative to the memories of one chip.
	profileFootprintFactor = 6
	// bytesPerPageEntry is what the page tables of a memory take for each page, in use or not.
	bytesPerPageEntry = 32
)

const (
	// MaxDesignMemory bounds the total [Footprint] of the different designs in one batch.
	// A batch that exceeds it is refused before anything is compiled.
	MaxDesignMemory = 2 << 30
	// minDesignMemory is the lowest value to which a lower limit on parts reduces that bound.
	minDesignMemory = 256 << 20
)

// Footprint estimates the bytes of memory that design takes once, and the bytes that each placed chip of it adds.
// A RAM counts as full, since a running circuit can fill it without an edit.
func Footprint(design *world.Design) (designBytes, chipBytes int64) {
	entry := lookUpDesign(design)
	entry.footprintOnce.Do(func() {
		_ = entry.measureDesign(design) // An invalid design still occupies what was read of it.
		bytes := bytesPerDesign + bytesPerCompiledPart*int64(entry.partCount) + 2*int64(world.DesignBytes(design))
		for _, inner := range world.ListNestedDesigns(design) {
			if partCount, err := CountParts(inner); inner != design && err == nil {
				bytes += bytesPerNestedPart * int64(partCount)
			}
		}
		entry.footprintBytes = bytes + min(profileFootprintFactor*entry.memoryFootprintBytes, chip.MaxProfileBytes)
	})
	pinCount := len(design.Inputs) + len(design.Outputs)
	chipBytes = int64(bytesPerPlacedChip + bytesPerChipBlock*design.Length() + bytesPerChipPin*pinCount)
	chipBytes += BytesPerCopiedPart*int64(entry.partCount) + entry.memoryFootprintBytes
	return entry.footprintBytes, chipBytes
}

// measureMemories returns the most bytes that the memories of one chip of def can take.
func measureMemories(def *chip.Def) int64 {
	byteCount := copiesPerWritableByte * def.MemoryBytes()
	for _, instance := range def.Macros {
		for index, memory := range instance.Macro.Design.Memories {
			capacity := int64(memimage.CountWordBytes(memory.Width)) << memory.AddressBits
			// Machine code expands each page that it reads, however few words that has.
			initialBytes := min(int64(len(memory.Initial))*memimage.PageBytes, capacity)
			if instance.Macro.IsWritable(index) {
				initialBytes = 0
			}
			byteCount += bytesPerPageEntry*(capacity/memimage.PageBytes) + initialBytes
		}
	}
	return byteCount
}

// measureNestedMemories is measureMemories for all chips in blocks, whose designs have been measured.
// It adds the fixed cost of each chip that is a macro.
func measureNestedMemories(blocks *world.Batch) (byteCount int64) {
	for i, useCount := range countPaletteUses(blocks) {
		if block := &blocks.Palette[i]; block.Design != nil && block.Piece == 0 {
			chipBytes := lookUpDesign(block.Design).memoryFootprintBytes
			if block.Design.Circuit == nil {
				chipBytes += bytesPerNestedMacro
			}
			byteCount += int64(useCount) * chipBytes
		}
	}
	return byteCount
}
