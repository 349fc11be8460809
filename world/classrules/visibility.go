package classrules

import (
	"fmt"
	"slices"

	"gatecraft/world"
)

// Visibility is how much of a plot the server sends to a player.
type Visibility uint8

// The visibilities, in increasing order of access.
const (
	// TerrainOnly is the generated ground, without any edit, part or signal.
	TerrainOnly Visibility = iota
	// SealedChips is all blocks and signals, with each chip reduced to its name and ports: see [world.Design.Seal].
	SealedChips
	// FullDetail is all blocks and signals, with the designs and the state of chips.
	FullDetail
	// VisibilityCount is the number of visibilities.
	VisibilityCount
)

// GetVisibility returns how much of the plot with the given number is sent to principal.
func (r *Rules) GetVisibility(principal Principal, number PlotNumber) Visibility {
	if !r.Grid.Exists() || number == Commons || principal.Role.IsStaff() {
		return FullDetail
	}
	switch plot := r.Plots[number]; {
	case plot == nil:
		// Only staff can have built on a plot that was never given out, and students may not copy from it.
		return SealedChips
	case slices.Contains(plot.Owners, principal.Player), slices.Contains(plot.Guests, principal.Player):
		return FullDetail
	case plot.Public && principal.Role != Visitor:
		return FullDetail
	case plot.Public, plot.Viewable:
		return SealedChips
	}
	return TerrainOnly
}

// GetVisibilityAt is [Rules.GetVisibility] for the plot that contains pos. Paths count as part of the plot.
func (r *Rules) GetVisibilityAt(principal Principal, pos world.Pos) Visibility {
	if !r.Grid.Exists() {
		return FullDetail
	}
	return r.GetVisibility(principal, r.Grid.At(pos))
}

// CheckProbePoints returns an error if any of probePoints is on a plot whose signals are hidden from principal.
func (r *Rules) CheckProbePoints(principal Principal, probePoints []world.ProbePoint) error {
	for _, point := range probePoints {
		if r.GetVisibilityAt(principal, point.Pos) == TerrainOnly {
			return fmt.Errorf("plot %d is private: ask its owner to show it or to share it", r.Grid.At(point.Pos))
		}
	}
	return nil
}

// IsPrivate reports whether the plot is hidden from all but its owners, its guests and staff.
func (p *Plot) IsPrivate() bool { return !p.Public && !p.Viewable }

// MakePrivate withdraws all access but that of the owners and staff.
func (p *Plot) MakePrivate() {
	p.Guests = nil
	p.Public = false
	p.Viewable = false
}
