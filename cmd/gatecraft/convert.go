package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/logic/verilog"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

type convertCommand struct {
	circuitFlags
	Out   string `arg:"" name:"out" help:"The file to write: Verilog (.v), or a .blueprint with the blocks that paste would place."`
	Ticks bool   `help:"Add a last input, tick, whose rising edge runs one logic tick, clocks included."`
}

func (*convertCommand) Help() string {
	return `Examples:
  gatecraft convert adder.blueprint adder.v
  gatecraft convert counter.v counter.blueprint`
}

func (c *convertCommand) Run(ctx context.Context) error {
	var write func(context.Context, io.Writer) error
	switch strings.ToLower(filepath.Ext(c.Out)) {
	case ".v":
		write = c.writeVerilog
	case ".blueprint":
		write = c.writeBlueprint
	default:
		return fmt.Errorf("%s does not end in .v or .blueprint, which are the formats that can be written", c.Out)
	}
	if isSameFile(c.Circuit, c.Out) {
		return fmt.Errorf("%s is the circuit itself: give the output another name", c.Out)
	}
	var text bytes.Buffer
	if err := write(ctx, &text); err != nil {
		return err
	}
	return os.WriteFile(c.Out, text.Bytes(), 0o666)
}

func isSameFile(path, otherPath string) bool {
	info, err := os.Stat(path)
	otherInfo, otherErr := os.Stat(otherPath)
	return err == nil && otherErr == nil && os.SameFile(info, otherInfo)
}

func (c *convertCommand) writeVerilog(ctx context.Context, out io.Writer) error {
	opened, err := c.openCircuit(ctx)
	if err != nil {
		return err
	}
	def, err := opened.Def()
	if err != nil {
		return err
	}
	return verilog.Write(out, def, c.Ticks)
}

func (c *convertCommand) writeBlueprint(ctx context.Context, out io.Writer) error {
	if c.Ticks {
		return errors.New("--ticks applies only to Verilog: leave it out, or write a .v file")
	}
	if !circuit.IsChipFile(c.Circuit) {
		return fmt.Errorf("%s is a blueprint already: write it as a .v file", c.Circuit)
	}
	plan, err := c.loadPlan(ctx, world.Pos{})
	if err != nil {
		return err
	}
	return blueprint.Write(out, plan.Blocks, plan.Blocks.Bounds())
}

type tableCommand struct {
	circuitFlags
}

func (*tableCommand) Help() string {
	return `What it prints is a test table, so one circuit can be checked against another.

Example:
  gatecraft table adder.blueprint > adder.csv`
}

func (c *tableCommand) Run(ctx context.Context) error {
	loaded, err := c.openCircuit(ctx)
	if err != nil {
		return err
	}
	err = loaded.WriteTruthTable(ctx, os.Stdout)
	if errors.Is(err, table.ErrUnsettled) {
		return checkFailure(err.Error())
	}
	return err
}
