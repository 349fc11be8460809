package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
)

// Runner runs one experiment, or [All], into a directory.
type Runner struct {
	Name, Dir string
	Settings
	// Fresh replaces an experiment's rows in the directory, rather than resuming them.
	Fresh    bool
	Progress io.Writer
}

// Outcome says what a sweep came to.
type Outcome struct {
	// Files are the CSV files and the report.
	Files []string
	// Runs counts those that were asked for, the ones that an earlier sweep had done included.
	Runs, Failed int
}

// job is one experiment's share of the work.
type job struct {
	name string
	plan
	results results
	// runs are those still to do.
	runs []run
}

type run struct {
	point
	seed int64
	// labels start its row.
	labels table.Row
}

// planJobs plans every experiment, so that bad settings are refused before anything is run.
func (r Runner) planJobs() (jobs []*job, err error) {
	if !slices.Contains(Names(), r.Name) && r.Name != All {
		return nil, fmt.Errorf("%q is no experiment: choose %s or %s", r.Name, strings.Join(Names(), ", "), All)
	}
	for _, e := range catalogue {
		if r.Name != All && r.Name != e.name {
			continue
		}
		p, err := e.plan(r.Settings)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.name, err)
		}
		p.repeats = cmp.Or(r.Repeats, p.repeats)
		p.points = slices.DeleteFunc(p.points, func(p point) bool {
			return r.Only != nil && !r.Only.MatchString(p.name) && !r.Only.MatchString(e.name+": "+p.name)
		})
		if len(p.points) > 0 {
			jobs = append(jobs, &job{name: e.name, plan: p})
		}
	}
	if len(jobs) == 0 {
		return nil, fmt.Errorf("--only %q matches no point: see them all with --list and no --only", r.Only)
	}
	return jobs, nil
}

// List names the points that Run would measure, each after its experiment.
func (r Runner) List() (lines []string, err error) {
	jobs, err := r.planJobs()
	for _, j := range jobs {
		for _, p := range j.points {
			lines = append(lines, j.name+": "+p.name)
		}
	}
	return lines, err
}

// Run measures what the directory lacks and writes the report, even if ctx ends first.
// A run that fails is recorded, and is no error.
func (r Runner) Run(ctx context.Context) (outcome Outcome, err error) {
	jobs, err := r.planJobs()
	if err != nil {
		return outcome, err
	}
	shared, err := newManifest(ctx, r.Settings)
	if err != nil {
		return outcome, err
	}
	lock, err := lockDirectory(r.Dir)
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	left := 0
	for _, j := range jobs {
		if err := r.prepare(j, shared); err != nil {
			return outcome, err
		}
		outcome.Files = append(outcome.Files, j.results.csvPath())
		outcome.Runs += j.repeats * len(j.points)
		left += len(j.runs)
	}
	outcome.Files = append(outcome.Files, filepath.Join(r.Dir, report.File))
	bar := newProgress(r.Progress, outcome.Runs, left)
	defer bar.close()
	for _, j := range jobs {
		failed, err := j.run(ctx, bar)
		if err = errors.Join(err, writeReport(r.Dir)); err != nil {
			return outcome, err
		}
		outcome.Failed += failed
	}
	return outcome, nil
}

func lockDirectory(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the folder for the results: %w", err)
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("another sweep is writing to %s: wait for it, or use another --out folder", dir)
	}
	return lock, err
}

// prepare finds a job's runs. All points are run once before any is run
// again, so that a machine that drifts widens the ranges and does not bend the curves.
func (r Runner) prepare(j *job, m manifest) error {
	maps.Copy(j.settings, m.Settings)
	m.Experiment = j.name
	m.Settings = j.settings
	m.Changes = j.changes
	m.Started = getTimestamp()
	j.results = results{dir: r.Dir, manifest: m}
	if !r.Fresh {
		if err := j.results.resume(); err != nil {
			return err
		}
	}
	for i := range j.repeats {
		for _, p := range j.points {
			next := run{point: p, seed: r.Seed + int64(i)}
			next.labels.Set(table.Point, p.name)
			next.labels.Set(table.Repeat, strconv.Itoa(i+1))
			next.labels.Set(table.Seed, strconv.FormatInt(next.seed, 10))
			if !j.results.hasRun(next.labels) {
				j.runs = append(j.runs, next)
			}
		}
	}
	return nil
}

func (j *job) run(ctx context.Context, bar *progress) (failed int, err error) {
	for i, next := range j.runs {
		row := next.labels
		bar.beginRun(j.name, row)
		figures, failure := next.run(ctx, next.seed)
		if ctx.Err() != nil {
			return failed, ctx.Err()
		}
		row.Merge(figures)
		row.Set(table.Failure, "")
		if failure != nil {
			row.Set(table.Failure, strings.ReplaceAll(failure.Error(), "\n", "; "))
			failed++
		}
		j.results.manifest.RemainingRuns = len(j.runs) - i - 1
		if err := j.results.recordRun(row); err != nil {
			return failed, err
		}
		bar.endRun(row)
	}
	return failed, nil
}
