package measure

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"gatecraft/client/bot"
	"gatecraft/experiments/table"
	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
)

// setupTimeout is the time that a run may take beyond its warm-up and window, for starting and joining. Past it the
// run fails.
const setupTimeout = 10 * time.Minute

// Trial is how loads are measured.
type Trial struct {
	// WarmUp starts when all bots have joined, and Window follows it.
	WarmUp, Window time.Duration
	// Server, if set, is measured in place of a fresh one, and a load's [World] is ignored.
	Server *Server
}

// Run measures a load. With an error, the row has only its labels, and says that it was not supported.
func (t Trial) Run(ctx context.Context, l Load, seed int64) (table.Row, error) {
	// What the last run's bots left behind would count as these ones' memory.
	debug.FreeOSMemory()
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		t.WarmUp+t.Window+setupTimeout,
		fmt.Errorf("the run took %v more than its warm-up and window", setupTimeout),
	)
	defer cancel()

	row := l.describe(t.Server == nil)
	row.Set(table.Supported, "false")
	row.Set(table.Reason, "")
	use := func(ctx context.Context, s Server) error { return t.measure(ctx, s, l, seed, &row) }
	var err error
	if t.Server != nil {
		err = use(ctx, *t.Server)
	} else {
		err = runServer(ctx, l, seed, use)
	}
	return row, err
}

func (t Trial) measure(ctx context.Context, s Server, l Load, seed int64, row *table.Row) error {
	options := bot.Options{
		Link: s.Link, Count: l.Players, Model: l.Model, Area: l.Side(), Radius: l.Radius,
		Seed: uint64(seed), Scatter: !l.AtSpawn, Probe: true, Across: l.Nodes > 1, Dialer: s.dialer,
	}
	if l.AtSpawn && s.invite != (transport.Link{}) {
		options.Link = s.invite
	}
	swarm, err := bot.Start(ctx, options)
	if err != nil {
		return fmt.Errorf("no bot could join: %w", err)
	}
	defer swarm.Stop()
	var baseline *window
	if l.Constructs != nil {
		if baseline, err = t.pasteConstructs(ctx, s, l, seed); err != nil {
			return err
		}
	}
	if !syncutil.Sleep(ctx, t.WarmUp) {
		return context.Cause(ctx)
	}
	swarm.Reset()
	nodes, err := sampleNodes(ctx, s, t.Window)
	if err != nil {
		return err
	}
	w := nodes[0]
	bots := swarm.Report()

	players := w.first().server.sumValues(playersGauge)
	if t.Server != nil &&
		players < float64(bots.Joined-bots.Dropped-bots.Resumed) {
		return fmt.Errorf(
			"%d bots are playing, but the metrics count %g players: --metrics must be of the same server as --server",
			bots.Joined,
			players,
		)
	}
	if t.Server != nil {
		// A running server has its own circuits, and may have players from other machines.
		row.SetNumber(Players, w.first().server.sumValues(playersGauge))
		row.SetNumber(Circuits, w.first().server.sumValues("gatecraft_constructs"))
	}
	nodes.findSlowest().writeTicks(row)
	w.writeLogic(row)
	writeDelays(row, bots)
	writeConnectionCounts(row, bots, l.Players, nodes.sumDecreases())
	w.writeResources(row, l.InProcess)
	if baseline != nil {
		w.writeOffload(row, l, baseline)
	}
	if l.Group != "" && t.Server == nil {
		nodes.write(row)
	}
	w.writeTraffic(row)
	w.writeConsistency(row)
	writeViews(row, bots)
	w.writeWorld(row)
	w.writeParts(row)
	writeVerdict(row)
	return nil
}

func convertBotSpread(s bot.Spread) distribution {
	if s.Count == 0 {
		return emptyDistribution
	}
	return distribution{p50: s.P50, p99: s.P99, max: s.Max}
}

func writeDelays(row *table.Row, r bot.Report) {
	EditDelay.setRanks(row, convertBotSpread(r.EditDelayMS), 1)
	row.SetNumber(EditSamples, float64(r.EditDelayMS.Count))
	FlipDelay.setRanks(row, convertBotSpread(r.FlipDelayMS), 1)
	row.SetNumber(newColumn("flip_delay_samples", ""), float64(r.FlipDelayMS.Count))
	MoveDelay.setRanks(row, convertBotSpread(r.MoveDelayMS), 1)
	row.SetNumber(newColumn("move_delay_samples", ""), float64(r.MoveDelayMS.Count))
}

// writeConnectionCounts counts a lost connection as a drop even if it was resumed.
// Drops on other machines show only as a fall in the server's number of players.
func writeConnectionCounts(row *table.Row, r bot.Report, requestedCount int, playerDecrease float64) {
	row.SetNumber(JoinTime, r.JoinSeconds)
	row.SetNumber(NotJoined, float64(requestedCount-r.Joined))
	row.SetNumber(Dropped, max(float64(r.Dropped+r.Resumed), playerDecrease))
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(r.Reasons)) {
		reasons = append(reasons, fmt.Sprintf("%d: %s", r.Reasons[reason], reason))
	}
	row.Set(dropReasons, strings.Join(reasons, "; "))
	row.SetNumber(LateInput, float64(r.LateInputTicks)/float64(r.InputTicks))
	row.Set(newColumn("bots_notes", ""), strings.Join(r.Notes, "; "))
}

func writeViews(row *table.Row, r bot.Report) {
	NearError.setRanks(row, convertBotSpread(r.PositionErrorNear), 1)
	FarError.setRanks(row, convertBotSpread(r.PositionErrorFar), 1)
	row.SetNumber(newColumn("players_in_view", ""), r.MeanInView)
	row.SetNumber(TerrainWait, float64(r.TerrainWaitTicks)/float64(r.InputTicks))
}
