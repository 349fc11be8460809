package classroom

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gatecraft/world/classrules"
)

// consoleOnlyActions need more than one line of input, or are too destructive to risk a typing error.
var consoleOnlyActions = []classrules.Action{
	classrules.Enroll, classrules.NewCodes, classrules.SetRole, classrules.Pair, classrules.Unpair,
	classrules.Merge, classrules.Delete,
}

// labActions take a lab ID and an optional deadline.
var labActions = []classrules.Action{classrules.Assign, classrules.Unassign, classrules.Regrade, classrules.Home}

// listAllowedActions returns the actions that role may send from the window.
func listAllowedActions(role classrules.Role) (actions []classrules.Action) {
	for _, spec := range classrules.Actions {
		if role != classrules.Visitor && role >= spec.MinRole && !slices.Contains(consoleOnlyActions, spec.Action) {
			actions = append(actions, spec.Action)
		}
	}
	return actions
}

// ParseCommand parses a chat command without its slash. Depending on the action, the rest of line is
// "NAME[: REASON]", "LAB [DEADLINE]" or free text.
func ParseCommand(line string, role classrules.Role) (request classrules.Command, err error) {
	word, arguments, _ := strings.Cut(line, " ")
	arguments = strings.TrimSpace(arguments)
	request.Action = classrules.Action(strings.ToLower(word))
	index := slices.IndexFunc(classrules.Actions, func(s classrules.ActionSpec) bool { return s.Action == request.Action })
	switch {
	case index < 0:
		return request, newUnknownActionError(role)
	case slices.Contains(consoleOnlyActions, request.Action):
		return request, fmt.Errorf("the teacher's console does /%s, and the game does not", request.Action)
	case classrules.Actions[index].MaxPeople > 0:
		name, reason, _ := strings.Cut(arguments, ":")
		request.Name = strings.TrimSpace(name)
		request.Text = reason
		// Without a name, the server could apply the command to everyone.
		if request.Name == "" && arguments != "" {
			return request, fmt.Errorf("put the name first, as in /%s Ada", request.Action)
		}
	case slices.Contains(labActions, request.Action):
		labID, deadline, _ := strings.Cut(arguments, " ")
		request.Lab = labID
		request.Deadline, err = ParseDeadline(deadline)
	default:
		request.Text = arguments
	}
	return request, err
}

func newUnknownActionError(role classrules.Role) error {
	if role == classrules.Visitor {
		return classrules.Command{Action: classrules.Help}.Check(role)
	}
	var names []string
	for _, action := range listAllowedActions(role) {
		names = append(names, "/"+string(action))
	}
	return fmt.Errorf("your commands are %s", strings.Join(names, ", "))
}

// ParseDeadline parses a local date and an optional time, which defaults to 23:59.
// Empty text gives the zero time, which leaves a deadline unchanged.
func ParseDeadline(text string) (time.Time, error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return time.Time{}, nil
	}
	if len(words) == 1 {
		words = append(words, "23:59")
	}
	deadline, err := time.ParseInLocation("2006-01-02 15:04", strings.Join(words, " "), time.Local)
	if err != nil {
		const format = "%.32q is no deadline: write year-month-day, and a time if you like, as in 2030-03-14 17:00"
		return deadline, fmt.Errorf(format, text)
	}
	return deadline, nil
}
