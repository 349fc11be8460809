package measure

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/replication"
	"gatecraft/server/worlddir"
)

// anyLoopbackPort keeps a server that is started here off the network, and out of the way of any other.
const anyLoopbackPort = "127.0.0.1:0"

// Server says how to reach a server that is being measured.
type Server struct {
	Link    transport.Link
	Metrics string
	// invite is known for a server that was started here, whose Link is the teacher's.
	invite transport.Link
	// dialer is nil but for the in-process transport.
	dialer transport.Dialer
	// broker and workers are empty unless they were started here.
	broker, workers []process
	// followers are the other nodes of a cluster that this server owns. Only their metrics are known.
	followers []Server
}

// runServer starts a server on a new world, calls use, and then removes the server and its directory.
func runServer(ctx context.Context, l Load, seed int64, use func(context.Context, Server) error) (err error) {
	dir, err := os.MkdirTemp("", "gatecraft-experiment-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	config := server.Config{
		World: filepath.Join(dir, "world"), Listen: anyLoopbackPort, HTTP: anyLoopbackPort,
		Terrain: l.Terrain, Seed: &seed, LogicInterval: l.LogicInterval, NoLogic: l.NoLogic, NoCache: !l.Cache,
		MaxPlayers: l.Players, Conits: replication.Config{Policy: l.Policy, Budget: float64(l.Budget) * kilo},
	}
	config.CircuitArea, config.CircuitLayers = l.layOutCircuits()
	if !l.InProcess {
		return runServerProcess(ctx, config, l.World, dir, use)
	}
	s, err := server.Start(ctx, config)
	if err != nil {
		return err
	}
	err = use(ctx, Server{Link: s.TeacherLink(), Metrics: s.MetricsURL(), invite: s.Invite(), dialer: s.Dialer()})
	return errors.Join(err, s.Close())
}

// buildServeArguments returns only the flags that differ from the defaults.
func buildServeArguments(c server.Config) []string {
	args := []string{
		"serve", "--world", c.World, "--listen", c.Listen, "--http", c.HTTP, "--terrain", c.Terrain,
		"--seed", strconv.FormatInt(*c.Seed, 10), "--max-players", strconv.Itoa(c.MaxPlayers),
	}
	when := func(set bool, flags ...string) {
		if set {
			args = append(args, flags...)
		}
	}
	when(c.CircuitLayers != 0, "--circuit-area", c.CircuitArea.String(), "--circuit-layers", strconv.Itoa(c.CircuitLayers))
	when(c.LogicInterval != 0, "--logic-interval", c.LogicInterval.String())
	when(c.NoLogic, "--no-logic")
	when(c.NoCache, "--no-cache")
	when(c.Conits.Policy != "", "--conit-policy", string(c.Conits.Policy))
	when(c.Conits.Budget != 0, "--conit-budget", strconv.Itoa(int(c.Conits.Budget/kilo)))
	return args
}

// runServerProcess runs this program's serve command in a process of its own, after any workers and before any other
// nodes. If one ends early, so does the context of use.
func runServerProcess(
	ctx context.Context,
	config server.Config,
	w World,
	dir string,
	use func(context.Context, Server) error,
) error {
	f := newProcessGroup(ctx, dir)
	defer f.close()
	var s Server
	flags, err := s.startWorkers(f, w.Workers)
	if err != nil {
		return err
	}
	if w.Nodes > 0 {
		broker, err := s.startBroker(f)
		if err != nil {
			return err
		}
		flags = append(flags, "--cluster", broker)
	}
	served, err := f.start("server", append(buildServeArguments(config), flags...), "invite: ", "metrics: ")
	if err != nil {
		return err
	}
	s.Metrics = served.labelValues[1]
	if s.invite, err = transport.ParseLink(served.labelValues[0]); err == nil {
		s.Link, err = worlddir.ReadTeacherLink(config.World)
	}
	if err == nil {
		err = s.startFollowers(f, w.Nodes-1, config, flags)
	}
	if err == nil {
		err = use(f.ctx, s)
	}
	if err != nil {
		// A server's exit is the cause of any other error, and may be detected shortly after that error.
		syncutil.Sleep(f.ctx, time.Second)
		err = cmp.Or(context.Cause(f.ctx), err)
	}
	return err
}
