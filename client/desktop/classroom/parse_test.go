package classroom_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/client/desktop/classroom"
	"gatecraft/world/classrules"
)

func TestParseCommand(t *testing.T) {
	// Each value is either the parsed fields or a part of the error.
	for line, expected := range map[string]string{
		"help Why: is it dark?":      "help||Why: is it dark?|",
		"KICK Ada Byron: lunch":      "kick|Ada Byron| lunch|",
		"gather":                     "gather|||",
		"assign not 2030-03-14":      "assign|||not 14 Mar 23:59",
		"assign not 2030-03-14 9:05": "assign|||not 14 Mar 09:05",
		"assign not 14/3":            "no deadline",
		"share : Ada":                "name first",
		"delete Ada":                 "console",
		"":                           "/help, /helped",
	} {
		request, err := classroom.ParseCommand(line, classrules.Teacher)
		actual := fmt.Sprintf("%s|%s|%s|%s", request.Action, request.Name, request.Text, request.Lab)
		if !request.Deadline.IsZero() {
			actual += request.Deadline.Format(" 2 Jan 15:04")
		}
		if err != nil && !strings.Contains(err.Error(), expected) || err == nil && actual != expected {
			t.Errorf("/%s gives %q and %v, expected %q", line, actual, err, expected)
		}
	}
}
