package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
)

// lightLamp joins a world, builds a switch next to a lamp, and turns the switch on.
func lightLamp(ctx context.Context, link transport.Link) error {
	c, err := client.Join(ctx, client.Options{Link: link, Name: "Ada", Radius: 2})
	if err != nil {
		return err
	}
	defer c.Close()

	switchPos := c.Body().Feet.Block().Add(world.Pos{X: 3})
	lampPos := switchPos.Step(world.East)
	if err := c.Await(ctx, func() bool { return c.Loaded(lampPos) }); err != nil {
		return err
	}
	// The server executes requests in order, so all three can be sent before the first result.
	placedSwitch := c.Place(switchPos, world.Block{Kind: world.Switch})
	placedLamp := c.Place(lampPos, world.Block{Kind: world.Lamp})
	flipped := c.Set(switchPos, true)
	if err := errors.Join(placedSwitch.Wait(ctx), placedLamp.Wait(ctx), flipped.Wait(ctx)); err != nil {
		return err
	}
	if err := c.Await(ctx, func() bool { return c.Lit(lampPos) }); err != nil {
		return err
	}
	fmt.Println(c.Name(), "lit a", c.Block(lampPos).Kind)
	return nil
}

// This example runs a client against a private server.
func Example() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	directory, err := os.MkdirTemp("", "world")
	exitOnError(err)
	s, err := server.Start(ctx, server.Config{World: directory, Listen: "127.0.0.1:0", Terrain: "flat"})
	exitOnError(err)
	exitOnError(errors.Join(lightLamp(ctx, s.Invite()), s.Close(), os.RemoveAll(directory)))
	// Output: Ada lit a lamp
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
