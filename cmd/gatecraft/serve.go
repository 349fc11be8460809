package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	"gatecraft/client/userdir"
	"gatecraft/net/conit"
	"gatecraft/server"
	"gatecraft/server/replication"
	"gatecraft/terrain"
)

// worldFlags are those that play and serve share.
type worldFlags struct {
	Terrain       string        `placeholder:"PRESET|FILE" help:"A new world's terrain: hills (the default), flat, classroom, reference-circuits, busy-circuits, or a TOML file."`
	Seed          *int64        `placeholder:"N" help:"A new world's seed (default 1)."`
	CircuitArea   terrain.Area  `placeholder:"XxZ" help:"The chunks that a circuit preset fills (default 6x6)."`
	CircuitLayers *int          `placeholder:"N" help:"Circuits in each of those chunks, from 1 to 8 (default 2)."`
	LogicInterval logicInterval `placeholder:"DURATION" help:"The time between logic ticks, from 1us to 1h (default 50ms)."`
	NoLogic       bool          `help:"Run no circuits."`
	NoCache       bool          `help:"Simulate every circuit in full, even those that repeat or are alike."`
}

func (f worldFlags) buildConfig(directory string) (server.Config, error) {
	config := server.Config{
		World: directory, Terrain: f.Terrain, Seed: f.Seed, CircuitArea: f.CircuitArea,
		LogicInterval: time.Duration(f.LogicInterval), NoLogic: f.NoLogic, NoCache: f.NoCache,
	}
	config.UserDirectory, _ = userdir.DefaultPath() // A service may have no home directory, and needs none.
	if f.CircuitLayers == nil {
		return config, nil
	}
	config.CircuitLayers = *f.CircuitLayers
	return config, checkRange("--circuit-layers", config.CircuitLayers, 1, terrain.MaxCircuitLayers)
}

type serveCommand struct {
	World       string       `required:"" placeholder:"DIR" help:"The world's folder."`
	Listen      string       `default:":${port}" placeholder:"HOST:PORT" help:"Where players connect, over UDP or else TCP (default ${default}). Port 0 picks a free port."`
	HTTP        string       `name:"http" placeholder:"HOST:PORT" help:"Where the console and the metrics are served (default: loopback, on the port after the game's)."`
	MaxPlayers  int          `default:"${maxPlayers}" placeholder:"N" help:"The most players at once (default ${default})."`
	ConitPolicy conit.Policy `default:"${policy}" placeholder:"NAME" help:"How the bounds on what players are sent are chosen: ${policies} (default ${default})."`
	ConitBudget int          `default:"${budget}" placeholder:"KB_PER_S" help:"The traffic to all players together that the last three steer toward (default ${default})."`

	BackupEvery backupInterval `default:"${backup}" placeholder:"DURATION" help:"The time between backups to DIR/backups, or 0 for none (default ${default})."`
	worldFlags
	offloadFlags
	clusterFlags
	Config configFile `placeholder:"FILE" help:"A TOML file of these flags, such as max-players = 60. The command line wins."`
}

func (*serveCommand) Help() string {
	return `When it is ready it prints the invite for players and the address of its metrics. The link in
DIR/teacher.link may do everything. Ctrl-C saves and stops.

Examples:
  gatecraft serve --world class-a --terrain classroom
  gatecraft serve --world class-a --cluster broker/broker.link`
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := c.buildConfig(c.World)
	err = errors.Join(err, checkRange("--max-players", c.MaxPlayers, 1, 1_000_000),
		checkRange("--conit-budget", c.ConitBudget, 1, 100_000_000))
	if err != nil {
		return err
	}
	config.Listen = c.Listen
	config.HTTP = c.getHTTPAddress()
	config.MaxPlayers = c.MaxPlayers
	config.Conits = replication.Config{Policy: c.ConitPolicy, Budget: 1000 * float64(c.ConitBudget)}
	config.BackupEvery = time.Duration(c.BackupEvery)
	config.Log = slog.New(slog.NewTextHandler(os.Stderr, nil))
	disconnect, err := c.dialWorkers(&config)
	if err != nil {
		return err
	}
	defer disconnect()
	running, err := c.startServer(ctx, config)
	if err != nil {
		return err
	}
	if _, err := fmt.Printf("invite: %v\nmetrics: %s\n", running.Invite(), running.MetricsURL()); err != nil {
		return errors.Join(err, running.stop())
	}
	printConsoleAddress(running.Server, c.World)
	select {
	case <-ctx.Done():
		config.Log.Info("saving and stopping")
	case <-running.done:
	}
	return running.stop()
}

// getHTTPAddress follows the game's port, so that servers on different ports do not collide.
func (c *serveCommand) getHTTPAddress() string {
	if c.HTTP != "" {
		return c.HTTP
	}
	_, text, _ := net.SplitHostPort(c.Listen)
	port, _ := strconv.ParseUint(text, 10, 16)
	if port != 0 {
		port = (port + 1) % (1 << 16)
	}
	return fmt.Sprint("127.0.0.1:", port)
}
