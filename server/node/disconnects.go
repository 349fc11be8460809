package node

import (
	"maps"
	"sync"
	"time"

	"gatecraft/engine"
	"gatecraft/world"
)

// disconnectRetention is how long a node remembers the final body of a session.
const disconnectRetention = 30 * time.Second

// recentDisconnects holds the final bodies of the sessions that have just ended on this node, which can be newer than
// the owner's. It is safe for concurrent use.
type recentDisconnects struct {
	mu        sync.Mutex
	bySession map[engine.SessionID]disconnect
	sweptAt   time.Time
}

type disconnect struct {
	player  world.PlayerID
	body    world.Body
	endedAt time.Time
}

func (d disconnect) isExpired() bool { return time.Since(d.endedAt) > disconnectRetention }

func (r *recentDisconnects) addBody(author engine.Author, body world.Body) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bySession == nil {
		r.bySession = map[engine.SessionID]disconnect{}
	}
	if time.Since(r.sweptAt) > disconnectRetention {
		maps.DeleteFunc(r.bySession, func(_ engine.SessionID, entry disconnect) bool { return entry.isExpired() })
		r.sweptAt = time.Now()
	}
	r.bySession[author.Session] = disconnect{player: author.Player, body: body, endedAt: time.Now()}
}

// takeBody removes the entry of the session of author, and returns its body if it is that player's and has not expired.
func (r *recentDisconnects) takeBody(author engine.Author) (body world.Body, isKnown bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry := r.bySession[author.Session]
	delete(r.bySession, author.Session)
	return entry.body, entry.player == author.Player && !entry.isExpired()
}
