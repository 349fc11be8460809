package classrules

import (
	"fmt"
	"slices"
	"time"

	"gatecraft/world"
)

// Action is the kind of a [Command].
type Action string

// The actions. [Actions] says what each does and who may use it.
const (
	Help    Action = "help"
	Helped  Action = "helped"
	Home    Action = "home"
	Show    Action = "show"
	Share   Action = "share"
	Unshare Action = "unshare"

	Freeze   Action = "freeze"
	Unfreeze Action = "thaw"
	Gather   Action = "gather"
	SendHome Action = "send-home"
	Visit    Action = "visit"
	Answer   Action = "answer"
	Announce Action = "announce"
	Mute     Action = "mute"
	Unmute   Action = "unmute"
	ChatOff  Action = "chat-off"
	ChatOn   Action = "chat-on"
	Kick     Action = "kick"

	Ban      Action = "ban"
	Unban    Action = "unban"
	Assign   Action = "assign"
	Unassign Action = "unassign"
	Regrade  Action = "regrade"
	Enroll   Action = "enrol"
	NewCodes Action = "new-codes"
	SetRole  Action = "set-role"
	Pair     Action = "pair"
	Unpair   Action = "unpair"
	Merge    Action = "merge"
	Delete   Action = "delete"
)

// ActionSpec describes an action.
type ActionSpec struct {
	Action Action
	// MinRole is the least role that may use it. A visitor may use none.
	MinRole Role
	// MinPeople and MaxPeople bound the number of people that the command names.
	MinPeople, MaxPeople int
	Help                 string
}

// MaxPeople is the most people in a command, and on the roster. More are refused.
const MaxPeople = 10_000

// Actions lists every action.
var Actions = []ActionSpec{
	{Help, Student, 0, 0, "Raise your hand, with a question if you like."},
	{Helped, Student, 0, 0, "Lower your hand."},
	{Home, Student, 0, 0, "Go to your plot, or to a lab on it."},
	{Show, Student, 0, 0, "Let everyone look at your plot, but not try it or see inside its chips."},
	{Share, Student, 0, 1, "Let a classmate build on your plot or, with no name, let everyone try it and copy it."},
	{Unshare, Student, 0, 0, "Make your plot private again."},

	{Freeze, Assistant, 0, 0, "Stop students from moving and building."},
	{Unfreeze, Assistant, 0, 0, "Let them go on."},
	{Gather, Assistant, 0, MaxPeople, "Bring everyone, or those named, to you or to the spawn point."},
	{SendHome, Assistant, 0, MaxPeople, "Send everyone, or those named, to their plots."},
	{Visit, Assistant, 0, 1, "Go to a student or, with no name, to the one who has waited longest for help."},
	{Answer, Assistant, 1, 1, "Lower a student's hand."},
	{Announce, Assistant, 0, 0, "Show a line to everyone, in large type."},
	{Mute, Assistant, 1, 1, "Keep someone from chatting."},
	{Unmute, Assistant, 1, 1, "Let them chat again."},
	{ChatOff, Assistant, 0, 0, "Keep all but staff from chatting."},
	{ChatOn, Assistant, 0, 0, "Let them chat again."},
	{Kick, Assistant, 1, 1, "Put someone out. They can join again."},

	{Ban, Teacher, 1, 1, "Put someone out, and keep them out."},
	{Unban, Teacher, 1, 1, "Let them join again."},
	{Assign, Teacher, 0, 0, "Make a lab the current one, or change its deadline."},
	{Unassign, Teacher, 0, 0, "Take a lab off the list. Its submissions are kept."},
	{Regrade, Teacher, 0, 0, "Read the lab files again, and grade every submission of a lab, or of all, afresh."},
	{Enroll, Teacher, 0, 0, "Add a roster's new students."},
	{NewCodes, Teacher, 1, MaxPeople, "Give people new personal codes. Their old ones stop working."},
	{SetRole, Teacher, 1, 1, "Make someone a student, an assistant or a visitor."},
	{Pair, Teacher, 2, 2, "Move the second student to the plot of the first."},
	{Unpair, Teacher, 1, 1, "Give one of a pair a plot of their own."},
	{Merge, Teacher, 2, 2, "Merge the second entry of a student into the first, with all of its work."},
	{Delete, Teacher, 1, 1, "Delete a person with their submissions and their plot."},
}

// Command is one use of an action, from the game or from the console. It travels as JSON.
type Command struct {
	// ID makes the command safe to repeat: the server executes it once, and answers a repetition with the first outcome.
	// It must be random and secret, since the stored outcome is encrypted with it.
	ID     string `json:"ID,omitempty"`
	Action Action `json:"Action"`
	// People are those that it is about. Name, if it is set, adds one by name, or by the
	// start of one, or by the number of their plot, as in "#12".
	People []world.PlayerID `json:"People,omitempty"`
	Name   string           `json:"Name,omitempty"`
	// Text is a question, an announcement, or the reason for a kick or a ban.
	Text string `json:"Text,omitempty"`
	Lab  string `json:"Lab,omitempty"`
	// Deadline is zero to leave a lab's as it is. NoDeadline takes it away.
	Deadline   time.Time `json:"Deadline,omitzero"`
	NoDeadline bool      `json:"NoDeadline,omitempty"`
	Role       Role      `json:"Role,omitempty"`
	// Students are those to enrol. With DryRun nothing is changed.
	Students []Enrollment `json:"Students,omitempty"`
	DryRun   bool         `json:"DryRun,omitempty"`
	// OnlyNeverJoined limits NewCodes to those of People who have not joined by the time that it is executed.
	OnlyNeverJoined bool `json:"OnlyNeverJoined,omitempty"`
}

// Outcome is the answer to a command.
type Outcome struct {
	// Text says in a sentence what was done.
	Text string `json:"Text"`
	// Cards has an entry for each student of an enrolment, in order, and for each new code.
	Cards []Card `json:"Cards,omitempty"`
	// SaveError says why the cards, whose codes are in effect, are not on the server's disk yet.
	SaveError string `json:"SaveError,omitempty"`
}

// Check returns why a command may not be given in a role, or nil.
func (c Command) Check(role Role) error {
	i := slices.IndexFunc(Actions, func(actionSpec ActionSpec) bool { return actionSpec.Action == c.Action })
	if i < 0 {
		return fmt.Errorf("there is no order %.32q", c.Action)
	}
	spec := Actions[i]
	personCount := len(c.People) + min(len(c.Name), 1)
	switch {
	case role == Visitor:
		return errVisitor
	case role < spec.MinRole && spec.MinRole == Teacher:
		return fmt.Errorf("only the teacher may use %s", c.Action)
	case role < spec.MinRole:
		return fmt.Errorf("only staff may use %s", c.Action)
	case personCount < spec.MinPeople:
		return fmt.Errorf("%s needs to know whom it is for: name %d", c.Action, spec.MinPeople)
	case personCount > spec.MaxPeople:
		return fmt.Errorf("%s takes at most %d names", c.Action, spec.MaxPeople)
	}
	return nil
}

// PlayerStatus is what a player is told of the class, apart from its plots.
type PlayerStatus struct {
	Frozen, ChatOff, Muted bool
	// HandRaised is set while the player is asking for help.
	HandRaised bool
	// Plot is the player's own, or the commons if they have none.
	Plot PlotNumber
	// Lab is the id of the current lab, if one is assigned. LabRevision changes whenever the list of labs should be
	// fetched again.
	Lab         string
	LabRevision uint32
}
