package course

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gatecraft/client/editor"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// settleTicks is how many ticks a circuit runs after each input change of a replayed table.
const settleTicks = 32

func isPulse(cell string) bool { return strings.EqualFold(cell, "C") }

func hasPulse(row []string) bool { return slices.ContainsFunc(row, isPulse) }

// isSequential reports whether the rows of lab depend on earlier rows: one has a clock pulse,
// or two have equal inputs and different outputs.
func isSequential(lab *labdata.StudentView) bool {
	rowsByInputs := map[string][]string{}
	for _, row := range lab.Rows {
		inputs := strings.Join(row[:lab.InputColumns], ",")
		earlier, isRepeated := rowsByInputs[inputs]
		if hasPulse(row) || isRepeated && !slices.Equal(earlier, row) {
			return true
		}
		rowsByInputs[inputs] = row
	}
	return false
}

// labInputs is the input parts in a lab's box, and the table column of each.
type labInputs struct {
	positions []world.Pos
	columns   []int
	hasClock  bool
}

func findLabInputs(blocks *editor.View, lab *labdata.StudentView, box world.Box) (inputs labInputs) {
	for _, pos := range blocks.Select(box).Parts {
		block := blocks.Block(pos)
		inputs.hasClock = inputs.hasClock || block.Kind == world.Clock
		column := slices.Index(lab.Heading[:lab.InputColumns], block.Label)
		if column >= 0 && block.Kind.Role().IsInput() {
			inputs.positions = append(inputs.positions, pos)
			inputs.columns = append(inputs.columns, column)
		}
	}
	return inputs
}

// buildBatch returns the batch that sets the inputs to row, with pulseLevel for each pulsed input.
func (inputs labInputs) buildBatch(row []string, pulseLevel uint64) *world.Batch {
	var batch world.Batch
	for i, pos := range inputs.positions {
		value := pulseLevel
		if cell := row[inputs.columns[i]]; !isPulse(cell) {
			// The server has validated the table, so any other cell is a number.
			value, _ = strconv.ParseUint(cell, 0, 32)
		}
		batch.Flips = append(batch.Flips, world.Flip{Pos: pos, Value: uint32(value)})
	}
	return &batch
}

// replayToRow sets the inputs of the open lab to the row at rowIndex. A sequential table is replayed from its start.
func (c *labController) replayToRow(rowIndex int) {
	lab := c.Labs.current
	inputs := findLabInputs(c.Editor.NewView(), lab, c.Labs.getCurrentBox())
	if len(inputs.positions) == 0 {
		return
	}
	c.OnInputChange()
	if !isSequential(lab) {
		c.Client.Apply(inputs.buildBatch(lab.Rows[rowIndex], 0))
		return
	}
	if inputs.hasClock {
		c.Notices.ShowNotice("A clock part is running here, though not in a check. Remove it to see just what the check saw.")
	}
	var batches []*world.Batch
	for _, row := range lab.Rows[:rowIndex+1] {
		batches = append(batches, inputs.buildBatch(row, 0))
		if hasPulse(row) {
			batches = append(batches, inputs.buildBatch(row, 1), inputs.buildBatch(row, 0))
		}
	}
	speed := c.Scope.Speed()
	c.Editor.Tasks.RunSerially(func(ctx context.Context) func() {
		for _, batch := range batches {
			// The client reports a refusal as a notice.
			c.Client.Apply(batch)
			if err := c.Client.SetSpeed(inputs.positions, speed, settleTicks).Wait(ctx); err != nil {
				break
			}
		}
		return c.OnInputChange
	})
}
