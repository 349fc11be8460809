// Package analysis derives the truth table of a circuit, a chip or a gate, and shows it.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/editor"
	"gatecraft/client/task"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// MaxInputs is the most inputs of a circuit whose truth table is computed.
const MaxInputs = 12

// TruthTable is a table of input and output values. The zero TruthTable shows nothing.
type TruthTable struct {
	// Heading names the InputCount input columns, and then the output columns.
	Heading    []string
	InputCount int
	Rows       [][]string
	// Err is the reason why the table could not be computed.
	Err error
}

// LayOut adds the table, or its error, to c.
func (t *TruthTable) LayOut(c *ui.Column) {
	dialog.AddError(c, t.Err)
	if t.Heading == nil {
		return
	}
	c.AddTable(t.Heading, t.InputCount, len(t.Rows), func(row, column int) ui.Cell {
		cell := ui.Cell{Text: t.Rows[row][column], Color: ui.SuccessColor}
		if cell.Text == "0" {
			cell.Color = ui.MutedColor
		}
		return cell
	})
}

// NewGateTable returns the table of a gate or a flip-flop. For any other kind it returns the zero TruthTable.
func NewGateTable(kind world.Kind) TruthTable {
	formatOutput := func(inputs int) string { return strconv.Itoa(int(kind.Spec().Truth) >> inputs & 1) }
	switch kind.Role() {
	case world.RoleUnary:
		rows := [][]string{{"0", formatOutput(0)}, {"1", formatOutput(1)}}
		return TruthTable{Heading: []string{"In", "Out"}, InputCount: 1, Rows: rows}
	case world.RoleBinary:
		// Input A is the low bit of an index into Spec.Truth.
		rows := [][]string{
			{"0", "0", formatOutput(0b00)},
			{"0", "1", formatOutput(0b10)},
			{"1", "0", formatOutput(0b01)},
			{"1", "1", formatOutput(0b11)},
		}
		return TruthTable{Heading: []string{"A", "B", "Out"}, InputCount: 2, Rows: rows}
	case world.RoleFlipFlop:
		rows := [][]string{{"0", "turns on", "0"}, {"1", "turns on", "1"}, {"either", "anything else", "as before"}}
		return TruthTable{Heading: []string{"Data", "Clock", "Out"}, InputCount: 2, Rows: rows}
	default:
		return TruthTable{}
	}
}

// StartChipTable returns an empty table, which a later [task.Runner.Poll] fills with the truth table of design.
func StartChipTable(tasks *task.Runner, design *world.Design) *TruthTable {
	return startTable(tasks, func() (*circuit.Circuit, error) {
		definition, err := compile.Definition(design)
		if err != nil {
			return nil, err
		}
		return circuit.OfChip(definition)
	})
}

// StartClipTable is like [StartChipTable] for the circuit in clip. Unlabeled switches and lamps get default names.
func StartClipTable(tasks *task.Runner, clip editor.Clip) *TruthTable {
	return startTable(tasks, clip.Labelled().Plan("the selection").Start)
}

func startTable(tasks *task.Runner, buildCircuit func() (*circuit.Circuit, error)) *TruthTable {
	result := &TruthTable{}
	tasks.RunInBackground(func(ctx context.Context) func() {
		grid, err := computeGrid(ctx, buildCircuit)
		return func() {
			*result = TruthTable{Heading: grid.Heading, InputCount: grid.InputColumns, Rows: grid.Rows, Err: err}
		}
	})
	return result
}

func computeGrid(ctx context.Context, buildCircuit func() (*circuit.Circuit, error)) (table.Grid, error) {
	c, err := buildCircuit()
	if err != nil {
		return table.Grid{}, err
	}
	if inputCount := len(c.Pins().Inputs); inputCount > MaxInputs {
		return table.Grid{}, fmt.Errorf("it has %d inputs, and a truth table is shown for at most %d", inputCount, MaxInputs)
	}
	if definition, err := c.Def(); err == nil && definition.HasMemory() {
		return table.Grid{}, errSequential
	}
	return c.ComputeTruthTable(ctx)
}

var errSequential = errors.New(
	"it has a flip-flop, a clock or a loop of gates, so its outputs follow from more than its inputs")
