package console

import (
	"net/http"

	"gatecraft/net/transport"
)

// invitation is how to join. It never has the teacher's key.
type invitation struct {
	transport.Link
	// Local is set if no other computer can reach the address.
	Local, Roster bool
}

func (c *console) buildInvitation() invitation {
	link := c.config.Invite
	return invitation{link, IsLoopback(link.Address), c.services.Class.HasRoster()}
}

type joinPageData struct {
	Invite invitation
	Online int
}

func (joinPageData) getTemplateName() string { return "join" }

func (c *console) serveJoinPage(w http.ResponseWriter, r *http.Request) error {
	present, err := c.services.Monitor.ListOnline(r.Context())
	if err != nil {
		return err
	}
	return c.renderPage(w, r, "How to join", joinPageData{c.buildInvitation(), len(present)})
}
