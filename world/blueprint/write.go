package blueprint

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"gatecraft/world"
)

// Write writes those of the batch's blocks that lie in the box as a blueprint whose 0,0,0 is
// box.Min. The text depends on the blocks alone, not on the order of the batch's palette; the
// legend, and so the pins, are in the order in which the layers first use them. Flips are ignored.
//
// If [Parse] would refuse the result, Write returns an error and writes nothing.
func Write(w io.Writer, blocks *world.Batch, box world.Box) error {
	for _, err := range []error{box.Min.Check(), box.Max.Check(), blocks.Check()} {
		if err != nil {
			return err
		}
	}
	parsed, err := layOutBlocks(blocks, box, nil)
	if err != nil {
		return err
	}
	sections, err := newSectionWriter(parsed)
	if err != nil {
		return err
	}
	write := func(w io.Writer) error {
		// Flush reports the first error that the buffer met.
		out := bufio.NewWriter(w)
		fmt.Fprintln(out, headerLine)
		sections.writeSections(out)
		parsed.writeBody(out, sections.sources)
		return out.Flush()
	}
	if err := write(&limitedDiscarder{MaxBytes}); err != nil {
		return err
	}
	return write(w)
}

// layOutBlocks returns blocks as they are written, with one cell for each whole chip. If they
// are those of a packed circuit, its pins lead the legend.
func layOutBlocks(blocks *world.Batch, box world.Box, packed *world.Circuit) (*Blueprint, error) {
	parsed := &Blueprint{rows: collectRows(blocks, box)}
	parts := make([]part, len(blocks.Palette))
	for i, block := range blocks.Palette {
		parts[i] = newPartFromBlock(block)
		parts[i].isInner = packed != nil && parts[i].isPin()
	}
	parts = parsed.collapseChips(parts, blocks, box)
	if packed != nil {
		parts = parsed.addPinsToLegend(parts, slices.Concat(packed.Inputs, packed.Outputs))
	}
	parsed.buildLegend(parts)
	if len(parsed.legend) > MaxSymbols {
		return nil, fmt.Errorf("a blueprint may hold at most %d different blocks: choose a smaller box", MaxSymbols)
	}
	assignSymbols(parsed.legend)
	return parsed, nil
}

// addPinsToLegend starts the legend with the blocks at the positions pins, and gives each a part of its own.
func (b *Blueprint) addPinsToLegend(parts []part, pins []world.Pos) []part {
	for _, pos := range pins {
		cell := b.findCell(pos)
		if cell == nil {
			continue
		}
		pin := newPartFromBlock(parts[cell.legendIndex].Block)
		cell.legendIndex, parts, b.legend = uint32(len(parts)), append(parts, pin), append(b.legend, legendEntry{part: pin})
	}
	return parts
}

func (b *Blueprint) findCell(pos world.Pos) *cell {
	if i, ok := slices.BinarySearchFunc(b.rows, row{y: pos.Y, z: pos.Z}, compareRows); ok {
		if j, ok := slices.BinarySearchFunc(b.rows[i].cells, cell{x: pos.X}, compareCells); ok {
			return &b.rows[i].cells[j]
		}
	}
	return nil
}

// collectRows returns rows whose cells hold indices into the batch's palette.
func collectRows(blocks *world.Batch, box world.Box) []row {
	var rows []row
	index := map[[2]int32]int{}
	for _, patch := range blocks.Patches {
		var r *row
		for _, edit := range patch.Edits {
			pos := patch.Chunk.At(edit.Cell)
			if !box.Contains(pos) || blocks.Palette[edit.Block].Kind == world.Air {
				continue
			}
			pos = pos.Sub(box.Min)
			if r == nil || r.y != pos.Y || r.z != pos.Z {
				i, ok := index[[2]int32{pos.Y, pos.Z}]
				if !ok {
					i = len(rows)
					index[[2]int32{pos.Y, pos.Z}] = i
					rows = append(rows, row{y: pos.Y, z: pos.Z})
				}
				r = &rows[i]
			}
			// The patches that share a row come from west to east, so its cells do too.
			r.cells = append(r.cells, cell{pos.X, edit.Block})
		}
	}
	slices.SortFunc(rows, compareRows)
	return rows
}

// buildLegend turns the cells' indices into the palette into indices into the legend, which it extends.
func (b *Blueprint) buildLegend(palette []part) {
	known := map[part]uint32{}
	for i, entry := range b.legend {
		known[entry.part] = uint32(i + 1)
	}
	// entries holds each palette block's index in the legend plus one, to spare a cell the map.
	entries := make([]uint32, len(palette))
	for _, row := range b.rows {
		for i, cell := range row.cells {
			if entries[cell.legendIndex] == 0 {
				block := palette[cell.legendIndex]
				if known[block] == 0 {
					b.legend = append(b.legend, legendEntry{part: block})
					known[block] = uint32(len(b.legend))
				}
				entries[cell.legendIndex] = known[block]
			}
			row.cells[i].legendIndex = entries[cell.legendIndex] - 1
		}
	}
}

// writeBody writes the legend and the layers. It stops at an error, which the buffer keeps.
func (b *Blueprint) writeBody(out *bufio.Writer, sources map[*world.Design]designSource) {
	width := symbolWidth
	for _, entry := range b.legend {
		width = max(width, len(entry.symbol))
	}
	for _, entry := range b.legend {
		if entry.symbol != wireSymbol {
			entry.source = sources[entry.Design]
			fmt.Fprintf(out, "%-*s = %s\n", width, entry.symbol, entry.format())
		}
	}
	var text []byte
	var z int32
	for i, row := range b.rows {
		text = text[:0]
		if i == 0 || b.rows[i-1].y != row.y {
			text = fmt.Appendf(text, "\n%s %d\n", layerKeyword, row.y)
			z = 0
		}
		for z++; z <= row.z; z++ {
			text = append(text, airSymbol+"\n"...)
		}
		text = b.appendRow(text, row, width)
		if _, err := out.Write(text); err != nil {
			return
		}
	}
}

// appendRow pads every cell but the last, so that columns line up.
func (b *Blueprint) appendRow(text []byte, row row, width int) []byte {
	air := airSymbol + strings.Repeat(" ", width)
	var x int32
	for i, cell := range row.cells {
		for x++; x <= cell.x; x++ {
			text = append(text, air...)
		}
		symbol := b.legend[cell.legendIndex].symbol
		text = append(text, symbol...)
		if i+1 < len(row.cells) {
			text = append(text, air[len(symbol):]...)
		}
	}
	return append(text, '\n')
}

// limitedDiscarder is a writer that discards its input, and fails once that exceeds remainingBytes.
type limitedDiscarder struct{ remainingBytes int }

func (s *limitedDiscarder) Write(text []byte) (int, error) {
	s.remainingBytes -= len(text)
	if s.remainingBytes < 0 {
		return 0, fmt.Errorf("the blueprint would be larger than %d MiB: choose a smaller box", MaxBytes>>20)
	}
	return len(text), nil
}
