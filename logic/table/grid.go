package table

// Grid is a table laid out for people: its inputs first, and every cell filled in.
type Grid struct {
	Heading      []string
	InputColumns int
	// Rows show kept inputs again, 0 for one that has had no value yet, and x for an output that is not compared.
	Rows [][]string
	// Lines has each row's line in the file.
	Lines []int
}

// Grid returns the table as text.
func (t *Table) Grid() (g Grid) {
	var order []int
	for _, output := range []bool{false, true} {
		g.InputColumns = len(order)
		for i, col := range t.columns {
			if col.pins != nil && col.output == output {
				order = append(order, i)
				g.Heading = append(g.Heading, col.name)
			}
		}
	}
	c := checker{Table: t, inputValues: make([]value, len(t.columns))}
	for _, r := range t.rows {
		c.recordInputs(r)
		values := t.getValues(r)
		cells := make([]string, len(order))
		for k, i := range order {
			switch {
			case c.inputValues[i] != noValue:
				cells[k] = t.wide.formatValue(c.inputValues[i])
			case k < g.InputColumns:
				cells[k] = "0"
			case i < len(values) && values[i] != noValue:
				cells[k] = t.wide.formatValue(values[i])
			default:
				cells[k] = "x"
			}
		}
		g.Rows = append(g.Rows, cells)
		g.Lines = append(g.Lines, int(r.line))
	}
	return g
}
