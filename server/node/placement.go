package node

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/server/cluster"
	"gatecraft/server/session"
	"gatecraft/world"
)

const (
	// reservationTimeout is how long a player who has been redirected to a node counts there before arriving.
	reservationTimeout = 5 * time.Second
	// loadToleranceDivisor lets a node with a player's neighbours have 1/8 more load than the least loaded node.
	loadToleranceDivisor = 8
	// relayedPerLocalPlayer is the number of other nodes' players that cost the owner as much as one of its own.
	relayedPerLocalPlayer = 16
	// neighbourDistance is the distance in blocks within which players should share a node.
	neighbourDistance = 128
)

// placement is the owner's [login.Placement]. It balances the nodes' loads, and keeps neighbours on one node.
// It is safe for concurrent use.
type placement struct {
	self      cluster.Member
	listPeers func() []cluster.Member
	sessions  *session.Registry

	mu           sync.Mutex
	reservations map[world.PlayerID]reservation
}

// playerLocation is a player's node and position.
type playerLocation struct {
	node cluster.NodeID
	feet world.Point
}

// reservation is the location of a player who is placed, but not yet registered.
type reservation struct {
	playerLocation
	expiresAt time.Time
}

// candidate is a node that could take a joining player.
type candidate struct {
	cluster.Member
	playerCount, neighbourCount int
	// load is playerCount, plus the owner's work for relayed players.
	load int
}

func newPlacement(self cluster.Member, listPeers func() []cluster.Member, sessions *session.Registry) *placement {
	return &placement{
		self:         self,
		listPeers:    listPeers,
		sessions:     sessions,
		reservations: map[world.PlayerID]reservation{},
	}
}

func (p *placement) GetCapacity() int {
	total := p.self.MaxPlayers
	for _, peer := range p.listPeers() {
		total += peer.MaxPlayers
	}
	return total
}

func (p *placement) HasRoomOnAnyNode() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.listCandidates(0, world.Point{})) > 0
}

func (p *placement) Place(s *session.Session, hello *protocol.Hello, feet world.Point) *protocol.CloseError {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(p.reservations, func(_ world.PlayerID, r reservation) bool { return now.After(r.expiresAt) })
	current := getAvatarNode(s, p.self.ID)
	chosen := cluster.Member{ID: current}
	if candidates := p.listCandidates(s.Author.Player, feet); !hello.NoRedirect && len(candidates) > 0 {
		chosen = chooseCandidate(candidates, current).Member
	}
	p.reservations[s.Author.Player] = reservation{playerLocation{chosen.ID, feet}, now.Add(reservationTimeout)}
	if chosen.ID == current {
		return nil
	}
	return errMoved.WithNodes(chosen.Address)
}

func (p *placement) releaseReservation(player world.PlayerID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.reservations, player)
}

// chooseCandidate returns, of the candidates with about the least load, the one with the most neighbours.
// Ties go to the lower load, and then to current.
func chooseCandidate(candidates []candidate, current cluster.NodeID) candidate {
	minLoad := slices.MinFunc(candidates, func(a, b candidate) int { return a.load - b.load }).load
	maxLoad := minLoad + minLoad/loadToleranceDivisor
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.load > maxLoad })
	countRedirects := func(c candidate) int {
		if c.ID == current {
			return 0
		}
		return 1
	}
	return slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(b.neighbourCount-a.neighbourCount, a.load-b.load, countRedirects(a)-countRedirects(b))
	})
}

// listCandidates returns the nodes that have room for player, who starts at feet, in order of their ids.
// It does not count player. p.mu must be held.
func (p *placement) listCandidates(player world.PlayerID, feet world.Point) (candidates []candidate) {
	locations := p.locatePlayers()
	delete(locations, player)
	for _, member := range append(p.listPeers(), p.self) {
		c := candidate{Member: member}
		for _, other := range locations {
			if other.node != member.ID {
				continue
			}
			c.playerCount++
			if other.feet.Vec().Sub(feet.Vec()).Length() <= neighbourDistance {
				c.neighbourCount++
			}
		}
		c.load = c.playerCount
		if member.ID == p.self.ID {
			c.load += (len(locations) - c.playerCount) / relayedPerLocalPlayer
		}
		if isReachable(member) && c.playerCount < member.MaxPlayers {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.ID, b.ID) })
	return candidates
}

// locatePlayers returns the location of each player who is registered or has a reservation. p.mu must be held.
func (p *placement) locatePlayers() map[world.PlayerID]playerLocation {
	locations := map[world.PlayerID]playerLocation{}
	for player, r := range p.reservations {
		locations[player] = r.playerLocation
	}
	for _, s := range p.sessions.List() {
		if body := s.SavedBody(); body != nil {
			locations[s.Author.Player] = playerLocation{node: getAvatarNode(s, p.self.ID), feet: body.Feet}
		}
	}
	return locations
}
