package experiments

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/table"
)

// progress writes a line for each run, and on a terminal keeps a bar below
// them. It ignores errors: a sweep is worth finishing even if nobody sees it go.
type progress struct {
	out                   io.Writer
	bar                   *progressbar.ProgressBar
	doneCount, totalCount int
	// currentRunName names the run in progress.
	currentRunName string
}

func newProgress(out io.Writer, total, left int) *progress {
	p := &progress{out: out, doneCount: total - left, totalCount: total}
	if p.doneCount > 0 {
		_, _ = fmt.Fprintf(out, "resuming: %d of %d runs are done\n", p.doneCount, total)
	}
	barOut := io.Discard
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		barOut = out
	}
	p.bar = progressbar.NewOptions(max(left, 1), progressbar.OptionSetWriter(barOut), progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(true), progressbar.OptionClearOnFinish())
	return p
}

func (p *progress) beginRun(experiment string, labels table.Row) {
	p.currentRunName = fmt.Sprintf("%s: %s, repeat %s", experiment, labels.Text(table.Point), labels.Text(table.Repeat))
	// The point's name would make the bar wider than many terminals.
	p.bar.Describe(experiment)
}

func (p *progress) endRun(row table.Row) {
	p.doneCount++
	_ = p.bar.Clear()
	_, _ = fmt.Fprintf(p.out, "[%d/%d] %s: %s\n", p.doneCount, p.totalCount, p.currentRunName, summarizeRow(row))
	_ = p.bar.Add(1)
}

func (p *progress) close() { _ = p.bar.Clear() }

func summarizeRow(row table.Row) string {
	switch {
	case row.Text(table.Failure) != "":
		return "failed: " + row.Text(table.Failure)
	case row.Text(table.Supported) == "true":
		return fmt.Sprintf(
			"supported; at p99 a tick takes %.1f ms and an edit %.0f ms",
			row.Number(measure.Tick.P99),
			row.Number(measure.EditDelay.P99),
		)
	case row.Text(table.Reason) != "":
		return "not supported: " + row.Text(table.Reason)
	}
	return "done"
}
