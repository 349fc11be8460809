// Package demo shows Gatecraft's main job without a display: on a private server, one
// player builds a full adder and flips its switches, and another reads its lamps.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"gatecraft/assets"
	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const (
	// timeout ends a demo that has gone wrong.
	timeout = time.Minute
	// placeDelay is the time between two blocks, so that each is an edit of its own in the builder's turn.
	placeDelay = 10 * time.Millisecond
	// logicInterval lets a signal cross the whole adder within one server tick.
	logicInterval = time.Millisecond
)

// Run runs the demo and prints each step to out.
func Run(ctx context.Context, out io.Writer) (err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	dir, err := os.MkdirTemp("", "gatecraft-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	s, err := server.Start(
		ctx,
		server.Config{World: dir, Listen: "127.0.0.1:0", Terrain: "flat", LogicInterval: logicInterval},
	)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	d := demo{out: out}
	for _, p := range []struct {
		client **client.Client
		name   string
	}{{&d.builder, "builder"}, {&d.watcher, "watcher"}} {
		if *p.client, err = client.Join(ctx, client.Options{Link: s.Invite(), Name: p.name, Radius: 2}); err != nil {
			return err
		}
		defer (*p.client).Close()
	}
	d.printLine(
		"A private server is running on %s. Two players, builder and watcher, have joined it over QUIC.\n",
		s.Invite().Address,
	)
	if err := d.build(ctx); err != nil {
		return err
	}
	return errors.Join(d.printTruthTable(ctx), d.outErr)
}

type demo struct {
	out              io.Writer
	outErr           error
	builder, watcher *client.Client
	inputs, outputs  []blueprint.Pin
	corner           world.Pos
}

func (d *demo) printLine(format string, args ...any) {
	if _, err := fmt.Fprintf(d.out, format+"\n", args...); err != nil {
		d.outErr = err
	}
}

func (d *demo) build(ctx context.Context) error {
	text, err := assets.Example("full-adder")
	if err != nil {
		return err
	}
	adder, err := blueprint.Parse("full-adder", text)
	if err != nil {
		return err
	}
	if d.inputs, d.outputs, err = adder.Pins(); err != nil {
		return err
	}
	size := adder.Bounds().Max
	d.corner = d.builder.Body().Feet.Block().Add(world.Pos{X: 1, Z: -size.Z / 2})

	var receipts []*client.Receipt
	for pos, block := range adder.Blocks {
		receipts = append(receipts, d.builder.Place(pos.Add(d.corner), block))
		time.Sleep(placeDelay)
	}
	for _, receipt := range receipts {
		if err := receipt.Wait(ctx); err != nil {
			return err
		}
	}
	for pos, block := range adder.Blocks {
		err := d.watcher.Await(
			ctx,
			func() bool { return d.watcher.Block(pos.Add(d.corner)).Kind == block.Kind },
		)
		if err != nil {
			return err
		}
	}
	d.printLine(
		"The builder has placed a full adder, one block at a time: %d blocks. The watcher sees this from above:\n",
		len(receipts),
	)
	d.draw(size)
	return nil
}

func (d *demo) draw(size world.Pos) {
	for z := range size.Z + 1 {
		var row strings.Builder
		for x := range size.X + 1 {
			b := d.watcher.Block(d.corner.Add(world.Pos{X: x, Z: z}))
			word := strings.ToUpper(b.Kind.String())
			switch {
			case b.Label != "":
				word = b.Label
			case b.Kind == world.Air:
				word = "."
			case b.Kind == world.Wire:
				word = "+"
			}
			fmt.Fprintf(&row, "%-5s", word)
		}
		d.printLine("    %s", strings.TrimRight(row.String(), " "))
	}
}
