package table

import (
	"math"
	"slices"
)

// Group is rows that have a label in common, such as the repeats of one point.
type Group struct {
	Name string
	Rows []Row
}

// GroupBy gathers rows by a column, in the order in which its values first appear.
func GroupBy(rows []Row, c Column) []Group {
	var groups []Group
	for _, row := range rows {
		name := row.Text(c)
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
		if i < 0 {
			i = len(groups)
			groups = append(groups, Group{Name: name})
		}
		groups[i].Rows = append(groups[i].Rows, row)
	}
	return groups
}

// Summary sums one figure up over repeats. All three are NaN if no repeat has it.
type Summary struct{ Value, Min, Max float64 }

// Missing reports whether no repeat has the figure.
func (s Summary) Missing() bool { return math.IsNaN(s.Value) }

// Summary returns a figure's median, or its greatest value if the column says so, and its range.
func (g Group) Summary(c Column) Summary {
	var values []float64
	for _, row := range g.Rows {
		if x := row.Number(c); !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	n := len(values)
	if n == 0 {
		return Summary{math.NaN(), math.NaN(), math.NaN()}
	}
	slices.Sort(values)
	s := Summary{Value: (values[(n-1)/2] + values[n/2]) / 2, Min: values[0], Max: values[n-1]}
	if c.Worst {
		s.Value = s.Max
	}
	return s
}

// Supported counts the rows whose load was supported.
func (g Group) Supported() (n int) {
	for _, row := range g.Rows {
		if row.Text(Supported) == "true" {
			n++
		}
	}
	return n
}
