package console

import (
	"crypto/rand"
	"errors"
	"net/http"

	"gatecraft/server/presence"
)

type programsPageData struct {
	presence.Access
	Address, Example, File string
}

func (programsPageData) getTemplateName() string { return "programs" }

func (c *console) serveProgramsPage(w http.ResponseWriter, r *http.Request) error {
	scheme := "ws://"
	if r.TLS != nil {
		scheme = "wss://"
	}
	return c.renderPage(
		w,
		r,
		"Programs",
		programsPageData{
			c.services.PresenceKey.GetAccess(),
			scheme + r.Host + presence.Path,
			"../.." + presence.ExamplePath,
			presence.KeyFile,
		},
	)
}

func (c *console) handlePresenceSettings(w http.ResponseWriter, r *http.Request) error {
	var change func(*presence.Settings)
	var message string
	switch action := r.PostFormValue("do"); action {
	case "new-key":
		change = func(settings *presence.Settings) {
			settings.Salt = rand.Text()
			settings.Withdrawn = false
		}
		message = "There is a new key, and no other works."
	case "withdraw":
		change = func(settings *presence.Settings) { settings.Withdrawn = true }
		message = "The key is withdrawn."
	case "share", "keep-private":
		change = func(settings *presence.Settings) { settings.Shared = action == "share" }
		message = "That is changed. Programs must connect again."
	default:
		return errors.New("nothing was changed: use a button on the Programs page")
	}
	err := c.services.PresenceKey.Update(r.Context(), change)
	if err == nil {
		c.sendMessage(w, r, http.StatusOK, message)
	}
	return err
}
