package server

import (
	"context"
	"errors"
	"io"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/presence"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// The methods in this file give a program that embeds a server what the console gives a teacher.
// They check no permission, except for [Authority.Do]. On the nil Authority of a cluster's follower they return
// [ErrNotOwner], or nil if they have no error result.

// ErrNotOwner is the error of a call to a follower that only the cluster's owner can execute.
var ErrNotOwner = errors.New("this node is a follower: call the cluster's owner")

// Do executes command for sender: see [gatecraft/server/admin.Executor.Execute].
func (a *Authority) Do(
	ctx context.Context, sender classrules.Principal, command classrules.Command,
) (classrules.Outcome, error) {
	if a == nil {
		return classrules.Outcome{}, ErrNotOwner
	}
	return a.commands.Execute(ctx, sender, command)
}

// Class returns the world's class, for reading. [Authority.Do] changes it.
func (a *Authority) Class() *classroom.Class {
	if a == nil {
		return nil
	}
	return a.class
}

// History returns the world's edit history, which can roll edits back.
func (a *Authority) History() *history.History {
	if a == nil {
		return nil
	}
	return a.history
}

// ExportPerson writes to w a zip file of all that the world holds of player.
func (a *Authority) ExportPerson(ctx context.Context, w io.Writer, player world.PlayerID) error {
	if a == nil {
		return ErrNotOwner
	}
	return a.exporter.ExportPerson(ctx, w, player)
}

// ListOnline returns the players who are online, on any node, as of the next tick.
func (a *Authority) ListOnline(ctx context.Context) ([]classroom.OnlinePlayer, error) {
	if a == nil {
		return nil, ErrNotOwner
	}
	return a.monitor.ListOnline(ctx)
}

// ListLoads returns the logic load of each plot or builder, the largest first.
func (a *Authority) ListLoads(ctx context.Context) ([]classroom.PlotLoad, error) {
	if a == nil {
		return nil, ErrNotOwner
	}
	return a.monitor.ListLoads(ctx)
}

// Labs returns the labs in force. It reads no file.
func (a *Authority) Labs() lab.Course {
	if a == nil {
		return nil
	}
	return a.grading.Course()
}

// LabFiles returns the labs as their files were last read. Their tests may differ from those in force.
func (a *Authority) LabFiles() lab.Course {
	if a == nil {
		return nil
	}
	return a.grading.Files()
}

// ReloadLabs reads the teacher's lab files again, and returns the labs in force. If a file is invalid, it returns
// the last valid labs together with the error.
func (a *Authority) ReloadLabs(ctx context.Context) (lab.Course, error) {
	if a == nil {
		return nil, ErrNotOwner
	}
	err := a.grading.Reload(ctx)
	return a.grading.Course(), err
}

// SetPresence changes the settings of the presence API on all nodes.
func (a *Authority) SetPresence(ctx context.Context, change func(*presence.Settings)) error {
	if a == nil {
		return ErrNotOwner
	}
	return a.components.Visitors.Key.Update(ctx, change)
}
