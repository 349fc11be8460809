package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"runtime"
	"time"

	"gatecraft/engine"
	"gatecraft/logic/speculation"
	"gatecraft/server/cluster"
	"gatecraft/server/replication"
	"gatecraft/server/worlddir"
	"gatecraft/terrain"
	"gatecraft/world"
)

const (
	// minLogicInterval and maxLogicInterval bound the time between logic ticks.
	minLogicInterval = time.Microsecond
	maxLogicInterval = time.Hour
	// DefaultMaxPlayers is the number of players that a server admits by default.
	DefaultMaxPlayers = 400
	// defaultStallTimeout is well above the tick that applies the largest edit, which takes some seconds.
	defaultStallTimeout = 20 * time.Second
)

// Config holds a server's settings. Except for World and Listen, a zero value selects the default.
type Config struct {
	// World is the world's directory, which is created if it does not exist.
	World string
	// UserDirectory, if set, gets a second copy of the world's revocation list, for a restore into a new directory.
	UserDirectory string
	// Listen is the game's HOST:PORT. Socket, if set, is used instead, and is closed with the server.
	Listen string
	Socket net.PacketConn
	// Advertise is the HOST:PORT in the invite, if players do not reach the server at its own address.
	Advertise string
	// HTTP is the HOST:PORT of the metrics and the console. If it is empty, they are not served.
	HTTP string

	// Terrain, Seed, CircuitArea and CircuitLayers configure a new world. For an existing world, each must be zero or
	// have the value that the world was created with.
	Terrain       string
	Seed          *int64
	CircuitArea   terrain.Area
	CircuitLayers int

	// LogicInterval is the time between logic ticks: by default, one server tick.
	LogicInterval time.Duration
	NoLogic       bool
	MaxPlayers    int
	// BackupEvery is the time between automatic backups. If it is 0, there are none.
	BackupEvery time.Duration
	// Private is for single-player use: any client with the invite may use any name in the world.
	Private bool
	// Conits selects the consistency policy and the bandwidth budget of replication.
	Conits replication.Config
	// Workers is the number of cores for logic and terrain: by default, all.
	Workers int
	// NoCache disables the replay of periodic or identical constructs, unless Offload is set.
	NoCache bool
	// Offload, if set, sends request to a worker's speculation.Simulator, and returns the reply. It is called on
	// several background goroutines at once, and must return when ctx ends.
	Offload func(ctx context.Context, request []byte) ([]byte, error)
	Log     *slog.Logger

	// StallTimeout is how long one tick of a cluster's node may take before the node counts as hung: by default, 20 s.
	StallTimeout time.Duration
	// Link is set by package node, and is nil on a single server.
	Link *cluster.Link
}

// CheckLogicInterval returns an error that states the valid range if interval is outside it.
func CheckLogicInterval(interval time.Duration) error {
	if interval < minLogicInterval || interval > maxLogicInterval {
		return ErrLogicInterval
	}
	return nil
}

// ErrLogicInterval states the valid range of the logic interval.
var ErrLogicInterval = errors.New("the logic interval must be from 1us to 1h and have a unit, as in 50ms")

// WithDefaults returns c with the default of each zero field, or an error if c is invalid.
func (c Config) WithDefaults() (Config, error) {
	if c.World == "" {
		return c, errors.New("the name of the world's folder is empty")
	}
	c.LogicInterval = cmp.Or(c.LogicInterval, world.Tick)
	c.MaxPlayers = cmp.Or(c.MaxPlayers, DefaultMaxPlayers)
	c.StallTimeout = cmp.Or(c.StallTimeout, defaultStallTimeout)
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	c.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	return c, CheckLogicInterval(c.LogicInterval)
}

// GetWorldOptions returns the settings that select and shape the world.
func (c Config) GetWorldOptions() worlddir.Options {
	return worlddir.Options{
		Directory: c.World, Terrain: c.Terrain, Seed: c.Seed, CircuitArea: c.CircuitArea, CircuitLayers: c.CircuitLayers,
	}
}

func (c Config) getEngineConfig() engine.Config {
	return engine.Config{
		Workers:     c.Workers,
		NoLogic:     c.NoLogic,
		Speculation: speculation.Config{Cache: !c.NoCache, Workers: c.Offload != nil},
		ChipMemory:  worlddir.GetMemoryShare(),
	}
}

// getActiveLogicInterval returns LogicInterval, or 0 if logic is off.
func (c Config) getActiveLogicInterval() time.Duration {
	if c.NoLogic {
		return 0
	}
	return c.LogicInterval
}
