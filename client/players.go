package client

import (
	"sync"
	"time"

	"gatecraft/client/deadreckoning"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Player is another player in view.
type Player struct {
	ID   world.PlayerID
	Name string
	Feet world.Vec
	Look world.Look
}

// Players returns the other players in view, at their extrapolated positions, in order of their IDs.
// In a crowd the server sends only the nearest players rather than everyone in range.
func (c *Client) Players() []Player {
	return c.players.listWithin(c.Body().Feet.Vec(), float64(c.Radius()*world.ChunkSize))
}

// remotePlayers holds the names and motion of the other players on one connection. It is safe for concurrent use.
type remotePlayers struct {
	mu     sync.Mutex
	motion deadreckoning.Extrapolator
	names  map[world.PlayerID]string
}

func (p *remotePlayers) setName(id world.PlayerID, name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.names[id] = name
}

func (p *remotePlayers) handleUpdate(update *protocol.Update, now time.Time, rtt time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.motion.HandleUpdate(update, now, rtt)
}

func (p *remotePlayers) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.motion = deadreckoning.Extrapolator{}
	clear(p.names)
}

// listWithin returns the players within radius blocks of center whose names have arrived.
func (p *remotePlayers) listWithin(center world.Vec, radius float64) []Player {
	p.mu.Lock()
	defer p.mu.Unlock()
	extrapolated := p.motion.Players(time.Now(), center, radius)
	players := make([]Player, 0, len(extrapolated))
	for _, player := range extrapolated {
		if name, ok := p.names[player.ID]; ok {
			players = append(players, Player{player.ID, name, player.Feet, player.Look})
		}
	}
	return players
}
