package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"gatecraft/client"
	"gatecraft/logic/circuit"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

type pasteCommand struct {
	circuitFlags
	Server linkFlag     `required:"" placeholder:"LINK" help:"The teacher's link of a live world."`
	At     positionFlag `required:"" placeholder:"X,Y,Z" help:"Where the blueprint's 0,0,0 goes."`
	Chip   bool         `help:"Pack the circuit, and place only its chip."`
}

func (*pasteCommand) Help() string {
	return `It exits once the server has the blocks on disk. Wherever the blueprint has air, the world stays as it is.
A netlist or Verilog lands as a chip, with a labelled switch or lamp on each pin.

Example:
  gatecraft paste adder.blueprint --server "$(cat class-a/teacher.link)" --at=-20,100,-20`
}

func (c *pasteCommand) Run(ctx context.Context) error {
	batch, err := c.loadBatch(ctx)
	if err != nil {
		return err
	}
	toolClient, err := joinAsTool(ctx, c.Server.Link)
	if err != nil {
		return err
	}
	defer toolClient.Close()
	if err := toolClient.Apply(batch).Wait(ctx); err != nil {
		return err
	}
	_, err = fmt.Printf("pasted %d blocks at %v\n", batch.Size(), c.At)
	return err
}

func (c *pasteCommand) loadBatch(ctx context.Context) (*world.Batch, error) {
	switch {
	case c.Chip:
		design, err := c.loadChip(ctx)
		if err != nil {
			return nil, err
		}
		return world.Place(c.At.Pos, design.Block(world.East)), nil
	case circuit.IsChipFile(c.Circuit):
		plan, err := c.loadPlan(ctx, c.At.Pos)
		return plan.Blocks, err
	}
	if err := circuit.CheckTop(c.Circuit, c.Top); err != nil {
		return nil, err
	}
	// Unlike a plan, a blueprint that is only pasted may have two pins of one name.
	parsed, err := circuit.LoadBlueprint(ctx, c.Circuit)
	if err != nil {
		return nil, err
	}
	return parsed.Batch(c.At.Pos)
}

type exportCommand struct {
	From   positionFlag `required:"" placeholder:"X,Y,Z" help:"One corner of the box."`
	To     positionFlag `required:"" placeholder:"X,Y,Z" help:"The opposite corner. Both are included."`
	Server *linkFlag    `xor:"source" placeholder:"LINK" help:"The teacher's link of a live world."`
	World  string       `xor:"source" placeholder:"DIR" help:"A world's folder, whether or not a server has it open."`
}

func (*exportCommand) Help() string {
	return `It takes either --server or --world. The box's lowest north-west corner becomes the blueprint's 0,0,0.

Example:
  gatecraft export --world class-a --from=-20,100,-20 --to=-10,101,-10 > adder.blueprint`
}

// Validate asks for one source. As required flags, the usage line would ask for both.
func (c *exportCommand) Validate() error {
	if c.Server == nil && c.World == "" {
		return errors.New("say where the blocks are, with --server LINK or --world DIR")
	}
	return nil
}

func (c *exportCommand) Run(ctx context.Context) error {
	box := world.BoxOf(c.From.Pos, c.To.Pos)
	blocks, err := c.readBlocks(ctx, box)
	if err != nil {
		return err
	}
	return blueprint.Write(os.Stdout, blocks, box)
}

func (c *exportCommand) readBlocks(ctx context.Context, box world.Box) (blocks *world.Batch, err error) {
	var toolClient *client.Client
	if c.Server != nil {
		toolClient, err = joinAsTool(ctx, c.Server.Link)
	} else if blocks, err = worlddir.ExportOffline(ctx, c.World, box); errors.Is(err, store.ErrInUse) {
		toolClient, err = joinLocalServer(ctx, c.World)
	}
	if toolClient == nil {
		return blocks, err
	}
	defer toolClient.Close()
	return toolClient.Export(ctx, box)
}
