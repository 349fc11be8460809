package lab

import (
	"errors"
	"fmt"
	"strings"

	"gatecraft/logic/table"
)

func (r *parser) readTests() (err error) {
	l := r.lab
	var grid table.Grid
	l.visible, grid, err = r.parseTable("tests", r.Tests, MaxVisibleRows)
	if err != nil {
		return err
	}
	l.view.Heading = grid.Heading
	l.view.InputColumns = grid.InputColumns
	l.view.Rows = grid.Rows
	l.visibleRowLines = grid.Lines
	if r.keyLines["hidden"] != 0 {
		l.hidden, grid, err = r.parseTable("hidden", r.Hidden, MaxHiddenRows)
		l.hiddenRowCount = len(grid.Rows)
	}
	return err
}

func (r *parser) parseTable(key, text string, limit int) (*table.Table, table.Grid, error) {
	if strings.TrimSpace(text) == "" {
		return nil, table.Grid{}, r.wrapError(
			key,
			errors.New("the table is empty: write a row that names pins, and rows of values below it"),
		)
	}
	t, err := table.Parse(r.name, r.padToLine(key, text), r.lab.getTablePins(), table.Settle)
	if err != nil {
		return nil, table.Grid{}, err
	}
	grid := t.Grid()
	if len(grid.Rows) > limit {
		err = r.wrapError(
			key,
			fmt.Errorf("this table may have at most %d rows, and it has %d: remove some", limit, len(grid.Rows)),
		)
	}
	return t, grid, err
}

func (r *parser) readAnswers() error {
	blocks, err := r.parseBlueprint("solution", r.Solution)
	if err != nil {
		return err
	}
	r.lab.solution = answer{"the solution", r.formatLocation("solution"), blocks}
	for i, wrong := range r.Wrong {
		key := formatWrongKey(i)
		switch {
		case i == MaxWrong:
			err = r.wrapError(key, fmt.Errorf("a lab may have at most %d wrong answers: remove some", MaxWrong))
		case wrong.Name == "" || (wrong.Circuit == "") == (wrong.Replace+wrong.With == ""):
			err = r.wrapError(key, errors.New("a wrong answer needs a name, and either a circuit, or replace and with"))
		case wrong.Circuit != "":
			blocks, err = r.parseBlueprint(key+" circuit", wrong.Circuit)
		case wrong.Replace == "" || !strings.Contains(r.Solution, wrong.Replace):
			err = r.wrapError(
				key,
				fmt.Errorf("the solution does not hold %q: copy the text to replace from there", wrong.Replace),
			)
		default:
			blocks, err = r.parseBlueprint("solution", strings.ReplaceAll(r.Solution, wrong.Replace, wrong.With))
			if err != nil {
				err = r.wrapError(key, fmt.Errorf("once that is replaced: %w", err))
			}
		}
		if err != nil {
			return err
		}
		r.lab.wrongAnswers = append(
			r.lab.wrongAnswers,
			answer{fmt.Sprintf("the wrong answer %q", wrong.Name), r.formatLocation(key), blocks},
		)
	}
	return nil
}
