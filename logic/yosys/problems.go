package yosys

import (
	"fmt"
	"slices"
	"strings"
)

const (
	maxListedProblems = 50
	maxProblemLength  = 1000
)

// problemList collects the reasons why a design cannot be simulated, so that one error names them all.
type problemList struct {
	messages    []string
	isTruncated bool
}

func (p *problemList) addProblem(message string) {
	message = fmt.Sprintf("%.*s", maxProblemLength, message)
	switch {
	case slices.Contains(p.messages, message):
	case len(p.messages) == maxListedProblems:
		p.isTruncated = true
	default:
		p.messages = append(p.messages, message)
	}
}

// toError returns nil if there is no problem.
func (p *problemList) toError(moduleName string) error {
	if len(p.messages) == 0 {
		return nil
	}
	list := strings.Join(p.messages, "\n  ")
	if p.isTruncated {
		list += fmt.Sprintf("\n  and more than these %d problems", maxListedProblems)
	}
	return fmt.Errorf("the module %s cannot be simulated:\n  %s", moduleName, list)
}
