// Package remotecheck checks a circuit in a running world: it pastes the blueprint, then flips its
// switches and reads its lamps through a client that has the teacher's link.
package remotecheck

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gatecraft/client"
	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// maxStepsInFlight is the number of steps that are sent before the first has its result.
const maxStepsInFlight = 128

var (
	// ErrTicks means that a table asks for single ticks, which a shared world does not stop for.
	ErrTicks = errors.New(
		"--ticks cannot be used with --server, since a live world does not run tick by tick: check it without --server",
	)
	errClock = errors.New(
		"a circuit with a clock part or a button cannot be checked in a live world, where time never stands still: " +
			"use a switch in its place, labelled clock for a clock, or check it without --server",
	)
)

// Circuit is a plan at a position in a world.
type Circuit struct {
	pins            table.Pins
	inputs, outputs []world.Pos
	plan            circuit.Plan
	// unstableChips is the result of [circuit.Plan.ListUnstableChips].
	unstableChips []world.Pos
	blocks        *world.Batch
	// surroundings is the circuit's bounding box, extended by one block.
	surroundings world.Box
}

// New prepares plan to be checked at its own coordinates. It sends nothing.
func New(plan circuit.Plan) (*Circuit, error) {
	if slices.ContainsFunc(plan.Blocks.Palette, func(b world.Block) bool { return b.Kind.Role().IsTimed() }) {
		return nil, errClock
	}
	low := plan.Blocks.Bounds().Min
	high := plan.Blocks.Bounds().Max
	return &Circuit{plan.Pins(), plan.Inputs, plan.Outputs, plan, plan.ListUnstableChips(), plan.Blocks, world.Box{
		Min: world.Pos{X: max(low.X-1, -world.Extent), Y: max(low.Y-1, 0), Z: max(low.Z-1, -world.Extent)},
		Max: world.Pos{X: min(high.X+1, world.Extent), Y: min(high.Y+1, world.Height-1), Z: min(high.Z+1, world.Extent)},
	}}, nil
}

// Pins returns the names of the circuit's pins.
func (c *Circuit) Pins() table.Pins { return c.pins }

// Check pastes the circuit through session and runs rows on it.
func (c *Circuit) Check(ctx context.Context, session *client.Client, rows *table.Table) (*table.Result, error) {
	if session.LogicInterval() == 0 {
		return nil, errors.New("the server runs with --no-logic, so no circuit can be checked on it")
	}
	result, err := rows.Check(ctx, newRemoteDevice(c, session))
	if err != nil || result.Passed {
		return result, err
	}
	if pos, found := c.findForeignPart(ctx, session); found {
		return nil, fmt.Errorf(
			"the circuit fails there, but it touches a part at %v that is not in the blueprint: check it in a clear "+
				"place",
			pos,
		)
	}
	return result, nil
}

// findForeignPart returns a part of the world that touches the circuit but is not in it. It finds none if the region is
// too large to export.
func (c *Circuit) findForeignPart(ctx context.Context, session *client.Client) (world.Pos, bool) {
	exported, err := session.Export(ctx, c.surroundings)
	if err != nil {
		return world.Pos{}, false
	}
	for pos, b := range exported.Blocks {
		if b.Kind.Role() == world.RoleNone || c.blocks.At(pos).Kind != world.Air {
			continue
		}
		for _, d := range world.Dirs {
			if c.blocks.At(pos.Step(d)).Kind.Role() != world.RoleNone {
				return pos, true
			}
		}
	}
	return world.Pos{}, false
}
