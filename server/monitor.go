package server

import (
	"cmp"
	"context"
	runtimemetrics "runtime/metrics"
	"slices"
	"time"

	"github.com/pbnjay/memory"

	"gatecraft/server/avatarsync"
	"gatecraft/server/classroom"
	"gatecraft/server/console"
	"gatecraft/server/tick"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// healthTickCount is the number of recent ticks that the health report summarizes: those of one minute.
	healthTickCount = 60 * world.TickRate
	// remoteBodiesTimeout bounds the wait for the positions of the players on other nodes.
	remoteBodiesTimeout = time.Second
)

// monitor reports the live state of a world. It implements [console.Monitor].
type monitor struct {
	components *Components
	// getCapacity returns the number of players that all nodes together admit.
	getCapacity func() int
}

// Within is [Server.Within].
func (m monitor) Within(ctx context.Context, box world.Box) ([]avatarsync.AvatarInfo, error) {
	return m.components.Visitors.Within(ctx, box)
}

// ListOnline returns the players who are online, on any node, as of the next tick.
func (m monitor) ListOnline(ctx context.Context) ([]classroom.OnlinePlayer, error) {
	players, err := m.components.Loop.ListPlayers(ctx)
	if err != nil {
		return nil, err
	}
	var online []classroom.OnlinePlayer
	for _, player := range players {
		online = append(online, classroom.OnlinePlayer{
			Principal: player.Session.Author.Principal(),
			Name:      player.Session.Name,
			Body:      player.Body,
			Active:    player.ActiveAt,
		})
	}
	if slices.ContainsFunc(players, func(player tick.Player) bool { return player.Session.Remote != nil }) {
		m.refreshBodies(ctx, online)
	}
	return online, nil
}

// refreshBodies replaces the saved bodies in online with the present ones, from the nodes that answer in time.
func (m monitor) refreshBodies(ctx context.Context, online []classroom.OnlinePlayer) {
	ctx, cancel := context.WithTimeout(ctx, remoteBodiesTimeout)
	defer cancel()
	avatars, _ := m.Within(ctx, avatarsync.Everywhere) // A partial result is used too.
	compareID := func(avatar avatarsync.AvatarInfo, id world.PlayerID) int { return cmp.Compare(avatar.Player, id) }
	for i := range online {
		if index, found := slices.BinarySearchFunc(avatars, online[i].Player, compareID); found {
			online[i].Body = avatars[index].Body
		}
	}
}

// ListLoads returns the logic load of each plot or, in a world without plots, of each builder. The largest is first.
func (m monitor) ListLoads(ctx context.Context) ([]classroom.PlotLoad, error) {
	accountLoads, err := m.components.Loop.ListLoads(ctx)
	if err != nil {
		return nil, err
	}
	firstPlotAccount := classrules.Commons.Account()
	var loads []classroom.PlotLoad
	for _, accountLoad := range accountLoads {
		load := classroom.PlotLoad{Gates: accountLoad.Gates, Slowed: accountLoad.Slowed}
		if accountLoad.Account >= firstPlotAccount {
			load.Plot = classrules.PlotNumber(accountLoad.Account - firstPlotAccount)
		} else {
			load.Builder = accountLoad.Account
		}
		loads = append(loads, load)
	}
	slices.SortStableFunc(loads, func(a, b classroom.PlotLoad) int { return b.Gates - a.Gates })
	return loads, nil
}

// GetHealth returns the state of the disk, the memory use and the durations of recent ticks.
func (m monitor) GetHealth() console.Health { return measureHealth(m.components, m.getCapacity()) }

// measureHealth returns the health of the server that has components, and that admits maxPlayers.
func measureHealth(components *Components, maxPlayers int) console.Health {
	health := console.Health{
		MaxPlayers:    maxPlayers,
		Disk:          components.World.Store.WriteError(),
		Memory:        getProcessMemory(),
		MachineMemory: int64(memory.TotalMemory()),
	}
	health.Median, health.Worst = components.Metrics.SummarizeTicks(healthTickCount)
	return health
}

// getProcessMemory returns the bytes that the Go runtime has mapped and has not released to the operating system.
func getProcessMemory() int64 {
	samples := []runtimemetrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	runtimemetrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
