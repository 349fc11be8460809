package start

import (
	"errors"
	"net"
	"strings"

	"gatecraft/client/desktop/ui"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

func (s *Screen) layOutJoin(c *ui.Column) {
	s.addHeading(c, "Join a server", frontPage)
	c.AddField("Link or address", &s.link)
	link, err := transport.ParseLink(s.link.Text)
	if link.Code == "" {
		c.AddField("Code", &s.code)
		link.Code = strings.TrimSpace(s.code.Text)
	}
	if link.Personal() {
		c.AddText(
			ui.Small,
			ui.MutedColor,
			"This code is yours alone, and brings your name. Have it remembered only if nobody else uses this computer.",
		)
		c.AddChoice(&s.rememberCodeChoice, "Ask each time", "Remember my code")
	} else {
		c.AddField("Your name", &s.name)
	}
	c.AddText(ui.Small, ui.ErrorColor, s.joinError)
	switch {
	case !addLargeButton(c, "Join", "A whole link has the code in it", true):
	case strings.TrimSpace(s.link.Text) == "":
		s.showFieldError(&s.link, "Paste the link that you were given. It starts with gatecraft://")
	case err != nil:
		s.showFieldError(&s.link, ui.FormatSentence(err.Error()))
	case link.Code == "":
		s.showFieldError(&s.code, "An address needs the join code too.")
	default:
		s.link.ErrorText = ""
		s.code.ErrorText = ""
		s.name.ErrorText = ""
		s.validateAndJoin(Destination{Link: link})
	}
}

func (s *Screen) layOutRecent(c *ui.Column) {
	for i, link := range s.recent.links() {
		if i == 0 {
			c.AddRow(0)
			c.AddText(ui.Small, ui.MutedColor, "Recent servers")
		}
		c.AddColumns(c.ContentWidth-70, func(c *ui.Column) {
			switch {
			case !c.TakeClick(c.AddItem(ui.Item{Title: link.Address, Note: "Join →"})):
			case link.Code == "":
				s.showLink(link)
				s.focus = &s.code
			default:
				s.validateAndJoin(Destination{Link: link})
			}
		}, func(c *ui.Column) {
			c.Top += 2
			if c.AddButtons(ui.Button{Label: "Forget"}) == 0 {
				s.loadRecent()
				s.recent.removeServer(link.Address)
				s.saveRecent()
			}
		})
	}
}

// showLink fills in the page for joining.
func (s *Screen) showLink(link transport.Link) {
	s.showPage(joinPage)
	s.link.Text = link.Address
	s.code.Text = link.Code
	s.link.ErrorText = ""
	s.code.ErrorText = ""
	if link.Fingerprint != "" {
		s.link.Text, s.code.Text = link.String(), ""
	}
}

// showJoinError shows err beside the field whose value caused it, if there is one.
func (s *Screen) showJoinError(destination Destination, err error) {
	var field *ui.Field
	text := ui.FormatSentence(err.Error())
	closeErr, refused := errors.AsType[*protocol.CloseError](err)
	if destination.isLocal() {
		s.showPage(frontPage)
	} else {
		s.showLink(destination.Link)
	}
	switch lookup, unknown := errors.AsType[*net.DNSError](err); {
	case refused && closeErr.Reason == protocol.BadName:
		field = &s.name
	case destination.isLocal():
	case refused && closeErr.Reason == protocol.WrongCode && destination.Link.Fingerprint == "":
		field = &s.code
	case refused && closeErr.Reason == protocol.WrongCode,
		errors.Is(err, transport.ErrNoAnswer),
		errors.Is(err, transport.ErrWrongServer):
		field = &s.link
	case unknown:
		field = &s.link
		text = "No computer is known as " + lookup.Name + ": check the address, and that you are online."
	}
	if field == nil {
		s.joinError = text
	} else {
		s.showFieldError(field, text)
	}
}
