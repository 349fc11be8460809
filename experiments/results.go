package experiments

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
	"gatecraft/internal/fileutil"
)

// results are one experiment's two files in a directory.
type results struct {
	dir      string
	manifest manifest
	rows     []table.Row
}

func (r *results) csvPath() string { return filepath.Join(r.dir, r.manifest.Experiment+".csv") }

func (r *results) manifestPath() string {
	return filepath.Join(r.dir, r.manifest.Experiment+".manifest.json")
}

// readResults returns nil, and no error, if the directory has no rows of that experiment.
func readResults(dir, name string) (*results, error) {
	r := &results{dir: dir, manifest: manifest{Experiment: name}}
	var err error
	if r.rows, err = table.Read(r.csvPath()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(r.manifestPath())
	if err == nil {
		err = json.Unmarshal(text, &r.manifest)
	}
	r.manifest.Experiment = name
	if err != nil {
		return nil, fmt.Errorf("cannot tell how %s was measured: %w", r.csvPath(), err)
	}
	return r, nil
}

// resume takes over the rows that the directory has, and refuses any that were measured in another way.
func (r *results) resume() error {
	const advice = "use another --out folder, or add --fresh to replace it"
	old, err := readResults(r.dir, r.manifest.Experiment)
	if err != nil {
		return fmt.Errorf("%w: %s", err, advice)
	}
	if old == nil {
		return nil
	}
	if differences := r.manifest.listDifferences(old.manifest); len(differences) > 0 {
		return fmt.Errorf("%s was measured in another way (%s): %s", r.csvPath(), strings.Join(differences, "; "), advice)
	}
	*r = *old
	return nil
}

// hasRun reports whether a run has been measured. One that failed has not.
func (r *results) hasRun(run table.Row) bool {
	return slices.ContainsFunc(
		r.rows,
		func(row table.Row) bool { return row.SameRun(run) && row.Text(table.Failure) == "" },
	)
}

// recordRun adds a run's row, in place of any earlier failure, and saves both files.
func (r *results) recordRun(row table.Row) error {
	if len(r.rows) == 0 {
		// Rows that are being replaced must never lie beside the new manifest.
		if err := os.Remove(r.csvPath()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if i := slices.IndexFunc(r.rows, row.SameRun); i >= 0 {
		r.rows[i] = row
	} else {
		r.rows = append(r.rows, row)
	}
	r.manifest.Updated = getTimestamp()
	r.manifest.BotsCPU = map[string]float64{}
	for _, point := range table.GroupBy(r.rows, table.Point) {
		if cores := point.Summary(measure.BotsCPU); !cores.Missing() {
			r.manifest.BotsCPU[point.Name] = cores.Value
		}
	}
	text, err := json.MarshalIndent(r.manifest, "", "  ")
	if err != nil {
		return err
	}
	if err := fileutil.WriteAtomically(r.manifestPath(), append(text, '\n'), 0o644); err != nil {
		return err
	}
	return table.Write(r.csvPath(), r.rows)
}

func getTimestamp() time.Time { return time.Now().UTC().Truncate(time.Second) }

// writeReport covers every experiment that has rows in a directory.
func writeReport(dir string) error {
	var sections []report.Section
	for _, e := range catalogue {
		section := report.Section{Name: e.name, Layout: e.Layout}
		switch r, err := readResults(dir, e.name); {
		case err != nil:
			section.Warning = "Left out: " + err.Error()
		case r == nil:
			continue
		default:
			section.Rows = r.rows
			section.Facts = r.manifest.listFacts()
			section.Warning = r.getWarning()
			if len(r.manifest.Changes) > 0 {
				section.Goals = nil
			}
		}
		sections = append(sections, section)
	}
	return report.Write(dir, sections)
}

// maxLateInputShare is the share of their input that the bots may send late before a reader is warned.
const maxLateInputShare = 0.05

func (r *results) getWarning() string {
	var warnings []string
	m, late := r.manifest, 0
	for _, row := range r.rows {
		if row.Number(measure.LateInput) > maxLateInputShare {
			late++
		}
	}
	if m.Settings["quick"] == "true" {
		warnings = append(
			warnings,
			"This is a quick sweep, with few points and short windows. It shows the shape of the results, and is not to be "+
				"quoted.",
		)
	}
	if len(m.Changes) > 0 {
		warnings = append(
			warnings,
			fmt.Sprintf("The loads differ from what is said above (%v), and no goal is judged.", m.Changes),
		)
	}
	if m.Settings["server"] != "" {
		warnings = append(
			warnings,
			"This server was already running. Its world and settings are its own, whatever is said above, and were not fresh "+
				"for each point. The manifest describes the machine that measured it.",
		)
	}
	if late > 0 {
		warnings = append(
			warnings,
			fmt.Sprintf(
				"In %d of %d runs the bots sent more than %g%% of their input late. Their machine was overloaded, which "+
					"lengthens the delays and may lighten the load.",
				late,
				len(r.rows),
				100*maxLateInputShare,
			),
		)
	}
	if m.RemainingRuns > 0 {
		warnings = append(
			warnings,
			fmt.Sprintf("The sweep was interrupted with %d of its runs left. The same command finishes it.", m.RemainingRuns),
		)
	}
	return strings.Join(warnings, " ")
}
