package classroom

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gatecraft/server/classroom/matching"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// Merge joins two entries of one student. The entry keptID gets the identifiers, codes, submissions, progress, plots
// and edits of the entry removedID, which ceases to exist. Call it inside [store.Store.Atomically].
func (c *Class) Merge(keptID, removedID world.PlayerID) error {
	return c.db.update(func() error {
		kept, keptErr := c.getPerson(keptID)
		removed, removedErr := c.getPerson(removedID)
		if err := cmp.Or(keptErr, removedErr, checkMergeable(kept, removed), c.db.store.WriteError()); err != nil {
			return err
		}
		plot := c.chooseMergedPlot(kept, removed)
		err := c.db.store.MergePlayers(keptID, removedID, func(own, other labdata.Progress) labdata.Progress {
			return c.combineProgress(own, other, plot)
		})
		if err != nil {
			return err
		}
		c.recordMergedDigests(removed)
		c.deletePerson(removed)
		c.putPerson(combinePeople(kept, removed))
		c.transferPlots(keptID, removedID, plot)
		c.transferSubmissions(keptID, removedID)
		// A later deletion of keptID would not find these.
		c.redactOutcomes(removedID)
		c.deleteMarkChanges(removedID)
		return nil
	})
}

func checkMergeable(kept, removed Person) error {
	if kept.Player == removed.Player {
		return errors.New("an entry cannot be merged with itself: choose another one")
	}
	for _, person := range []Person{kept, removed} {
		if person.Role == classrules.Teacher {
			return fmt.Errorf("%s joins by the teacher's link, and cannot be merged with a student", person.Name)
		}
	}
	if kept.Role.IsStaff() != removed.Role.IsStaff() {
		return errors.New("only one of the two is an assistant: give both the same role first")
	}
	return nil
}

func combinePeople(kept, removed Person) Person {
	merged := kept
	merged.setIdentity(matching.Merge(kept.getIdentity(), removed.getIdentity()))
	if codes := slices.Concat(kept.listCodes(), removed.listCodes()); len(codes) > 0 {
		merged.Code = codes[0]
		merged.MergedCodes = codes[1:]
	}
	if kept.Role == classrules.Visitor {
		merged.Role = removed.Role
	}
	merged.Team = cmp.Or(kept.Team, removed.Team)
	merged.Banned = kept.Banned || removed.Banned
	merged.Muted = kept.Muted || removed.Muted
	if removed.Joined.After(kept.Joined) {
		merged.Joined = removed.Joined
		merged.Device = removed.Device
	}
	if kept.Hand.IsZero() {
		merged.Hand = removed.Hand
		merged.Question = removed.Question
	}
	return merged
}

// chooseMergedPlot returns the plot that the merged person owns. It prefers one that is shared with a partner, then
// one whose owner has joined, and then the plot of kept.
func (r *PlotRegistry) chooseMergedPlot(kept, removed Person) classrules.PlotNumber {
	getPriority := func(person Person) int {
		plot := r.getOwnedPlot(person.Player)
		switch {
		case plot == nil:
			return 0
		case len(plot.Owners) > 1:
			return 3
		case !person.Joined.IsZero():
			return 2
		}
		return 1
	}
	if getPriority(removed) > getPriority(kept) {
		return r.getPlotNumber(removed.Player)
	}
	return r.getPlotNumber(kept.Player)
}

// combineProgress adds the attempts, keeps the better pass, and prefers the lab that is laid out on plot.
func (r *PlotRegistry) combineProgress(own, other labdata.Progress, plot classrules.PlotNumber) labdata.Progress {
	combined := own.After(labdata.Report{Passed: other.Passed, Gates: other.Gates, Delay: other.Delay})
	combined.Attempts = own.Attempts + other.Attempts
	isOnPlot := func(progress labdata.Progress) bool {
		return progress.Started && (!r.grid.Exists() || r.grid.Box(plot).Contains(progress.Corner))
	}
	if other.Started && !isOnPlot(own) {
		combined.Started = true
		combined.Corner = other.Corner
		combined.LastCheck = other.LastCheck
	}
	return combined
}
