package table_test

import (
	"strings"
	"testing"

	"gatecraft/logic/table"
)

func TestParseReadsZeroFractionsAsWholeNumbers(t *testing.T) {
	pins := makePins("A N:12", "Q:12")
	for _, c := range []struct{ row, expected string }{
		{"0.0;0.0;0.0", "0 0 0"},
		{"0,0;0,00;0,000", "0 0 0"},
		{"1.000;10.0000;7.000000", "1 10 7"},
		{"1.0;1000.000;100.00", "1 1000 100"},
	} {
		parsed, err := table.Parse("t.csv", []byte("A;N;Q\n"+c.row), pins, table.Settle)
		if err != nil {
			t.Errorf("row %q: %v", c.row, err)
			continue
		}
		if actual := strings.Join(parsed.Grid().Rows[0], " "); actual != c.expected {
			t.Errorf("row %q is read as %q, expected %q", c.row, actual, c.expected)
		}
	}
}

func TestParseRejectsAmbiguousFractions(t *testing.T) {
	for cell, expected := range map[string]string{
		"2.000": "write 2 or 2000",
		"2,000": "write 2 or 2000",
		"010.0": "ambiguous",
		"0.5":   "not a value",
	} {
		_, err := table.Parse("t.csv", []byte("N;Q\n"+cell+";1"), makePins("N:12", "Q"), table.Settle)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("cell %q gives error %v, expected %q", cell, err, expected)
		}
	}
}
