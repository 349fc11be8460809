package experiments

import (
	"context"
	"errors"
	"math"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/overlay"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
)

var (
	scenarioColumn        = table.Column{Name: "scenario", Label: "Scenario"}
	systemColumn          = table.Column{Name: "system", Label: "System"}
	recallColumn          = table.Column{Name: "recall", Label: "Recall"}
	precisionColumn       = table.Column{Name: "precision", Label: "Precision"}
	positionErrorColumn   = table.Column{Name: "position_error", Label: "Position error, mean (units)"}
	errorP99Column        = table.Column{Name: "position_error_p99", Label: "Position error, p99 (units)"}
	errorMaxColumn        = table.Column{Name: "position_error_max", Label: "Position error, max (units)", Worst: true}
	dispersionColumn      = table.Column{Name: "dispersion", Label: "Dispersion (units)"}
	connectednessColumn   = table.Column{Name: "connectedness", Label: "Connectedness"}
	downloadColumn        = table.Column{Name: "down_kb_per_s", Label: "Down per player (kB/s)"}
	uploadColumn          = table.Column{Name: "up_kb_per_s", Label: "Up per player (kB/s)"}
	recallFairnessColumn  = table.Column{Name: "recall_fairness", Label: "Fairness of recall"}
	errorFairnessColumn   = table.Column{Name: "error_fairness", Label: "Fairness of error"}
	trafficFairnessColumn = table.Column{Name: "traffic_fairness", Label: "Fairness of traffic"}

	// overlayColumns is in the order of listOverlayValues.
	overlayColumns = []table.Column{
		recallColumn,
		precisionColumn,
		positionErrorColumn,
		errorP99Column,
		errorMaxColumn,
		dispersionColumn,
		connectednessColumn,
		downloadColumn,
		uploadColumn,
		recallFairnessColumn,
		errorFairnessColumn,
		trafficFairnessColumn,
	}
	baseline = formatOverlayPoint("baseline", overlay.Gatecraft)
)

func listOverlayValues(r overlay.Result) []float64 {
	return []float64{
		r.Recall,
		r.Precision,
		r.PositionError,
		r.PositionErrorP99,
		r.PositionErrorMax,
		math.Round(r.Dispersion*1e4) / 1e4,
		r.Connectedness,
		r.DownKBPerS,
		r.UpKBPerS,
		r.RecallFairness,
		r.ErrorFairness,
		r.TrafficFairness,
	}
}

func formatOverlayPoint(scenario, system string) string { return scenario + " / " + system }

func newChartByScenario(name, title string, value table.Column) report.Chart {
	return report.Chart{Name: name, Title: title, Drawing: report.Bars{Of: scenarioColumn, By: systemColumn, Value: value}}
}

var overlaysExperiment = experiment{
	name: "overlay",
	plan: planOverlay,
	Layout: report.Layout{
		Title: "Lehn's benchmark of interest management",
		About: "Gatecraft's own interest and conit code in virtual time, with 50 ms each way, beside the paper's plain " +
			"client/server scheme as a control. Distances are in the paper's units, in which a player sees 200 far. Traffic " +
			"here includes all headers from IP up, and fairness is Jain's index over the players. Recall counts everyone in " +
			"range, so Gatecraft's falls by design where more than 64 are: there it shows each player their nearest " +
			"neighbours, which is also part of why its traffic stays level.",
		Columns: overlayColumns,
		Goals: []report.Goal{
			{Point: baseline, Column: recallColumn, Bound: 0.99, AtLeast: true},
			{Point: baseline, Column: positionErrorColumn, Bound: 1},
			{Point: baseline, Column: downloadColumn, Bound: 1.2},
		},
		Charts: []report.Chart{
			newChartByScenario("recall", "Share of the players in range who are shown", recallColumn),
			newChartByScenario("precision", "Share of the players shown who are in range", precisionColumn),
			newChartByScenario("error", "How far from their true places players are shown", positionErrorColumn),
			newChartByScenario("traffic", "Traffic to each player", downloadColumn),
		},
	},
}

// planOverlay takes no loads or times from the settings: its scenarios are the paper's.
func planOverlay(s Settings) (plan, error) {
	p := plan{repeats: 1, settings: properties{}}
	if s.Server != nil {
		return p, errors.New("it runs in virtual time, so it takes no --server")
	}
	for _, workload := range overlay.Scenarios(s.Quick) {
		for _, name := range []string{overlay.Gatecraft, overlay.ClientServer} {
			p.points = append(
				p.points,
				point{formatOverlayPoint(workload.Name, name), func(ctx context.Context, seed int64) (table.Row, error) {
					return runOverlay(ctx, workload, name, seed)
				}},
			)
		}
	}
	return p, nil
}

func runOverlay(ctx context.Context, s overlay.Scenario, name string, seed int64) (row table.Row, err error) {
	row.Set(scenarioColumn, s.Name)
	row.Set(systemColumn, name)
	row.SetNumber(measure.Players, float64(s.Players))
	row.SetNumber(table.Column{Name: "window_s"}, s.Measuring.Seconds())
	result, err := overlay.Run(ctx, s, name, uint64(seed))
	if err != nil {
		return row, err
	}
	for i, x := range listOverlayValues(result) {
		row.SetNumber(overlayColumns[i], x)
	}
	return row, nil
}
