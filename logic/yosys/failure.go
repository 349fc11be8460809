package yosys

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	maxErrorBytes      = 2000
	maxQuotedLineRunes = 120
)

var sourcePositionPattern = regexp.MustCompile(`^` + standardInputName + `:(\d+)`)

// yosysError is an error message of Yosys, without the warnings before it.
type yosysError struct{ message string }

func (e *yosysError) Error() string { return e.message }

// parseFailure returns the error message in log as a [yosysError], or else exitError.
func parseFailure(exitError error, log string) error {
	errorIndex := strings.Index(log, "ERROR:")
	if errorIndex < 0 {
		return fmt.Errorf("yosys failed: %w\n%s", exitError, log[max(len(log)-maxErrorBytes, 0):])
	}
	return &yosysError{strings.TrimSpace(log[strings.LastIndex(log[:errorIndex], "\n")+1:])}
}

func (e *yosysError) isSyntaxError() bool { return strings.Contains(e.message, "syntax error") }

// findLineNumber returns the line of the source at which the error is, or 0 if it names none.
func (e *yosysError) findLineNumber() int {
	match := sourcePositionPattern.FindStringSubmatch(e.message)
	if match == nil {
		return 0
	}
	lineNumber, _ := strconv.Atoi(match[1]) // A number out of range matches no line.
	return lineNumber
}

// explain returns the error with the line of source that it names, and with advice. top is as for [Load].
func (e *yosysError) explain(sourceName string, source []byte, top string) error {
	text := fmt.Sprintf("%.*s", maxErrorBytes, strings.ReplaceAll(e.message, standardInputName, sourceName))
	remainingLines := e.findLineNumber()
	for line := range strings.Lines(string(source)) {
		remainingLines--
		if remainingLines == 0 {
			text += fmt.Sprintf("\nThe line is: %.*s", maxQuotedLineRunes, strings.TrimSpace(line))
			break
		}
	}
	switch {
	case e.isSyntaxError():
		text += "\nYosys reads only Verilog that can be synthesized: " +
			"put anything else between `ifndef SYNTHESIS and `endif."
	case top == "":
		text += "\nIf that is in a module that is not needed, such as a test bench, name the top module."
	}
	return fmt.Errorf("yosys: %s", text)
}
