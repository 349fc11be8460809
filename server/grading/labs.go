package grading

import (
	"context"
	"fmt"
	"log/slog"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// Labs knows the version in force of each lab, and the site where each student builds it.
// It is safe for concurrent use.
type Labs struct {
	catalog *catalog.Catalog
	class   *classroom.Class
	store   *store.Store
}

// NewLabs returns the labs in files for class, whose progress is stored in file.
func NewLabs(files *catalog.Catalog, class *classroom.Class, file *store.Store) *Labs {
	return &Labs{catalog: files, class: class, store: file}
}

// Reload reads the teacher's lab files again. If one is invalid, the labs stay as they were.
func (l *Labs) Reload(ctx context.Context) error { return l.catalog.Reload(ctx) }

// Course returns the labs in force: each in the version that graded its submissions. It reads no file.
func (l *Labs) Course() lab.Course { return l.class.ApplyPins(l.catalog.Course()) }

// Files returns the labs as their files were last read. Their tests may differ from those in force.
func (l *Labs) Files() lab.Course { return l.catalog.Course() }

// FindLab returns the version in force of the lab with labID, or an error for the user.
func (l *Labs) FindLab(labID string) (*lab.Lab, error) {
	if found := l.Course().Find(labID); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("this server has no lab %.64q: choose one from its list", labID)
}

// RegradeUnpinned gives the submissions that an earlier release stored one known version of their lab, and logs
// the result. After a failure, the lab's next submission tries again.
func (l *Labs) RegradeUnpinned(ctx context.Context, workerCount int, log *slog.Logger) {
	result, err := l.class.RegradeUnpinned(ctx, l.Files(), workerCount)
	if err != nil {
		log.Error("the submissions of an earlier release could not be regraded", "reason", err)
	} else if len(result.Changes) > 0 {
		log.Warn("submissions of an earlier release were regraded by the present lab files: "+
			"the console's Labs page lists whose marks changed", "changed_marks", len(result.Changes))
	}
}

// CopySitesToPartners stores the sites of the labs on player's plot for each partner. Call it before player leaves.
func (l *Labs) CopySitesToPartners(player world.PlayerID) error {
	for _, partner := range l.class.ListPartners(player) {
		for _, entry := range l.Course() {
			labID := entry.StudentView().ID
			progress := l.class.GetProgress(partner, labID)
			if !progress.Started {
				continue
			}
			if err := l.recordSite(partner, labID, progress.Corner, func() {}); err != nil {
				return err
			}
		}
	}
	return nil
}

// recordTeamSite is [Labs.recordSite] for player and all partners of player.
func (l *Labs) recordTeamSite(player world.PlayerID, labID string, corner world.Pos, onSaved func()) error {
	for _, partner := range l.class.ListPartners(player) {
		if err := l.recordSite(partner, labID, corner, func() {}); err != nil {
			return err
		}
	}
	return l.recordSite(player, labID, corner, onSaved)
}

// recordSite stores corner as the position of player's lab with labID, and calls onSaved once that is durable.
func (l *Labs) recordSite(player world.PlayerID, labID string, corner world.Pos, onSaved func()) error {
	formerPlot := l.class.FindFormerPlot(player)
	formerBox := l.class.Rules().Grid.Box(formerPlot)
	return l.store.ChangeProgress(player, labID, func(progress labdata.Progress) labdata.Progress {
		if progress.Started && progress.Corner != corner {
			progress.LastCheck.Passed = false // That check was of other blocks.
			if formerPlot != classrules.Commons && formerBox.Contains(progress.Corner) {
				progress.FormerCorner = progress.Corner
			}
		}
		progress.Started = true
		progress.Corner = corner
		return progress
	}, onSaved)
}
