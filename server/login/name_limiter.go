package login

import (
	"errors"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// The limits on new names that are taken with the invite.
const (
	// MaxNamesPerClient bounds the names that share one key, which a client keeps in its user's home directory.
	MaxNamesPerClient = 100
	// One address may take nameBurstFactor times the world's capacity at once, and that capacity again in each
	// nameRefillPeriod. A school or a swarm of bots behind one address can therefore fill the world several times.
	nameBurstFactor  = 5
	nameRefillPeriod = 10 * time.Minute
	// minNameCapacity replaces any lower capacity in those limits.
	minNameCapacity = 50
	// ipv6PrefixBits is the length of the prefix that counts as one address, since a host may use all of it.
	ipv6PrefixBits = 64
)

var errTooManyNames = errors.New("too many new names have come from your network: " +
	"join with a name that you have used before or with a personal code, or try again in a minute " +
	"(bots can use the teacher's link, which has no such limit)")

// nameLimiter limits the rate of new names from each address. It is safe for concurrent use.
type nameLimiter struct {
	mu sync.Mutex
	// byNetwork gains an entry only with a new name, so it is smaller than the world's table of players.
	byNetwork map[string]*rate.Limiter
}

// hasAllowance reports whether address may take another name now.
func (l *nameLimiter) hasAllowance(address string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	limiter := l.byNetwork[getNetwork(address)]
	return limiter == nil || limiter.Tokens() >= 1
}

// recordName charges address for one name, in a world that admits capacity players.
// Concurrent joins may overdraw the allowance, which then takes longer to refill.
func (l *nameLimiter) recordName(address string, capacity int) {
	capacity = max(capacity, minNameCapacity)
	refillRate := rate.Limit(float64(capacity) / nameRefillPeriod.Seconds())
	burst := nameBurstFactor * capacity
	network := getNetwork(address)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byNetwork == nil {
		l.byNetwork = map[string]*rate.Limiter{}
	}
	// The capacity of a cluster grows with each node that joins.
	if limiter := l.byNetwork[network]; limiter == nil || limiter.Burst() < burst {
		l.byNetwork[network] = rate.NewLimiter(refillRate, burst)
	}
	l.byNetwork[network].Reserve()
}

// getNetwork returns the prefix of an IPv6 address, and any other address as it is.
func getNetwork(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil || ip.Unmap().Is4() {
		return address
	}
	return netip.PrefixFrom(ip, ipv6PrefixBits).Masked().String()
}
