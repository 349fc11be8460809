package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// negativeNumberPattern matches a value that kong would take for a short flag.
var negativeNumberPattern = regexp.MustCompile(`^-[0-9]`)

func parseArguments(parser *kong.Kong, rawArgs []string) (*kong.Context, error) {
	var args []string
	for _, arg := range rawArgs {
		last := len(args) - 1
		if last >= 0 && negativeNumberPattern.MatchString(arg) && strings.HasPrefix(args[last], "--") &&
			!strings.Contains(args[last], "=") {
			args[last] += "=" + arg
		} else {
			args = append(args, arg)
		}
	}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	// Any other word would go to play, as the address of a server.
	if len(args) > 0 && !strings.ContainsAny(args[0], "-.:/") && !slices.Contains(args, "--code") {
		var names []string
		for _, command := range parser.Model.Children {
			names = append(names, command.Name)
		}
		if !slices.Contains(names, args[0]) {
			return nil, fmt.Errorf("%q is no command: the commands are %s", args[0], strings.Join(names, ", "))
		}
	}
	return parser.Parse(args)
}
