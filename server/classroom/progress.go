package classroom

import (
	"gatecraft/logic/lab"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// GetProgress returns the progress of player in the lab labID. For a player with a plot, the lab is started
// only if it lies there, whether they or their partner laid it out.
func (r *PlotRegistry) GetProgress(player world.PlayerID, labID string) labdata.Progress {
	own := r.db.store.GetProgress(player, labID)
	plot := r.GetPlot(player)
	if plot == nil {
		return own
	}
	own.Started = false
	for _, owner := range append([]world.PlayerID{player}, plot.Owners...) {
		progress := r.db.store.GetProgress(owner, labID)
		if progress.Started &&
			r.grid.Box(plot.Number).Contains(progress.Corner) {
			own.Started = true
			own.Corner = progress.Corner
			return own
		}
	}
	if r.grid.Box(plot.Number).Contains(own.FormerCorner) {
		own.Started = true
		own.Corner = own.FormerCorner
	}
	return own
}

// findPassedBox returns the box of the latest check of player's work, by them or by a partner, and whether it passed.
func (c *Class) findPassedBox(player world.PlayerID, view labdata.StudentView) (box world.Box, passed bool) {
	plot := c.GetPlot(player)
	var latest labdata.CheckResult
	for _, owner := range append(c.ListPartners(player), player) {
		check := c.db.store.GetProgress(owner, view.ID).LastCheck
		if check.Time.After(latest.Time) && (plot == nil || c.grid.Box(plot.Number).Contains(check.Box.Min)) {
			latest = check
		}
	}
	if latest.Time.IsZero() {
		// Earlier releases stored only whether any check had passed.
		progress := c.GetProgress(player, view.ID)
		return view.Box(progress.Corner), progress.Started && progress.Passed
	}
	return latest.Box, latest.Passed
}

// StudentLab identifies one student's work on one lab.
type StudentLab struct {
	Player world.PlayerID
	Lab    string
}

// ListUnsubmittedPasses returns the box of each assigned lab of course that a student has not submitted, although its
// latest check passed.
func (c *Class) ListUnsubmittedPasses(course lab.Course) map[StudentLab]world.Box {
	boxes := map[StudentLab]world.Box{}
	assignments, _ := c.ListAssignments()
	for _, person := range c.ListPeople() {
		for _, assignment := range assignments {
			version := course.Find(assignment.Lab)
			if version == nil || person.Role != classrules.Student || len(c.ListSubmissions(person.Player, assignment.Lab)) > 0 {
				continue
			}
			if box, passed := c.findPassedBox(person.Player, version.StudentView()); passed {
				boxes[StudentLab{person.Player, assignment.Lab}] = box
			}
		}
	}
	return boxes
}
