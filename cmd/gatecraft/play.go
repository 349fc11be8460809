package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"

	"gatecraft/client/desktop"
	"gatecraft/client/desktop/settings"
	"gatecraft/client/desktop/start"
	"gatecraft/client/userdir"
	"gatecraft/cmd/gatecraft/terminal"
	"gatecraft/experiments/demo"
	"gatecraft/net/transport"
	"gatecraft/server"
)

type playCommand struct {
	Link        *linkFlag  `arg:"" optional:"" help:"A server's invite, or its address if you give --code."`
	Code        string     `placeholder:"CODE" help:"The join code, for an address without one."`
	Name        string     `placeholder:"NAME" help:"Your name in the world (default: the last one, or your login)."`
	World       string     `placeholder:"DIR" help:"The folder of the world to play alone in."`
	Size        windowSize `placeholder:"WxH" help:"The window's size, such as 1280x720."`
	Radius      *int       `group:"In place of your settings, for one run" placeholder:"N" help:"How far you see, in chunks, up to ${maxRadius} (at first ${radius})."`
	FieldOfView *int       `group:"In place of your settings, for one run" placeholder:"DEGREES" help:"From the top of the window to its bottom."`
	RenderScale *int       `group:"In place of your settings, for one run" placeholder:"PERCENT" help:"The resolution of the 3D picture."`
	TextSize    *int       `group:"In place of your settings, for one run" placeholder:"PERCENT" help:"The size of text and panels."`
	MouseSpeed  *int       `group:"In place of your settings, for one run" placeholder:"PERCENT" help:"How fast the mouse turns the view."`
	worldFlags
}

type windowSize struct{ width, height int }

func (s *windowSize) UnmarshalText(text []byte) error {
	if _, err := fmt.Sscanf(string(text)+"\n", "%dx%d\n", &s.width, &s.height); err != nil {
		return fmt.Errorf("%q is not a size: write WIDTHxHEIGHT, such as 1280x720", text)
	}
	return errors.Join(checkRange("the width", s.width, 320, 8192), checkRange("the height", s.height, 200, 8192))
}

func (*playCommand) Help() string {
	return `Examples:
  gatecraft
  gatecraft play INVITE --name NAME
  gatecraft play 192.168.1.20 --code 4G3ZZ-JM4ZA`
}

func (c *playCommand) Validate() error {
	switch {
	case c.Link == nil && c.Code != "":
		return errors.New("--code goes with a server's address")
	case c.Link != nil && c.Link.Code == "" && c.Code == "":
		return errors.New("the link has no join code: copy the whole link or, to join by address, add --code")
	case c.Link != nil && (c.World != "" || c.worldFlags != worldFlags{}):
		return errors.New("--world and the flags that shape a world are for playing alone, so they cannot go with a link")
	}
	return c.getSettingFlags().Check()
}

func (c *playCommand) getSettingFlags() settings.Flags {
	return settings.Flags{
		Radius:      c.Radius,
		FieldOfView: c.FieldOfView,
		RenderScale: c.RenderScale,
		TextSize:    c.TextSize,
		MouseSpeed:  c.MouseSpeed,
	}
}

// getDestination returns nil unless the command line says where to go.
func (c *playCommand) getDestination(home string) *start.Destination {
	switch {
	case c.Link != nil:
		to := c.Link.Link
		to.Code = cmp.Or(c.Code, to.Code)
		return &start.Destination{Link: to}
	case c.World != "" || c.worldFlags != worldFlags{}:
		return &start.Destination{World: start.World{Dir: cmp.Or(c.World, start.FirstWorld(home))}}
	}
	return nil
}

func startPrivateServer(ctx context.Context, directory string, flags worldFlags) (transport.Link, func() error, error) {
	config, err := flags.buildConfig(directory)
	if err != nil {
		return transport.Link{}, nil, err
	}
	config.Listen = "127.0.0.1:0"
	config.Private = true
	running, err := server.Start(ctx, config)
	if err != nil {
		return transport.Link{}, nil, err
	}
	// Whoever plays alone owns the world, and so can paste at any size.
	return running.TeacherLink(), running.Close, nil
}

func (c *playCommand) Run(ctx context.Context) error {
	home, err := userdir.DefaultPath()
	if err != nil {
		return err
	}
	terminal.CloseOwnConsole()
	to := c.getDestination(home)
	err = desktop.Run(ctx, desktop.Options{
		Width:       c.Size.width,
		Height:      c.Size.height,
		Home:        home,
		Name:        c.Name,
		Login:       getLoginName(),
		Flags:       c.getSettingFlags(),
		Destination: to,
		Host: func(ctx context.Context, world start.World) (transport.Link, func() error, error) {
			if to != nil && world == to.World {
				return startPrivateServer(ctx, world.Dir, c.worldFlags)
			}
			return startPrivateServer(ctx, world.Dir, worldFlags{Terrain: world.Preset, Seed: world.Seed})
		},
	})
	if errors.Is(err, desktop.ErrNoWindow) {
		return fmt.Errorf("%w\nTo see Gatecraft at work without a display, run \"gatecraft demo\"", err)
	}
	return err
}

func getLoginName() string {
	if user, err := user.Current(); err == nil && user.Username != "" {
		return filepath.Base(user.Username) // Windows puts the domain first.
	}
	return "player"
}

type demoCommand struct{}

func (*demoCommand) Help() string {
	return `Example:
  gatecraft demo`
}

func (*demoCommand) Run(ctx context.Context) error { return demo.Run(ctx, os.Stdout) }
