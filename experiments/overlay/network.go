package overlay

import (
	"math/rand/v2"
	"time"
)

const (
	// latency is the time that every packet takes, either way.
	latency = 50 * time.Millisecond
	// udpOverhead is the size of the IPv4 and UDP headers.
	udpOverhead = 20 + 8
)

// network carries packets between the players and the server. Its capacity has no limit.
type network struct {
	clock
	loss   float64
	random *rand.Rand
	// decodeErr is set if a packet could not be read, which ends the run.
	decodeErr error
}

// direction is the way that a packet goes.
type direction uint8

const (
	down direction = iota
	up
)

// send counts a UDP packet with a payload of some size against a player, whether or not
// it arrives, and reports whether it will. A player who has crashed sends and takes nothing.
func (n *network) send(p *player, direction direction, size int, onDelivery func()) bool {
	switch {
	case p.crashed:
		return false
	case direction == down:
		p.downloadBytes += udpOverhead + size
	default:
		p.uploadBytes += udpOverhead + size
	}
	if n.random.Float64() < n.loss {
		return false
	}
	n.schedule(latency, onDelivery)
	return true
}
