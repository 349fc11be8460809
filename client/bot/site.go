package bot

import (
	"math/rand/v2"
	"sync"

	"gatecraft/client/bot/route"
	"gatecraft/world"
)

const (
	// siteAttemptsPerHeight is the number of random positions that are tried at each height.
	siteAttemptsPerHeight = 6
	// maxSiteOffset is the maximum offset of a site from the bot along x and z, in blocks.
	maxSiteOffset = 3
	// playerClearance is the minimum distance from a solid block to any player, in blocks. The server refuses a block
	// that overlaps a player.
	playerClearance = 2
)

// The heights above a bot's feet at which it looks for a site, in order of preference.
var (
	groundHeights = []int32{0, 1, 2, 3, 4, 5, 6, 7}
	// overheadHeights clears a player who jumps.
	overheadHeights = []int32{4, 5, 6, 7, 8}
)

// placement is one block to place. pos is relative in a design, and absolute in a site.
type placement struct {
	pos   world.Pos
	block world.Block
}

// siteReservations is the positions that the swarm's bots are building on. Their replicas would show each other's
// blocks too late.
type siteReservations struct {
	mu       sync.Mutex
	reserved map[world.Pos]bool
}

// tryReserve reserves site and returns true, unless it overlaps or touches a reserved one.
func (c *siteReservations) tryReserve(site []placement) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range site {
		for _, d := range world.Dirs {
			if c.reserved[p.pos] || c.reserved[p.pos.Step(d)] {
				return false
			}
		}
	}
	if c.reserved == nil {
		c.reserved = map[world.Pos]bool{}
	}
	for _, p := range site {
		c.reserved[p.pos] = true
	}
	return true
}

func (c *siteReservations) release(site []placement) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range site {
		delete(c.reserved, p.pos)
	}
}

// reserveSite finds and reserves a site for design within the bot's reach, where it replaces nothing and its parts
// touch no other part. The caller must release the site. Any goroutine may call it.
func (b *Bot) reserveSite(design []placement, heights []int32, random *rand.Rand) ([]placement, bool) {
	// Drawing one seed, however many attempts follow, keeps the model's later choices deterministic.
	random = rand.New(rand.NewPCG(random.Uint64(), 0))
	body := b.Client.Body()
	site := make([]placement, len(design))
	for _, height := range heights {
		for range siteAttemptsPerHeight {
			offset := world.Pos{
				X: random.Int32N(2*maxSiteOffset+1) - maxSiteOffset,
				Y: height,
				Z: random.Int32N(2*maxSiteOffset+1) - maxSiteOffset,
			}
			isFree := true
			for i, p := range design {
				site[i] = placement{body.Feet.Block().Add(offset).Add(p.pos), p.block}
				isFree = isFree && b.canPlace(site[i], body)
			}
			if isFree && b.swarm.reservations.tryReserve(site) {
				return site, true
			}
		}
	}
	return nil, false
}

func (b *Bot) canPlace(p placement, body world.Body) bool {
	c := b.Client
	if !p.pos.InBounds() || p.pos.Center().Sub(body.Eye()).Length() > world.ArmReach || !c.Loaded(p.pos) ||
		c.Block(p.pos).Kind != world.Air {
		return false
	}
	if p.block.Kind.Role() != world.RoleNone {
		for _, d := range world.Dirs {
			if next := p.pos.Step(d); !c.Loaded(next) || c.Block(next).Kind.Role() != world.RoleNone {
				return false
			}
		}
	}
	if !p.block.Kind.Spec().Solid || p.pos.Y-body.Feet.Block().Y >= overheadHeights[0] {
		return true
	}
	for _, other := range c.Players() {
		if route.Distance(other.Feet, p.pos.Center()) < playerClearance {
			return false
		}
	}
	return route.Distance(body.Feet.Vec(), p.pos.Center()) >= playerClearance
}
