package classroom

import (
	"image/color"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// announcementLifetime is how long an announcement shows as a banner. It stays in the chat history after that.
const announcementLifetime = 30 * time.Second

// AddButtons adds to c the button for the class dialog and, for a student, the one that asks for help.
func AddButtons(c *ui.Column, player *client.Client, registry *command.Registry) {
	if player.Role() != classrules.Student {
		c.AddButtons(registry.NewButton(input.Class))
		return
	}
	help := registry.NewButton(input.Hand)
	if player.Status().HandRaised {
		help.Highlighted = true
		help.Label = "Lower my hand"
	}
	c.AddButtons(registry.NewButton(input.Class), help)
}

// AddStatusLines adds to c the plot at focus, and the restrictions that apply to player.
func AddStatusLines(c *ui.Column, player *client.Client, focus world.Pos) {
	status := player.Status()
	role := player.Role()
	c.AddText(ui.Body, ui.TextColor, plots.DescribeLocation(player, focus))
	addLineIf := func(condition bool, textColor color.RGBA, text string) {
		c.AddText(ui.Small, textColor, wording.TextIf(condition, text))
	}
	addLineIf(plots.IsHidden(player, focus), ui.MutedColor, "What is built here is hidden from you")
	addLineIf(role == classrules.Visitor, ui.AccentColor, "You are a visitor, and can only look")
	addLineIf(status.HandRaised, ui.AccentColor, "Your hand is raised")
	addLineIf(status.Frozen && role.IsStaff(), ui.ErrorColor, "The class is frozen")
	addLineIf(status.Muted, ui.ErrorColor, "You are muted")
	addLineIf(status.ChatOff && role.IsStaff(), ui.ErrorColor, "Chat is off, but for staff")
	addLineIf(status.ChatOff && !role.IsStaff(), ui.ErrorColor, "Chat is off")
}

// DrawBanners draws the banners for a freeze and for a recent announcement, with text at most width points wide,
// above the y coordinate bottom.
func DrawBanners(u *ui.UI, player *client.Client, notices *notice.Log, bottom, width float64) {
	drawBanner := func(heading, body []ui.Line) {
		card := ui.Card{Lines: append(heading, body...), Anchor: ui.BottomCenter, X: u.Width / 2, Y: bottom}
		area := u.MeasureCard(card)
		u.DrawPanel(area.Grow(2), ui.AccentColor)
		u.DrawPanel(area, ui.WindowColor)
		u.DrawCard(card)
		bottom = area.Y - ui.ScreenMargin
	}
	if player.Rules().IsFrozen(player.Role()) {
		drawBanner(
			u.WrapLines(ui.Title, ui.ErrorColor, "The class is frozen", width),
			u.WrapLines(ui.Body, ui.TextColor, "You can look round, but not move or build.", width))
	}
	announcement := notices.Announcement()
	if announcement.Text != "" && notices.Age(announcement) < announcementLifetime {
		drawBanner(
			u.WrapLines(ui.Body, ui.AccentColor, announcement.From+" announces", width),
			u.WrapLines(ui.Title, ui.TextColor, announcement.Text, width))
	}
}
