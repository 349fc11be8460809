package speculation

import (
	"fmt"
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// DecodeCircuit is the inverse of [CanonicalCircuit.Bytes], for untrusted data. Before it compiles the designs, it
// calls reserve with an estimate of the memory that the circuit will take, and returns any error of reserve.
func DecodeCircuit(data []byte, reserve func(byteCount int) error) (*CanonicalCircuit, error) {
	reader := codec.NewReader(data)
	encodedGraph := slices.Clone(reader.Bytes())
	if err := reader.Err(); err != nil {
		return nil, fmt.Errorf("decode circuit of %d bytes: %w", len(data), err)
	}
	if err := checkLimit("graph size", len(encodedGraph), maxGraphBytes); err != nil {
		return nil, err
	}
	batch, err := world.UnpackBatch(reader.Take(reader.Len()), maxDesignBytes+maxGraphBytes)
	if err != nil {
		return nil, fmt.Errorf("the construct's chips cannot be used: %w", err)
	}
	var knownDesigns []*world.Design
	for _, block := range batch.Palette {
		if block.Design != nil {
			knownDesigns = append(knownDesigns, block.Design)
		}
	}
	g, designs, err := graph.Decode(encodedGraph, knownDesigns, 64*maxCircuitWords)
	if err != nil {
		return nil, err
	}
	byteCount, err := estimateMemory(g, len(encodedGraph), designs)
	if err != nil {
		return nil, err
	}
	if err := reserve(byteCount); err != nil {
		return nil, err
	}
	for chips := range g.ChipGroups {
		if err := compile.PrepareDesign(chips[0].Design); err != nil {
			return nil, err
		}
	}
	compile.LinkChips(g)
	return newCircuit(g, encodedGraph, designs)
}

// estimateMemory validates designs, and returns about the bytes that they and one loaded copy of g take.
// graphBytes is the size of the encoding of g.
func estimateMemory(g *graph.Graph, graphBytes int, designs []*world.Design) (int, error) {
	// A chip has no blocks here, and shares one construct with the others.
	const baseBytes, bytesPerGraphByte, bytesPerChip = 16 << 10, 16, 1 << 10
	byteCount := int64(baseBytes + bytesPerGraphByte*graphBytes)
	partCounts := map[*world.Design]int{}
	designParts := 0
	for _, design := range designs {
		partCount, err := compile.CountParts(design)
		if err != nil {
			return 0, fmt.Errorf("the construct's chips cannot be used: %w", err)
		}
		partCounts[design] = partCount
		designBytes, _ := compile.Footprint(design)
		byteCount += designBytes
		designParts += partCount
		if err := checkLimit("part count of the designs", designParts, maxChipParts); err != nil {
			return 0, err
		}
	}
	placedParts := 0
	for i := range g.Chips {
		partCount := partCounts[g.Chips[i].Design]
		byteCount += bytesPerChip + compile.BytesPerCopiedPart*int64(partCount)
		placedParts += partCount
		if err := checkLimit("part count", placedParts, maxChipParts); err != nil {
			return 0, err
		}
	}
	return int(byteCount), nil
}
