package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"gatecraft/client/bot"
	"gatecraft/client/bot/trace"
	"gatecraft/world"
)

type botsCommand struct {
	Link       linkFlag       `arg:"" help:"A server's invite, or the teacher's link."`
	Count      *int           `placeholder:"N" help:"How many bots. Required, but for a replay."`
	Duration   *time.Duration `placeholder:"D" help:"How long they play once all have joined, such as 30s. Required, but for a replay."`
	Model      string         `xor:"model" placeholder:"NAME" help:"How they behave: walk (the default), yardstick, explorer, builder, waypoint, gather, hotspots or idle."`
	Area       int            `default:"64" placeholder:"BLOCKS" help:"The side of the square around the spawn point that they keep to (default ${default})."`
	Radius     int            `default:"${botRadius}" placeholder:"CHUNKS" help:"How far they see (default ${default})."`
	Seed       uint64         `default:"1" placeholder:"S" help:"The seed of their choices (default ${default})."`
	Batch      int            `and:"batch" placeholder:"N" help:"Join this many at a time, rather than all at once."`
	BatchEvery time.Duration  `and:"batch" placeholder:"D" help:"The time between batches."`
	Scatter    bool           `xor:"scatter" help:"Start all over the area, not at the spawn point. Takes the teacher's link."`
	Probe      bool           `help:"Place, flip and remove a few switches a second, to measure delays under any model."`
	Record     string         `placeholder:"FILE" help:"Write what the bots do to this trace."`
	Replay     string         `xor:"model,scatter" placeholder:"FILE" help:"Do what this trace says, in place of a model."`
	outputFlags
}

func (*botsCommand) Help() string {
	return `Example:
  gatecraft bots INVITE --count 100 --duration 30s --model builder --json`
}

func (c *botsCommand) Run(ctx context.Context) error {
	options, err := c.buildOptions()
	if err != nil {
		return err
	}
	if c.Record == "" {
		return c.runSwarm(ctx, options)
	}
	if info, err := os.Stat(c.Record); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot record to %s, which is not a plain file: name one, such as run.trace", c.Record)
	}
	// An earlier trace is replaced only by a run that took place.
	file, err := os.Create(c.Record + ".part")
	if err != nil {
		return fmt.Errorf("cannot record: %w", err)
	}
	options.Record = trace.NewWriter(file)
	if err := errors.Join(c.runSwarm(ctx, options), options.Record.Flush(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), c.Record)
}

func (c *botsCommand) buildOptions() (options bot.Options, err error) {
	options = bot.Options{
		Link: c.Link.Link, Model: c.Model, Area: c.Area, Radius: c.Radius, Seed: c.Seed,
		Batch: c.Batch, BatchEvery: c.BatchEvery, Scatter: c.Scatter, Probe: c.Probe,
	}
	switch {
	case c.Replay == "" && (c.Count == nil || c.Duration == nil):
		return options, errors.New("give --count and --duration, as in --count 100 --duration 30s")
	case c.Duration != nil && *c.Duration <= 0:
		return options, errors.New("--duration must be more than 0, such as 30s")
	case c.Count != nil:
		options.Count, err = *c.Count, checkRange("--count", *c.Count, 1, bot.MaxCount)
	}
	err = errors.Join(err, checkRange("--area", c.Area, 1, 2*world.Extent),
		checkRange("--radius", c.Radius, 1, world.MaxViewRadius))
	if err == nil && c.Replay != "" {
		options.Replay, err = trace.Load(c.Replay)
	}
	return options, err
}

// runSwarm prints the report at the end, or as it stands when the command is interrupted.
func (c *botsCommand) runSwarm(ctx context.Context, options bot.Options) error {
	swarm, err := bot.Start(ctx, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%d bots are playing; Ctrl-C stops them and prints the report\n", swarm.Report().Joined)
	var timeout <-chan time.Time
	if c.Duration != nil {
		timeout = time.After(*c.Duration)
	}
	select {
	case <-timeout:
	case <-swarm.Finished():
	case <-ctx.Done():
	}
	swarm.Stop()
	return c.printResult(swarm.Report())
}
