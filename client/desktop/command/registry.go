// Package command maps each input action to what it does, so that its key and its button behave alike.
// Each package of the window registers its own commands.
package command

import (
	"fmt"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/notice"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wording"
)

// Command is the behavior of one action.
type Command struct {
	Run func()
	// DisabledReason returns the advice to show while the command cannot run, and otherwise "".
	// It is nil for a command that can always run.
	DisabledReason func() string
}

func (c Command) getDisabledReason() string {
	if c.DisabledReason == nil {
		return ""
	}
	return c.DisabledReason()
}

// Require returns a [Command.DisabledReason] that returns advice while condition is false.
func Require(condition func() bool, advice string) func() string {
	return func() string { return wording.TextIf(!condition(), advice) }
}

// Registry holds the command of each action.
type Registry struct {
	commands  [input.ActionCount]Command
	keyLabels *input.KeyLabels
	notices   *notice.Log
}

// NewRegistry returns an empty registry. It reads keyLabels on each use, so it follows changes of the bindings.
func NewRegistry(keyLabels *input.KeyLabels, notices *notice.Log) *Registry {
	return &Registry{keyLabels: keyLabels, notices: notices}
}

// Register sets the command of action. It panics if action already has one.
func (r *Registry) Register(action input.Action, command Command) {
	if r.commands[action].Run != nil {
		panic(fmt.Sprintf("register command: action %q already has one", action))
	}
	r.commands[action] = command
}

// RunActions runs the commands of actions in ascending order. For a disabled one it shows the reason as a notice.
func (r *Registry) RunActions(actions input.Actions) {
	for action := range input.ActionCount {
		command := r.commands[action]
		if !actions.Has(action) || command.Run == nil {
			continue
		}
		if reason := command.getDisabledReason(); reason != "" {
			r.notices.ShowNotice(reason)
		} else {
			command.Run()
		}
	}
}

// KeyLabel returns the label of the key that is bound to action.
func (r *Registry) KeyLabel(action input.Action) string { return r.keyLabels[action] }

// NewButton returns a button that runs the command of action.
func (r *Registry) NewButton(action input.Action) ui.Button {
	command := r.commands[action]
	return ui.Button{
		Label:    action.String(),
		Key:      r.KeyLabel(action),
		Disabled: command.getDisabledReason() != "",
		OnClick:  command.Run,
	}
}

// NewButtons returns a button for each of actions.
func (r *Registry) NewButtons(actions ...input.Action) []ui.Button {
	buttons := make([]ui.Button, len(actions))
	for i, action := range actions {
		buttons[i] = r.NewButton(action)
	}
	return buttons
}

// FormatHint returns a line with the keys of actions, followed by description.
func (r *Registry) FormatHint(description string, actions ...input.Action) ui.Line {
	line := make(ui.Line, 0, len(actions)+1)
	for _, action := range actions {
		line = append(line, ui.KeySpan(r.KeyLabel(action)))
	}
	return append(line, ui.TextSpan(ui.Small, ui.TextColor, description))
}
