package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// rosterHandlers executes the commands that change who is in the class, and who works with whom.
type rosterHandlers struct{ config Config }

func (h rosterHandlers) enrollStudents(ctx context.Context, c command) (classrules.Outcome, error) {
	if !c.DryRun {
		defer h.config.Labs.RefreshSessions(ctx) // A student who joined by the invite may have moved to a partner.
	}
	return c.commit(func() (classrules.Outcome, error) {
		cards, err := h.config.Class.Enroll(c.Students, c.DryRun)
		return classrules.Outcome{Text: classroom.SummarizeEnrollment(cards, c.DryRun), Cards: cards}, err
	})
}

func (h rosterHandlers) replaceCodes(_ context.Context, c command) (classrules.Outcome, error) {
	outcome, err := c.commit(func() (classrules.Outcome, error) {
		cards, err := h.config.Class.RegenerateCodes(c.People, c.OnlyNeverJoined)
		if len(cards) == 0 {
			return classrules.Outcome{Text: "They have all joined by now, so no code was changed."}, err
		}
		return classrules.Outcome{Text: "The old codes no longer work.", Cards: cards}, err
	})
	const reason = "your code has been reset: join again with the new one"
	for _, card := range outcome.Cards {
		disconnectPlayer(h.config.Sessions, card.Player, protocol.WrongCode, reason)
	}
	return outcome, err
}

// pairStudents moves the second target to the plot or the team of the first.
func (h rosterHandlers) pairStudents(ctx context.Context, c command) (classrules.Outcome, error) {
	host := c.targets[0]
	mover := c.targets[1]
	if err := h.config.Labs.CopySitesToPartners(mover.Player); err != nil {
		return classrules.Outcome{}, err
	}
	defer h.config.Labs.RefreshSessions(ctx)
	text := fmt.Sprintf("%s now works with %s.", mover.Name, host.Name)
	return c.commitText(text, func() error { return h.config.Class.Pair(host.Player, mover.Player) })
}

// unpairStudent gives one of the owners of the target's plot a plot of their own.
// In a world without plots, the target leaves their team.
func (h rosterHandlers) unpairStudent(ctx context.Context, c command) (classrules.Outcome, error) {
	class := h.config.Class
	if !class.Rules().Grid.Exists() {
		return c.commitText(c.target.Name+" now works alone.", func() error { return class.LeaveTeam(c.target.Player) })
	}
	leaver := class.FindLeaver(c.target.Player)
	leaverName := getName(class, leaver)
	if c.maySeeStudentIDs() {
		leaverName = class.GetDisplayNames()[leaver]
	}
	if err := h.config.Labs.CopySitesToPartners(leaver); err != nil {
		return classrules.Outcome{}, err
	}
	defer h.config.Labs.RefreshSessions(ctx)
	return c.commit(func() (classrules.Outcome, error) {
		plot, isFormer, err := class.Unpair(leaver)
		if isFormer {
			return classrules.Outcome{Text: fmt.Sprintf("%s has plot %d back.", leaverName, plot)}, err
		}
		return classrules.Outcome{Text: leaverName + " has a new plot."}, err
	})
}

// mergePeople merges the second target into the first.
func (h rosterHandlers) mergePeople(ctx context.Context, c command) (classrules.Outcome, error) {
	class := h.config.Class
	labs := h.config.Labs
	kept := c.targets[0]
	removed := c.targets[1]
	if err := cmp.Or(labs.CopySitesToPartners(kept.Player), labs.CopySitesToPartners(removed.Player)); err != nil {
		return classrules.Outcome{}, err
	}
	formerPlots := []*classrules.Plot{class.GetPlot(kept.Player), class.GetPlot(removed.Player)}
	outcome, err := c.commit(func() (classrules.Outcome, error) {
		if err := class.Merge(kept.Player, removed.Player); err != nil {
			return classrules.Outcome{}, err
		}
		return classrules.Outcome{Text: describeMerge(class, kept.Player, formerPlots)}, nil
	})
	if err != nil {
		return outcome, err
	}
	// A client reconnects after protocol.Failed, and is then admitted as the merged person.
	const reason = "the teacher has merged your two entries in the class"
	disconnectPlayer(h.config.Sessions, removed.Player, protocol.Failed, reason)
	if merged, err := class.GetPerson(kept.Player); err == nil && !merged.HasSameAccess(kept) {
		disconnectPlayer(h.config.Sessions, kept.Player, protocol.Failed, reason)
	}
	h.config.History.InvalidateIndex()
	labs.RefreshSessions(ctx)
	return outcome, nil
}

// describeMerge tells the teacher where the merged person's work is. An element of formerPlots may be nil.
func describeMerge(class *classroom.Class, merged world.PlayerID, formerPlots []*classrules.Plot) string {
	text := fmt.Sprintf("The two entries are merged as %s.", class.GetDisplayNames()[merged])
	owned := class.GetPlot(merged)
	if owned == nil {
		return text
	}
	text += fmt.Sprintf(" Their plot is %d.", owned.Number)
	isOtherPlot := func(plot *classrules.Plot) bool { return plot != nil && plot.Number != owned.Number }
	index := slices.IndexFunc(formerPlots, isOtherPlot)
	if index >= 0 {
		text += fmt.Sprintf(" They can still build on plot %d, and copy from it.", formerPlots[index].Number)
	}
	return text
}
