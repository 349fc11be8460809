package course

import (
	"errors"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	errStillLoading = errors.New("the world around you is still loading: try again in a moment")
	errPlotFull     = errors.New("your plot has no room for it near you: clear some space, or go to an emptier part")
	errTeleporting  = errors.New("that goes on your own plot, so you are going there")
)

// SiteFinder finds free ground for a lab or the tutorial, and takes the player to their plot if necessary.
type SiteFinder struct {
	*Dependencies
	// onArrival, unless it is nil, is called once the player is on their plot.
	onArrival func()
}

// findSite returns the corner of the nearest free area of size, which is on the player's plot if they have one.
// If they must go there first, it returns errTeleporting, and calls retry on arrival.
func (f *SiteFinder) findSite(size world.Pos, retry func()) (corner world.Pos, err error) {
	rules := f.Client.Rules()
	if err := rules.CheckBatch(f.Client.Principal(), &world.Batch{}); err != nil {
		return corner, err
	}
	ownPlot := f.Client.Status().Plot
	hasPlot := ownPlot != classrules.Commons
	if hasPlot && !f.IsOnOwnPlot() {
		f.teleportHome(retry)
		return corner, errTeleporting
	}
	blocks := f.Editor.NewView()
	found := false
	if rules.Grid.Exists() {
		corner, found = blocks.FindPlotSite(ownPlot, size)
	}
	if !found && !hasPlot {
		corner, found = blocks.FindClearGround(f.View.Avatar.Body().Feet.Block(), size)
	}
	switch {
	case found:
		return corner, nil
	case !hasPlot || !f.IsReachLoaded():
		return corner, errStillLoading
	default:
		return corner, errPlotFull
	}
}

func (f *SiteFinder) teleportHome(onArrival func()) {
	isRequested := f.onArrival != nil
	f.onArrival = onArrival
	if isRequested {
		return
	}
	f.Commander.SendCommand(classrules.Command{Action: classrules.Home}, func(_ string, err error) {
		if err != nil {
			f.Notices.ShowError(err)
			f.onArrival = nil
		}
	})
}

func (f *SiteFinder) checkArrival() {
	if onArrival := f.onArrival; onArrival != nil && f.IsOnOwnPlot() && f.IsReachLoaded() {
		f.onArrival = nil
		onArrival()
	}
}

// IsOnOwnPlot reports whether the avatar is on the player's plot.
func (f *SiteFinder) IsOnOwnPlot() bool {
	grid := f.Client.Rules().Grid
	return grid.Exists() && grid.At(f.View.Avatar.Body().Feet.Block()) == f.Client.Status().Plot
}

// IsReachLoaded reports whether every column within the player's reach has arrived.
func (f *SiteFinder) IsReachLoaded() bool {
	center := f.View.Avatar.Body().Feet.Column()
	radius := min(f.Client.Radius(), world.Reach/world.ChunkSize)
	return !slices.ContainsFunc(world.GetColumnOffsets(radius), func(offset world.ColumnPos) bool {
		return f.Client.Blocks(center.Add(offset).Chunk(0)) == nil
	})
}
