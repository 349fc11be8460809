package grading

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// maxPlacementAttempts bounds the retries of a placement whose chunks a student edits at the same time.
const maxPlacementAttempts = 20

var errPlotFull = errors.New("your plot has no room for it: clear some space, then open the lab from the list")

// templatePlacer places the template of the current assignment, which is its pins and given parts, on plots.
type templatePlacer struct {
	config Config
	// plotLocks is indexed by plot number modulo its length. Partners who join together must get one template.
	plotLocks [512]sync.Mutex
}

func (p *templatePlacer) refreshAll(ctx context.Context) {
	var placing sync.WaitGroup
	for _, s := range p.config.Sessions.List() {
		placing.Go(func() {
			p.placeCurrentLab(ctx, s)
			p.config.NotifyLabsChanged(s)
		})
	}
	placing.Wait()
}

func (p *templatePlacer) refreshJoined(ctx context.Context, s *session.Session) {
	hasAssignment := p.placeCurrentLab(ctx, s)
	if hasAssignment {
		p.config.NotifyLabsChanged(s)
	}
}

// placeCurrentLab places the current assignment on the plot of s unless it is there, and tells s of a failure.
// It reports whether s is a student who has a plot and a current assignment.
func (p *templatePlacer) placeCurrentLab(ctx context.Context, s *session.Session) (hasAssignment bool) {
	class := p.config.Labs.class
	player := s.Author.Player
	_, labID := class.ListAssignments()
	found := p.config.Labs.Course().Find(labID)
	plot := class.GetPlot(player)
	if found == nil || plot == nil || s.Author.Role != classrules.Student {
		return false
	}
	lock := &p.plotLocks[int(plot.Number)%len(p.plotLocks)]
	lock.Lock()
	defer lock.Unlock()
	if class.GetProgress(player, labID).Started {
		return true
	}
	view := found.StudentView()
	err := engine.ErrVersionConflict
	for count := 0; count < maxPlacementAttempts && errors.Is(err, engine.ErrVersionConflict); count++ {
		err = p.placeTemplate(ctx, player, plot.Number, view)
	}
	if err != nil {
		notice := protocol.Chat{Text: fmt.Sprintf("%s could not be laid out: %v.", view.Title, err)}
		s.SendChat(replication.NewMessage(&notice))
	}
	return true
}

// placeTemplate places the template of view on a free site of plot, and records that site for player.
// It fails with [engine.ErrVersionConflict] if a chunk of the site was edited after it was read.
func (p *templatePlacer) placeTemplate(
	ctx context.Context, player world.PlayerID, plot classrules.PlotNumber, view labdata.StudentView,
) error {
	grid := p.config.Labs.class.Rules().Grid
	area := grid.Box(plot)
	area.Min.Y = grid.Ground
	area.Max.Y = min(grid.Ground+view.Size.Y-1, area.Max.Y)
	regions, err := p.config.Loop.ReadRegions(ctx, area)
	if err != nil {
		return err
	}
	chunks, err := regions[0].Chunks(p.config.ReadChunk)
	if err != nil {
		return err
	}
	corner, found := grid.FindSite(plot, view.Size, newObstacleTest(area, chunks))
	if !found {
		return errPlotFull
	}
	versions := map[world.ChunkPos]uint32{}
	for index, pos := range area.Chunks() {
		versions[pos] = chunks[index].Version
	}
	var template world.BatchBuilder
	template.SetAll(view.Start(), corner)
	if err := p.config.Loop.ApplyEdit(ctx, engine.Edit{Batch: template.Batch(), Versions: versions}); err != nil {
		return err
	}
	return p.config.Labs.recordTeamSite(player, view.ID, corner, func() {})
}

// newObstacleTest returns a function that reports whether area has an obstacle at x and z, at any height.
// chunks are those of area, in the order of [world.Box.Chunks]: each column's are adjacent, lowest first.
func newObstacleTest(area world.Box, chunks []*world.Chunk) func(x, z int32) bool {
	positions := area.Chunks()
	// columnStart is the index of the lowest chunk of the previous call's column, which is usually the same.
	columnStart := 0
	return func(x, z int32) bool {
		pos := world.Pos{X: x, Y: area.Min.Y, Z: z}
		if positions[columnStart] != pos.Chunk() {
			columnStart = slices.Index(positions, pos.Chunk())
		}
		for ; pos.Y <= area.Max.Y; pos.Y++ {
			chunk := chunks[columnStart+int(pos.Chunk().Y-positions[0].Y)]
			if labdata.IsObstacle(chunk.Kind(pos.Cell()), pos.Y-area.Min.Y) {
				return true
			}
		}
		return false
	}
}
