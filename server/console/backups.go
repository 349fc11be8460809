package console

import (
	"net/http"
	"strings"

	"gatecraft/server/store/worldcopy"
)

type backupsPageData struct {
	Backups                    []worldcopy.Backup
	Interval, World, Directory string
	Recent, Daily              int
}

func (backupsPageData) getTemplateName() string { return "backups" }

func (c *console) serveBackupsPage(w http.ResponseWriter, r *http.Request) error {
	backups, err := c.services.Backups.ListBackups()
	if err != nil {
		return err
	}
	interval := ""
	if duration := c.services.Backups.Interval(); duration > 0 {
		interval = strings.NewReplacer("h0m0s", " h", "m0s", " min").Replace(duration.String())
	}
	return c.renderPage(
		w,
		r,
		"Backups",
		backupsPageData{
			backups,
			interval,
			c.config.World,
			worldcopy.BackupPath(c.config.World, ""),
			worldcopy.RecentBackups,
			worldcopy.DailyBackups,
		},
	)
}

func (c *console) handleBackup(w http.ResponseWriter, r *http.Request) error {
	backup, err := c.services.Backups.CreateBackup(r.Context())
	if err == nil {
		c.sendMessage(w, r, http.StatusOK, "The world is backed up as "+backup.Name+".")
	}
	return err
}
