package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gatecraft/client/remotecheck"
	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
)

type paceFlags struct {
	Ticks bool `help:"Run exactly one tick a row, clocks included, instead of letting the circuit settle."`
}

func (p paceFlags) getPace() table.Pace {
	if p.Ticks {
		return table.Tick
	}
	return table.Settle
}

type checkCommand struct {
	circuitFlags
	Table  string        `arg:"" help:"A CSV file whose columns are the circuit's labelled switches and lamps."`
	Server *linkFlag     `and:"live" xor:"vcd" placeholder:"LINK" help:"Check in this live world. It takes the teacher's link, and the circuit stays."`
	At     *positionFlag `and:"live" placeholder:"X,Y,Z" help:"Where the blueprint's 0,0,0 goes in that world."`
	VCD    string        `name:"vcd" xor:"vcd" placeholder:"FILE" help:"Write every pin's level after each step as a waveform."`
	paceFlags
	outputFlags
}

func (*checkCommand) Help() string {
	return `It exits with 0 if every row passes, 1 if any fails or the circuit does not settle, and 2 if it cannot run.

Examples:
  gatecraft check adder.blueprint adder.csv
  gatecraft check adder.blueprint adder.csv --server "$(cat class-a/teacher.link)" --at=-20,100,-20`
}

func (c *checkCommand) Validate() error {
	if c.VCD != "" && !strings.EqualFold(filepath.Ext(c.VCD), ".vcd") {
		// Left without its value, the flag would take the circuit or the table and write over it.
		return fmt.Errorf("--vcd needs the name of a file that ends in .vcd, not %s", c.VCD)
	}
	return nil
}

func (c *checkCommand) Run(ctx context.Context) error {
	check := c.checkOffline
	if c.Server != nil {
		check = c.checkLive
	}
	outcome, err := check(ctx)
	if err != nil {
		return err
	}
	if err := c.printResult(outcome); err != nil || outcome.Passed {
		return err
	}
	return checkFailure("")
}

func (c *checkCommand) checkOffline(ctx context.Context) (*table.Result, error) {
	device, err := c.openCircuit(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := table.Load(c.Table, device.Pins(), c.getPace())
	if err != nil {
		return nil, err
	}
	if c.VCD == "" {
		return rows.Check(ctx, device)
	}
	file, err := os.Create(c.VCD)
	if err != nil {
		return nil, err
	}
	waveform := circuit.NewWaveform(file, device, device.Pins())
	result, err := rows.Check(ctx, waveform)
	return result, errors.Join(err, waveform.Finish(), file.Close())
}

func (c *checkCommand) checkLive(ctx context.Context) (*table.Result, error) {
	if c.Ticks {
		return nil, remotecheck.ErrTicks
	}
	plan, err := c.loadPlan(ctx, c.At.Pos)
	if err != nil {
		return nil, err
	}
	checker, err := remotecheck.New(plan)
	if err != nil {
		return nil, err
	}
	rows, err := table.Load(c.Table, checker.Pins(), table.Settle)
	if err != nil {
		return nil, err
	}
	toolClient, err := joinAsTool(ctx, c.Server.Link)
	if err != nil {
		return nil, err
	}
	defer toolClient.Close()
	return checker.Check(ctx, toolClient, rows)
}

type benchCommand struct {
	circuitFlags
	Cycles int64  `required:"" placeholder:"N" help:"How many rows of random inputs to run."`
	Seed   uint64 `default:"1" placeholder:"S" help:"The seed of those inputs (default ${default})."`
	Copies *int   `placeholder:"N" help:"Pack the circuit, and time so many placed chips, each with inputs of its own and all on one clock."`
	paceFlags
	outputFlags
}

func (*benchCommand) Help() string {
	return `Example:
  gatecraft bench adder.blueprint --cycles 1000000 --json`
}

func (c *benchCommand) Run(ctx context.Context) error {
	if err := checkRange("--cycles", c.Cycles, 1, math.MaxInt64); err != nil {
		return err
	}
	options := circuit.BenchOptions{Top: c.Top, Cycles: c.Cycles, Seed: c.Seed, Pace: c.getPace()}
	if c.Copies != nil {
		if err := checkRange("--copies", *c.Copies, 1, circuit.MaxCopies); err != nil {
			return err
		}
		options.Copies = *c.Copies
	}
	measured, err := circuit.Bench(ctx, c.Circuit, options)
	if errors.Is(err, table.ErrUnsettled) {
		return checkFailure(err.Error())
	} else if err != nil {
		return err
	}
	reportModule(measured.Module)
	return c.printResult(measured)
}
