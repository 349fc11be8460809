// Package classroom is the window's side of the class commands: the chat commands, the class dialog,
// and the status lines and banners that show what is in force.
package classroom

import (
	"context"
	"strings"

	"gatecraft/client"
	"gatecraft/client/desktop/command"
	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/task"
	"gatecraft/world/classrules"
)

// Commander sends class commands to the server, in order.
type Commander struct {
	client  *client.Client
	tasks   *task.Runner
	notices *notice.Log
}

// NewCommander returns a commander that runs its requests on tasks.
func NewCommander(c *client.Client, tasks *task.Runner, notices *notice.Log) *Commander {
	return &Commander{client: c, tasks: tasks, notices: notices}
}

// SendCommand sends request, and passes the server's reply to onReply.
// If the player's role may not send it, onReply gets the error at once.
func (c *Commander) SendCommand(request classrules.Command, onReply func(text string, err error)) {
	if err := request.Check(c.client.Role()); err != nil {
		onReply("", err)
		return
	}
	c.tasks.RunSerially(func(ctx context.Context) func() {
		outcome, err := c.client.Do(ctx, request)
		return func() { onReply(outcome.Text, err) }
	})
}

// SendAndNotify sends request, and shows the reply as a notice.
func (c *Commander) SendAndNotify(request classrules.Command) { c.SendCommand(request, c.showReply) }

func (c *Commander) showReply(text string, err error) {
	if err != nil {
		c.notices.ShowError(err)
	} else if text != "" {
		c.notices.ShowNotice(text)
	}
}

// SendChatLine sends line as a chat message or, if it starts with a slash, as a class command.
func (c *Commander) SendChatLine(line string) error {
	commandText, isCommand := strings.CutPrefix(line, "/")
	if !isCommand {
		return c.client.Say(line)
	}
	request, err := ParseCommand(commandText, c.client.Role())
	if err == nil {
		c.SendAndNotify(request)
	}
	return err
}

func (c *Commander) toggleHelpRequest() {
	action := classrules.Help
	if c.client.Status().HandRaised {
		action = classrules.Helped
	}
	c.SendAndNotify(classrules.Command{Action: action})
}

// RegisterCommands adds the commands that ask for help and go to the player's plot.
func (c *Commander) RegisterCommands(registry *command.Registry) {
	registry.Register(input.Hand, command.Command{Run: c.toggleHelpRequest})
	registry.Register(input.Home, command.Command{Run: func() {
		c.SendAndNotify(classrules.Command{Action: classrules.Home})
	}})
}
