package admin

import (
	"context"

	"gatecraft/world/classrules"
)

// handler executes one action. If it does not commit, the executor records its outcome afterward.
type handler func(ctx context.Context, c command) (classrules.Outcome, error)

// durability says what an action does while writes to the disk fail.
type durability int

const (
	// durable actions are refused, and change nothing.
	durable durability = iota
	// urgent actions keep a lesson under control. They take effect, and report that they are not saved.
	urgent
	// transient actions change no stored state, and succeed.
	transient
)

type action struct {
	handle     handler
	durability durability
}

// newActionTable returns an entry for each of [classrules.Actions].
func newActionTable(config Config, deleter deleter) map[classrules.Action]action {
	lesson := lessonHandlers{config.Class, config.Sessions}
	moderation := moderationHandlers{config.Class, config.Sessions}
	teleports := teleportHandlers{config}
	labs := labHandlers{config.Class, config.Labs, config.WorkerCount}
	roster := rosterHandlers{config}
	return map[classrules.Action]action{
		classrules.Help:     {lesson.raiseHand, urgent},
		classrules.Helped:   {lesson.lowerOwnHand, urgent},
		classrules.Answer:   {lesson.lowerTargetHand, urgent},
		classrules.Show:     {lesson.showPlot, durable},
		classrules.Share:    {lesson.sharePlot, durable},
		classrules.Unshare:  {lesson.unsharePlot, urgent},
		classrules.Freeze:   {lesson.freezeClass, urgent},
		classrules.Unfreeze: {lesson.unfreezeClass, urgent},
		classrules.ChatOff:  {lesson.disableChat, urgent},
		classrules.ChatOn:   {lesson.enableChat, urgent},
		classrules.Announce: {lesson.announceText, transient},

		classrules.Home:     {teleports.goHome, transient},
		classrules.Gather:   {teleports.gatherPlayers, transient},
		classrules.SendHome: {teleports.sendPlayersHome, transient},
		classrules.Visit:    {teleports.visitStudent, transient},

		classrules.Mute:    {moderation.protectStaff(moderation.mutePerson), urgent},
		classrules.Unmute:  {moderation.unmutePerson, urgent},
		classrules.Kick:    {moderation.protectStaff(moderation.kickPerson), transient},
		classrules.Ban:     {moderation.protectStaff(moderation.banPerson), durable},
		classrules.Unban:   {moderation.unbanPerson, durable},
		classrules.SetRole: {moderation.protectStaff(moderation.setRole), durable},
		classrules.Delete:  {moderation.protectStaff(deleter.deletePerson), durable},

		classrules.Assign:   {labs.assignLab, durable},
		classrules.Unassign: {labs.unassignLab, durable},
		classrules.Regrade:  {labs.regradeLabs, durable},

		classrules.Enroll:   {roster.enrollStudents, durable},
		classrules.NewCodes: {roster.replaceCodes, durable},
		classrules.Pair:     {roster.pairStudents, durable},
		classrules.Unpair:   {roster.unpairStudent, durable},
		classrules.Merge:    {roster.mergePeople, durable},
	}
}
