// Package experiments runs sweeps over loads, and keeps their results in a directory.
//
// catalogue.go lists the experiments. To add one, declare its points and how they are shown, as
// those in scaling.go do. Package measure runs one load, table holds the rows and report shows them.
package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
	"gatecraft/net/conit"
)

// Settings are a researcher's choices. Each zero value but Seed's leaves the experiment's own.
type Settings struct {
	Quick bool
	// Seed is that of the first repeat, and each later one takes the next number.
	Seed    int64
	Repeats int
	WarmUp  *time.Duration
	Window  time.Duration
	// Only keeps the points whose names it matches.
	Only *regexp.Regexp
	// Players and Circuits replace the numbers of every load. One without circuits stays so.
	Players, Circuits []int
	Changes
	// Server, if set, is measured in place of servers started here.
	Server *measure.Server
}

// Changes replace a part of every load.
type Changes struct {
	Model         string
	Area, Radius  int
	LogicInterval time.Duration
	Policy        conit.Policy
	Budget        int
}

func (c Changes) apply(l measure.Load) measure.Load {
	l.Model = cmp.Or(c.Model, l.Model)
	l.Area = cmp.Or(c.Area, l.Area)
	l.Radius = cmp.Or(c.Radius, l.Radius)
	l.LogicInterval, l.Budget = cmp.Or(c.LogicInterval, l.LogicInterval), cmp.Or(c.Budget, l.Budget)
	// A load that names a policy is there to be compared with the others.
	l.Policy = cmp.Or(l.Policy, c.Policy)
	return l
}

// experiment declares what is measured and how it is shown.
type experiment struct {
	name string
	plan func(Settings) (plan, error)
	report.Layout
}

// plan is an experiment under some settings.
type plan struct {
	points  []point
	repeats int
	// settings and changes are those that alter what a row means, so that rows made under others must not join them.
	settings, changes properties
}

type point struct {
	name string
	// run may return the point's labels with its error.
	run func(ctx context.Context, seed int64) (table.Row, error)
}

// sweep is a plan for loads on real servers.
type sweep struct {
	loads          []measure.Load
	warmUp, window time.Duration
	repeats        int
}

// planSweep plans the full sweep or the quick one.
func planSweep(full, quick sweep) func(Settings) (plan, error) {
	return func(s Settings) (plan, error) {
		if s.Quick {
			return quick.buildPlan(s)
		}
		return full.buildPlan(s)
	}
}

func (w sweep) buildPlan(s Settings) (plan, error) {
	trial := measure.Trial{WarmUp: *cmp.Or(s.WarmUp, &w.warmUp), Window: cmp.Or(s.Window, w.window), Server: s.Server}
	p := plan{repeats: w.repeats, settings: properties{"warm-up": trial.WarmUp.String(), "window": trial.Window.String()}}
	p.changes = s.listProperties()
	for _, load := range withCircuits(withPlayers(w.loads, s.Players...), s.Circuits...) {
		load = s.apply(load)
		if s.Server != nil {
			if load.InProcess {
				return p, errors.New("it runs a server within this process, so it takes no --server")
			}
			load.Name = fmt.Sprintf("running server / %s in %d blocks", load.Model, load.Side())
			load.World = measure.World{}
		}
		if err := load.Check(); err != nil {
			return p, err
		}
		if !slices.ContainsFunc(p.points, func(other point) bool { return other.name == load.Point() }) {
			p.points = append(p.points, point{load.Point(), func(ctx context.Context, seed int64) (table.Row, error) {
				return trial.Run(ctx, load, seed)
			}})
		}
	}
	return p, nil
}

// varyLoads returns every load with every one of some values, or as it is if there are none.
func varyLoads[T comparable](loads []measure.Load, values []T, set func(*measure.Load, T)) (varied []measure.Load) {
	if len(values) == 0 {
		return loads
	}
	for _, load := range loads {
		for _, value := range values {
			set(&load, value)
			varied = append(varied, load)
		}
	}
	return varied
}

func withPlayers(loads []measure.Load, counts ...int) []measure.Load {
	return varyLoads(loads, counts, func(l *measure.Load, n int) { l.Players = n })
}

func withCircuits(loads []measure.Load, counts ...int) []measure.Load {
	return varyLoads(loads, counts, func(l *measure.Load, n int) {
		if l.Terrain == busyPreset || l.Terrain == referencePreset || l.Constructs != nil {
			l.Circuits = n
		}
	})
}
