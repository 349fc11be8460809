package lab

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gatecraft/world"
	"gatecraft/world/labdata"
)

// ValidationError is the error of a lab that parses, but whose tests reject its solution or accept a wrong answer.
type ValidationError string

func (u ValidationError) Error() string { return string(u) }

// Solution returns the blocks of the lab's solution.
func (l *Lab) Solution() *world.Batch { return l.solution.blocks }

// Verify checks that the solution passes, and that the tests reject the starting plot and every wrong answer. It
// returns the solution's report. The error wraps a [ValidationError] for each problem, or is ctx.Err().
func (l *Lab) Verify(ctx context.Context) (labdata.Report, error) {
	var problems []error
	addProblem := func(a answer, description string) {
		problems = append(problems, ValidationError(a.location+": "+a.name+" "+description))
	}
	solutionOutcome, err := l.checkAnswer(ctx, l.solution.blocks)
	if err != nil {
		return solutionOutcome.Report, err
	}
	if !solutionOutcome.Passed {
		addProblem(l.solution, "fails: "+l.explainFailure(solutionOutcome))
	}
	for i, a := range append([]answer{{"the starting plot", l.location, l.view.Start()}}, l.wrongAnswers...) {
		// The starting plot may lack a pin for the student to add. A wrong answer that lacks one does not exercise the
		// tests.
		if _, problem := l.buildPlan(a.blocks); problem != "" && i > 0 {
			addProblem(a, "never reaches the tests: "+problem)
		} else if r, err := l.runTests(ctx, a.blocks); err != nil {
			return solutionOutcome.Report, err
		} else if r.Passed {
			addProblem(a, "passes: add a test that it fails")
		}
	}
	return solutionOutcome.Report, errors.Join(problems...)
}

// explainFailure describes the first failure in r for the lab's author.
func (l *Lab) explainFailure(r checkOutcome) string {
	switch {
	case r.Problem != "":
		return r.Problem
	case len(r.Failures) == 0:
		return fmt.Sprintf(
			"%d of %d hidden rows are wrong, the first on line %d",
			r.HiddenFailed,
			r.HiddenRows,
			r.firstHiddenFailureLine,
		)
	}
	var wrong []string
	for _, m := range r.Failures[0].Wrong {
		wrong = append(wrong, fmt.Sprintf("%s: expected %s, actual %s", m.Name, m.Expected, m.Actual))
	}
	return fmt.Sprintf("on line %d, %s", l.visibleRowLines[r.Failures[0].Row], strings.Join(wrong, "; "))
}
