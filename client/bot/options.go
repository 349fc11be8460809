package bot

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"gatecraft/client/bot/trace"
	"gatecraft/net/transport"
	"gatecraft/world"
)

const (
	// DefaultRadius is a bot's view radius, in columns.
	DefaultRadius = 4
	// DefaultArea is the side of the square that bots stay in, in blocks.
	DefaultArea = 64
	// DefaultModel is the model of bots that are given none.
	DefaultModel = "walk"
	// MaxCount is the maximum number of bots in one swarm.
	MaxCount = trace.MaxBots
)

// Options configures a swarm. Except for Link and Count, the zero values select the defaults.
type Options struct {
	Link transport.Link
	// Count may be left out with Replay, for all the bots in the trace.
	Count int

	// Model is one of [Models]. Custom or Replay, if set, overrides it.
	Model  string
	Custom Model
	Replay *trace.Trace
	// Record, if set, receives every action of the bots except the probe's edits. The caller flushes it after
	// [Swarm.Stop].
	Record *trace.Writer

	// Area is the side of the square around the spawn point that the bots stay in, in blocks.
	Area int
	// Radius is the view radius, in columns.
	Radius int
	Seed   uint64

	// Batch bots join every BatchEvery. If either is 0, all join at once.
	Batch      int
	BatchEvery time.Duration
	// Scatter starts each bot at a seeded position in the area. It requires the teacher's link.
	Scatter bool
	// Probe places, flips and removes a few switches a second, so that delays are measured under any model. It also
	// enables [Report].MoveDelayMS.
	Probe bool
	// Across measures delays and errors only between bots that are on different nodes of a cluster.
	Across bool
	// Dialer, if set, replaces the swarm's own sockets. The caller closes it.
	Dialer transport.Dialer
}

// withDefaults validates options and returns it with the defaults filled in and the model to run in Custom.
func (options Options) withDefaults() (Options, error) {
	options.Area, options.Radius = cmp.Or(options.Area, DefaultArea), cmp.Or(options.Radius, DefaultRadius)
	switch {
	case options.Replay != nil:
		options.Count = cmp.Or(options.Count, options.Replay.Bots())
		if options.Count > options.Replay.Bots() {
			return options, fmt.Errorf(
				"the trace has only %d bots, not %d: leave the count out to replay them all",
				options.Replay.Bots(),
				options.Count,
			)
		}
		// The trace has the teleports that scattered its bots.
		options.Custom = newReplayModel(options.Replay)
		options.Scatter = false
	case options.Custom == nil:
		options.Custom = findModel(cmp.Or(options.Model, DefaultModel))
		if options.Custom == nil {
			return options, fmt.Errorf("there is no model %q: choose from %s", options.Model, strings.Join(Models(), ", "))
		}
	}
	switch {
	case options.Count < 1 || options.Count > MaxCount:
		return options, fmt.Errorf("the number of bots must be from 1 to %d, not %d", MaxCount, options.Count)
	case options.Area < 1 || options.Area > 2*world.Extent:
		return options, fmt.Errorf("the area must be from 1 to %d blocks, not %d", 2*world.Extent, options.Area)
	case options.Radius < 1 || options.Radius > world.MaxViewRadius:
		return options, fmt.Errorf("the view radius must be from 1 to %d chunks, not %d", world.MaxViewRadius, options.Radius)
	case options.Batch < 0 || options.BatchEvery < 0:
		return options, errors.New("neither the size of a batch nor the time between batches can be negative")
	case options.Batch == 0 || options.BatchEvery == 0:
		options.Batch = options.Count
	}
	return options, nil
}
