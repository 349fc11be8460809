package interest

import (
	"math"
	"math/bits"
)

const (
	// cellsPerBlock is the resolution of avatars' positions, so that snapping keeps them exactly.
	cellsPerBlock = 1 << 10
	// cellWidth is the width, in site units, over which the sites of players with equal positions are spread.
	cellWidth = 1 << 10
	// frameExtent is the distance from the origin, along each axis, of the corners of the square around all sites.
	frameExtent = 2 * extent * cellsPerBlock * cellWidth

	// spiralPitch is the spacing of the sites in one cell, until there are too many to fit. Sites stay distinct up to a
	// quarter of a million in a cell.
	spiralPitch = 6
	// goldenAngle is the angle between consecutive sites in a cell.
	goldenAngle = 2 * math.Pi / (math.Phi * math.Phi)
)

// siteLayout gives each player a distinct site, and an order of insertion into the triangulation.
type siteLayout struct {
	// sites has one for each player, and then the four corners of the frame, anticlockwise.
	sites   []site
	order   []keyedPlayer
	scratch []keyedPlayer
	// spiral caches the first points of a spiral with a pitch of 1.
	spiral []site
}

func (l *siteLayout) assignSites(points []Point) {
	n := len(points)
	l.sites = resize(l.sites, n)
	l.order = resize(l.order, n)
	l.scratch = resize(l.scratch, n)
	west := math.Inf(1)
	north := math.Inf(1)
	for i, p := range points {
		s := site{snapCoordinate(p.X), snapCoordinate(p.Z)}
		l.sites[i] = s
		west = min(west, s.x)
		north = min(north, s.z)
	}
	for i, s := range l.sites {
		l.order[i] = keyedPlayer{encodeZOrder((s.x-west)/cellWidth, (s.z-north)/cellWidth), int32(i)}
	}
	sortByKey(l.order, l.scratch)
	for rest := l.order; len(rest) > 0; {
		same := 1
		for same < len(rest) && rest[same].key == rest[0].key {
			same++
		}
		if same > 1 {
			l.spreadCoincident(rest[:same])
		}
		rest = rest[same:]
	}
	for i := range l.order {
		l.order[i].key = getInsertionRound(i)
	}
	sortByKey(l.order, l.scratch)
	l.sites = append(
		l.sites,
		site{-frameExtent, -frameExtent},
		site{frameExtent, -frameExtent},
		site{frameExtent, frameExtent},
		site{-frameExtent, frameExtent},
	)
}

func snapCoordinate(v float64) float64 {
	return math.RoundToEven(min(max(v, -extent), extent)*cellsPerBlock) * cellWidth
}

// spreadCoincident moves players, who have equal positions, onto a Fermat spiral in order of their indices. When one
// leaves, the later ones shift by one index, which rotates them equally and keeps most of their links.
func (l *siteLayout) spreadCoincident(players []keyedPlayer) {
	for k := len(l.spiral); k < len(players); k++ {
		radius := math.Sqrt(float64(k) + 0.5)
		sin, cos := math.Sincos(float64(k) * goldenAngle)
		l.spiral = append(l.spiral, site{radius * cos, radius * sin})
	}
	pitch := min(spiralPitch, (cellWidth/2-1)/math.Sqrt(float64(len(players))))
	for k, p := range players {
		dx := math.RoundToEven(l.spiral[k].x * pitch)
		dz := math.RoundToEven(l.spiral[k].z * pitch)
		l.sites[p.player].x += dx
		l.sites[p.player].z += dz
		players[k].key = encodeZOrder(dx+cellWidth/2, dz+cellWidth/2)
	}
	// A short run has enough locality in any order.
	if len(players) > MaxNeighbours {
		sortByKey(players, l.scratch)
	}
}

// getInsertionRound returns the round in which the i-th site along the Z-order curve is inserted. Each round is a
// pseudorandom sample about eight times the size of the previous one. The curve keeps point location short, and
// sampling keeps collinear and cocircular sites from being retriangulated at every insertion.
func getInsertionRound(i int) uint64 {
	hash := uint32(i+1) * 0x9e3779b1
	hash = (hash ^ hash>>15) * 0x85ebca6b
	return uint64(bits.Len32(hash)) / 3
}

// encodeZOrder interleaves the bits of the integers x and z, so that near points mostly get near keys.
func encodeZOrder(x, z float64) uint64 { return spreadBits(uint64(x)) | spreadBits(uint64(z))<<1 }

func spreadBits(v uint64) uint64 {
	v = (v | v<<16) & 0x0000ffff0000ffff
	v = (v | v<<8) & 0x00ff00ff00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f0f0f0f0f
	v = (v | v<<2) & 0x3333333333333333
	return (v | v<<1) & 0x5555555555555555
}
