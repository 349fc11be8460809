// Package report turns experiments' rows into one self-contained HTML page, and each of its charts into an SVG file.
package report

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gatecraft/experiments/table"
	"gatecraft/internal/fileutil"
)

const (
	// File is the page's name within its directory.
	File     = "report.html"
	plotsDir = "plots"
	// digits is the number of significant digits shown.
	digits = 3
)

//go:embed report.html
var pageText string

// Layout says how an experiment is shown.
type Layout struct {
	Title, About string
	// Columns are those of the table of points.
	Columns []table.Column
	Charts  []Chart
	Goals   []Goal
}

// Section is one experiment's part of the page.
type Section struct {
	Name string
	Layout
	Rows []table.Row
	// Facts say how the rows were measured, and Warning what a reader must know before believing them.
	Facts   []Fact
	Warning string
}

// Fact is a line of a manifest.
type Fact struct{ Name, Value string }

type sectionView struct {
	Section
	HasVerdicts bool
	Points      []pointView
	Verdicts    []verdict
	Figures     []template.HTML
	Failures    []Fact
}

type pointView struct {
	Name, Support string
	Supported     bool
	Repeats       int
	Cells         []cellView
}

type cellView struct{ Value, Range string }

// Write writes the page and the charts into a directory.
func Write(dir string, sections []Section) error {
	if err := os.MkdirAll(filepath.Join(dir, plotsDir), 0o755); err != nil {
		return err
	}
	var views []sectionView
	for _, s := range sections {
		view := newSectionView(s)
		for _, chart := range s.Charts {
			svg, err := chart.save(filepath.Join(dir, plotsDir, s.Name+"-"+chart.Name+".svg"), s.Rows)
			if err != nil {
				return err
			}
			if svg != "" {
				view.Figures = append(view.Figures, template.HTML(svg))
			}
		}
		views = append(views, view)
	}
	var page bytes.Buffer
	if err := template.Must(template.New(File).Parse(pageText)).Execute(&page, views); err != nil {
		return err
	}
	return fileutil.WriteAtomically(filepath.Join(dir, File), page.Bytes(), 0o644)
}

// save writes a chart's file. If there is nothing to show, it removes the file of an earlier sweep.
func (c Chart) save(path string, rows []table.Row) (string, error) {
	svg, err := c.renderSVG(rows)
	if err != nil || svg == "" {
		return "", cmp.Or(err, os.RemoveAll(path))
	}
	return svg, fileutil.WriteAtomically(path, []byte(svg), 0o644)
}

func newSectionView(s Section) sectionView {
	view := sectionView{Section: s, HasVerdicts: slices.Contains(table.Header(s.Rows), table.Supported.Name)}
	points := table.GroupBy(s.Rows, table.Point)
	for _, point := range points {
		p := pointView{
			Name:      point.Name,
			Repeats:   len(point.Rows),
			Support:   formatSupport(point),
			Supported: point.Supported() == len(point.Rows),
		}
		for _, c := range s.Columns {
			x := point.Summary(c)
			cell := cellView{Value: formatNumber(x.Value)}
			if minValue, maxValue := formatNumber(x.Min), formatNumber(x.Max); minValue != maxValue {
				cell.Range = minValue + "–" + maxValue
			}
			p.Cells = append(p.Cells, cell)
		}
		view.Points = append(view.Points, p)
		for _, row := range point.Rows {
			reason := row.Text(table.Reason)
			if failure := row.Text(table.Failure); failure != "" {
				reason = "failed: " + failure
			}
			if reason != "" {
				view.Failures = append(view.Failures, Fact{point.Name + ", repeat " + row.Text(table.Repeat), reason})
			}
		}
	}
	for _, goal := range s.Goals {
		if len(findPoint(points, goal.Point).Rows) > 0 {
			view.Verdicts = append(view.Verdicts, goal.evaluate(points))
		}
	}
	return view
}

func formatSupport(point table.Group) string {
	return fmt.Sprintf("%d of %d", point.Supported(), len(point.Rows))
}

func formatNumber(x float64) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return "–"
	case x >= 1000:
		return table.Count(int(math.Round(x)))
	}
	return table.Format(x, digits)
}
