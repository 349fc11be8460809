package console

import (
	"context"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/server/admin"
	"gatecraft/server/admin/export"
	"gatecraft/server/avatarsync"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/presencekey"
	"gatecraft/server/store/worldcopy"
	"gatecraft/world"
)

// Services is the parts of a running world that the console shows and controls.
type Services struct {
	// Class is only read. Commands changes it.
	Class       *classroom.Class
	Commands    *admin.Executor
	History     *history.History
	Exporter    export.Exporter
	PresenceKey *presencekey.Manager

	Monitor Monitor
	Labs    Labs
	Backups Backups
}

// Monitor reports the live state of the world, on all nodes.
type Monitor interface {
	ListOnline(context.Context) ([]classroom.OnlinePlayer, error)
	Within(context.Context, world.Box) ([]avatarsync.AvatarInfo, error)
	ListLoads(context.Context) ([]classroom.PlotLoad, error)
	GetHealth() Health
}

// Labs is the part of the grading service that the console uses.
type Labs interface {
	Reload(context.Context) error
	Course() lab.Course
	Files() lab.Course
	ListWorkingLabs(context.Context) (map[classroom.StudentLab]bool, error)
}

// Backups is the part of the backup scheduler that the console uses.
type Backups interface {
	ListBackups() ([]worldcopy.Backup, error)
	CreateBackup(context.Context) (worldcopy.Backup, error)
	LastError() error
	Interval() time.Duration
}
