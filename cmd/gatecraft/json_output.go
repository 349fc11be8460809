package main

import (
	"encoding/json"
	"os"
	"strings"
	"sync/atomic"
)

// jsonPrinted is set once standard output has its JSON object. Scripts rely on there being exactly one.
var jsonPrinted atomic.Bool

// printJSON writes value to standard output as the command's one JSON object.
func printJSON[T any](value T) error {
	err := json.NewEncoder(os.Stdout).Encode(value)
	if err == nil {
		jsonPrinted.Store(true)
	}
	return err
}

// errorReport is the JSON object of a command that fails without a result.
type errorReport struct {
	Error string `json:"error"`
}

// printJSONError prints err as an [errorReport] if args ask for JSON and the command has printed none.
func printJSONError(args []string, err error) {
	if hasJSONFlag(args) && !jsonPrinted.Load() {
		_ = printJSON(errorReport{Error: truncateErrorLines(err)}) // Standard error has the same text.
	}
}

// hasJSONFlag reports whether args enable --json. It does not use the parser, which stops at the first usage error.
func hasJSONFlag(args []string) bool {
	enabled := false
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, value, _ := strings.Cut(arg, "=")
		if name == "--json" {
			value = strings.ToLower(value)
			enabled = value != "false" && value != "no" && value != "0"
		}
	}
	return enabled
}
