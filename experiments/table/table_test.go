package table

import (
	"math"
	"os"
	"path/filepath"
	"testing"
)

func TestRowsRoundTripThroughFile(t *testing.T) {
	bytes := Column{Name: "bytes"}
	share := Column{Name: "share"}
	var failed, measured Row
	failed.Set(Point, "a")
	failed.Set(Failure, `it said "no", twice`)
	measured.Set(Point, "b")
	measured.SetNumber(bytes, 123456789)
	measured.SetNumber(share, 0.000012345678)
	measured.SetNumber(Column{Name: "gap"}, math.NaN())
	measured.Set(Failure, "")

	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := Write(path, []Row{failed, measured}); err != nil {
		t.Fatal(err)
	}
	const expected = "point,bytes,share,gap,failure\na,,,,\"it said \"\"no\"\", twice\"\nb,123456789,0.0000123457,,\n"
	if text, _ := os.ReadFile(path); string(text) != expected {
		t.Errorf("the file is\n%swant\n%s", text, expected)
	}
	rows, err := Read(path)
	if err != nil || len(rows) != 2 || !math.IsNaN(rows[0].Number(bytes)) || rows[1].Number(bytes) != 123456789 {
		t.Errorf("read %v, %v", rows, err)
	}
}

func TestSummaryUsesMedianOrWorst(t *testing.T) {
	var g Group
	for _, text := range []string{"9", "", "1", "2", "4"} {
		g.Rows = append(g.Rows, Row{{"x", text}})
	}
	if actual := g.Summary(Column{Name: "x"}); actual != (Summary{Value: 3, Min: 1, Max: 9}) {
		t.Errorf("the median is %v", actual)
	}
	if actual := g.Summary(Column{Name: "x", Worst: true}); actual.Value != 9 {
		t.Errorf("the worst is %v", actual)
	}
	if actual := g.Summary(Column{Name: "y"}); !actual.Missing() {
		t.Errorf("a figure that no row has is %v", actual)
	}
}
