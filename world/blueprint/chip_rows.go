package blueprint

import (
	"fmt"
	"slices"

	"gatecraft/world"
)

// In the text a whole chip is one cell, and in a Blueprint it is a row of blocks.

// chipPlacement is a whole chip, on a line of the file.
type chipPlacement struct {
	*legendEntry
	pos           world.Pos
	placementLine int
}

// expandChips adds the blocks that follow the first of each whole chip.
func (p *parser) expandChips() error {
	chips, err := p.findWholeChips()
	if len(chips) == 0 {
		return err
	}
	rows := map[[2]int32]int{}
	for i, row := range p.rows {
		rows[[2]int32{row.y, row.z}] = i
	}
	pieces := map[world.Block]uint32{}
	for _, chip := range chips {
		for pos, block := range chip.Row(chip.pos) {
			if block.Piece == 0 {
				continue
			}
			if pieces[block] == 0 {
				pieces[block] = uint32(len(p.legend))
				p.legend = append(p.legend, legendEntry{part: newPartFromBlock(block), useCount: 1})
			}
			i, ok := rows[[2]int32{pos.Y, pos.Z}]
			if !ok {
				i = len(p.rows)
				p.rows = append(p.rows, row{y: pos.Y, z: pos.Z})
				rows[[2]int32{pos.Y, pos.Z}] = i
			}
			p.rows[i].cells = append(p.rows[i].cells, cell{pos.X, pieces[block]})
		}
	}
	for _, row := range p.rows {
		slices.SortFunc(row.cells, compareCells)
		for i := 1; i < len(row.cells); i++ {
			if row.cells[i].x == row.cells[i-1].x {
				return p.newOverlapError(chips, world.Pos{X: row.cells[i].x, Y: row.y, Z: row.z})
			}
		}
	}
	return nil
}

func (p *parser) findWholeChips() (chips []chipPlacement, err error) {
	if !slices.ContainsFunc(p.legend, func(entry legendEntry) bool { return entry.Design != nil }) {
		return nil, nil
	}
	for _, row := range p.rows {
		for _, cell := range row.cells {
			if entry := &p.legend[cell.legendIndex]; entry.Design != nil && entry.piece == wholeRow &&
				entry.Design.Length() > 1 {
				if err := p.file.addBlockCount(entry.Design.Length() - 1); err != nil {
					return nil, wrapLineError(p.name, row.line, err)
				}
				chips = append(chips, chipPlacement{entry, world.Pos{X: cell.x, Y: row.y, Z: row.z}, row.line})
			}
		}
	}
	return chips, nil
}

// newOverlapError returns the error for the one of chips whose row covers pos, a cell that has two blocks.
func (p *parser) newOverlapError(chips []chipPlacement, pos world.Pos) error {
	chip := chips[slices.IndexFunc(chips, func(placement chipPlacement) bool {
		last := placement.pos.Toward(placement.RowDirection(), placement.Design.Length()-1)
		return world.BoxOf(placement.pos.Step(placement.RowDirection()), last).Contains(pos)
	})]
	return wrapLineError(p.name, chip.placementLine, fmt.Errorf(
		"%s, cell %d of this row, is %d blocks long and runs %v into another block at %v: leave air along it, or move it",
		quoteTruncated(chip.symbol), chip.pos.X+1, chip.Design.Length(), chip.RowDirection(), pos))
}

// collapseChips leaves only the first cell of each chip that lies whole in the box. The cells index
// parts, which it extends with the first blocks of the other chips, as single pieces.
func (b *Blueprint) collapseChips(parts []part, blocks *world.Batch, box world.Box) []part {
	if !slices.ContainsFunc(parts, func(part part) bool { return part.Design != nil }) {
		return parts
	}
	covered := map[world.Pos]bool{}
	for _, row := range b.rows {
		for i, cell := range row.cells {
			first := parts[cell.legendIndex]
			pos := box.Min.Add(world.Pos{X: cell.x, Y: row.y, Z: row.z})
			if first.Design == nil || first.Piece > 0 {
				continue
			}
			if !isWholeChip(first.Block, pos, blocks, box) {
				first.piece = 0
				row.cells[i].legendIndex = uint32(len(parts))
				parts = append(parts, first)
				continue
			}
			for pos, piece := range first.Row(pos) {
				covered[pos.Sub(box.Min)] = piece.Piece > 0
			}
		}
	}
	for i, row := range b.rows {
		b.rows[i].cells = slices.DeleteFunc(
			row.cells,
			func(cell cell) bool { return covered[world.Pos{X: cell.x, Y: row.y, Z: row.z}] },
		)
	}
	b.rows = slices.DeleteFunc(b.rows, func(row row) bool { return len(row.cells) == 0 })
	return parts
}

func isWholeChip(first world.Block, pos world.Pos, blocks *world.Batch, box world.Box) bool {
	for pos, piece := range first.Row(pos) {
		if !box.Contains(pos) || blocks.At(pos) != piece {
			return false
		}
	}
	return true
}
