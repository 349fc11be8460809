package report

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"

	"gatecraft/experiments/table"
)

var x, y = table.Column{Name: "x", Label: "X"}, table.Column{Name: "y", Label: "Y"}

func row(point, xText, yText string) (r table.Row) {
	r.Set(table.Point, point)
	r.Set(x, xText)
	r.Set(y, yText)
	return r
}

func TestChartsHandleZerosGapsAndMarkup(t *testing.T) {
	const markup = `<b>"&`
	failed := row("failed", "2", "")
	failed.Set(table.Failure, markup)
	charts := []Chart{
		{Name: "lines", Title: markup, Drawing: Lines{X: x, Y: y, By: table.Point, Limit: 3}},
		{Name: "log", Drawing: Lines{X: x, Y: y, LogX: true, LogY: true, Limit: 3}},
		{Name: "bars", Drawing: Bars{Of: table.Point, Value: y}},
		{Name: "stack", Drawing: Stack{Prefix: "y"}},
		{Name: "front", Drawing: Front{X: x, Y: y}},
	}
	dir := t.TempDir()
	write := func(rows ...table.Row) (page string, plots []string) {
		layout := Layout{Columns: []table.Column{y}, Charts: charts}
		err := Write(dir, []Section{{Name: "test", Layout: layout, Rows: rows, Facts: []Fact{{markup, markup}}}})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(filepath.Join(dir, File))
		plots, _ = filepath.Glob(filepath.Join(dir, plotsDir, "*"))
		return string(text), plots
	}

	page, plots := write(row(markup, "1", "5"), row("zero", "0", "0"), failed)
	if strings.Contains(page, "<b>") || strings.Contains(page, "NaN") || !strings.Contains(page, "failed: &lt;b&gt;") {
		t.Errorf("the page has markup or a gap from its rows:\n%s", page)
	}
	if n := strings.Count(page, "<svg"); n != len(charts) || len(plots) != len(charts) {
		t.Errorf("%d charts gave %d figures and the files %v", len(charts), n, plots)
	}
	for _, path := range plots {
		text, _ := os.ReadFile(path)
		if err := xml.Unmarshal(text, &struct{}{}); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	page, plots = write(failed)
	if strings.Contains(page, "<svg") || len(plots) > 0 {
		t.Errorf("with no figures there are still charts: %v", plots)
	}
}

func TestParetoFrontExcludesDominatedPoints(t *testing.T) {
	actual := computeParetoFront(
		plotter.XYs{{X: 1, Y: 1}, {X: 1, Y: 9}, {X: 3, Y: 5}, {X: 2, Y: 5}, {X: 4, Y: 1}, {X: 4, Y: 2}},
	)
	if expected := (plotter.XYs{{X: 1, Y: 9}, {X: 3, Y: 5}, {X: 4, Y: 2}}); !slices.Equal(actual, expected) {
		t.Errorf("the front is %v, expected %v", actual, expected)
	}
}

func TestGoalRequiresEveryRepeat(t *testing.T) {
	points := table.GroupBy([]table.Row{
		row("a", "1", "2"), row("a", "", "4"), row("whole", "", "20"), row("whole", "", "40"),
	}, table.Point)
	for _, c := range []struct {
		goal     Goal
		measured string
		met      bool
	}{
		{Goal{Column: y, Bound: 4}, "4", true},
		{Goal{Column: y, Bound: 3.5}, "4", false},
		{Goal{Column: y, Bound: 2, AtLeast: true}, "2", true},
		{Goal{Column: y, Bound: 3, AtLeast: true}, "2", false},
		{Goal{Column: y, Bound: 0.2, ShareOf: "whole"}, "0.2", true},
		{Goal{Column: y, Bound: 0.2, ShareOf: "absent"}, "–", false},
		{Goal{Column: x, Bound: 9}, "1", false},
		{Goal{Column: table.Supported}, "0 of 2", false},
	} {
		c.goal.Point = "a"
		if v := c.goal.evaluate(points); v.Measured != c.measured || v.Met != c.met {
			t.Errorf("%+v gave %+v", c.goal, v)
		}
	}
}
