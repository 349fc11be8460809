package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/table"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// MaxParts is the maximum number of parts in an answer that passes, including those in its chips but not wires.
const MaxParts = 1 << 16

const (
	emptyPlotMessage    = "The plot is empty. Lay the lab out again, and build between its pins."
	nothingBuiltMessage = "Nothing is built yet. Place gates between the pins, and join them with wires."
	unsettledFormat     = "The circuit never settles in %s: %s. Look for an output that leads back to its own input."
	tooSlowMessage      = "The circuit takes too many steps to test. " +
		"Remove what it does not need, and look for gates that keep changing."
)

// Check tests a copy of blocks, starting from the state that they record. The same blocks always give the same report.
// The only error is ctx.Err().
func (l *Lab) Check(ctx context.Context, blocks *world.Batch) (labdata.Report, error) {
	outcome, err := l.checkAnswer(ctx, blocks)
	return outcome.Report, err
}

// checkOutcome is a report together with what only the lab's author may see.
type checkOutcome struct {
	labdata.Report
	// firstHiddenFailureLine is the line number of the first hidden row that failed.
	firstHiddenFailureLine int
}

func (l *Lab) checkAnswer(ctx context.Context, blocks *world.Batch) (checkOutcome, error) {
	r, err := l.runTests(ctx, blocks)
	switch n := countParts(blocks); {
	case n == 0:
		r.Problem = emptyPlotMessage
	case r.Problem == "" && n == len(l.view.Inputs)+len(l.view.Outputs):
		r.Passed = false
		r.Problem = nothingBuiltMessage
	}
	return r, err
}

func countParts(blocks *world.Batch) (n int) {
	for _, b := range blocks.Blocks {
		if b.Kind.Role() != world.RoleNone {
			n++
		}
	}
	return n
}

func (l *Lab) runTests(ctx context.Context, blocks *world.Batch) (r checkOutcome, err error) {
	r.HiddenRows = l.hiddenRowCount
	plan, problem := l.buildPlan(blocks)
	r.Problem = problem
	if problem != "" {
		return r, nil
	}
	def, err := compile.DescribeCircuit(plan.Name, plan.Blocks, plan.Inputs, plan.Outputs)
	if err != nil {
		return r, err
	}
	factory, err := newDeviceFactory(plan, def)
	if err != nil {
		return r, err
	}
	err = l.runVisible(ctx, factory.newDevice(), &r)
	if err == nil && r.Problem == "" && l.hidden != nil {
		err = l.runHidden(ctx, factory.newDevice(), &r)
	}
	if errors.Is(err, errWorkLimit) {
		r.Problem = tooSlowMessage
		err = nil
	}
	r.Passed = err == nil && r.Problem == "" && len(r.Failures)+r.HiddenFailed == 0
	if r.Passed {
		r.Gates = countGates(def)
		r.Delay = computeDelay(def)
	}
	return r, err
}

// buildPlan returns the circuit to test, or else a problem: a sentence for the student.
func (l *Lab) buildPlan(blocks *world.Batch) (plan circuit.Plan, problem string) {
	plan = circuit.Plan{Name: l.view.ID, Blocks: replaceTimedParts(blocks)}
	plan.Inputs, problem = l.getPinGroups()[0].findPositions(blocks)
	if problem != "" {
		return plan, problem
	}
	plan.Outputs, problem = l.getPinGroups()[1].findPositions(blocks)
	if problem != "" {
		return plan, problem
	}
	seen := map[*world.Design]bool{}
	for _, block := range blocks.Palette {
		if block.Design != nil && seen[block.Design] {
			continue
		}
		seen[block.Design] = true
		if name, container := l.findForbiddenPart(block); container != nil {
			return plan, fmt.Sprintf(
				"The chip %q has the part %s inside, which this lab does not allow. %s",
				block.Design.Name,
				strings.ToUpper(name),
				l.describeAllowedParts(),
			)
		} else if name != "" {
			return plan, fmt.Sprintf("This lab does not allow the part %s. %s", strings.ToUpper(name), l.describeAllowedParts())
		}
	}
	if parts, err := compile.PrepareBatch(plan.Blocks, MaxParts); parts > MaxParts {
		return plan, fmt.Sprintf(
			"The circuit has at least %d parts, with those in its chips, and a lab takes at most %d. "+
				"Remove what it does not need.",
			parts,
			MaxParts,
		)
	} else if err != nil {
		return plan, fmt.Sprintf("The circuit cannot be tested: %v.", err)
	}
	return plan, ""
}

func (l *Lab) describeAllowedParts() string {
	names := []string{"wires"}
	for _, kind := range l.view.Allowed {
		names = append(names, strings.ToUpper(kind.String()))
	}
	return "You may use " + strings.Join(names, ", ") + "."
}

// replaceTimedParts returns blocks with each clock and button replaced by a switch that is off, so that a report does
// not depend on when the copy was taken.
func replaceTimedParts(blocks *world.Batch) *world.Batch {
	replaced := &world.Batch{Palette: slices.Clone(blocks.Palette), Patches: blocks.Patches}
	for i, b := range replaced.Palette {
		if b.Kind.Role().IsTimed() {
			replaced.Palette[i] = world.Block{Kind: world.Switch, Label: b.Label}
		}
	}
	return replaced
}

func (l *Lab) runVisible(ctx context.Context, device table.Device, r *checkOutcome) error {
	result, err := l.visible.Check(ctx, device)
	if err != nil {
		return err
	}
	for _, f := range result.Failures {
		r.Failures = append(r.Failures, l.convertFailure(f))
	}
	if row := result.Unsettled; row != nil {
		f := l.convertFailure(table.Failure{Row: *row})
		if n := len(r.Failures); n == 0 || r.Failures[n-1].Row != f.Row {
			r.Failures = append(r.Failures, f)
		}
		r.Problem = describeUnsettled(result, fmt.Sprintf("row %d of the table", f.Row+1))
	}
	return nil
}

// describeUnsettled returns the problem of an answer that oscillated in the row of result that rowName names.
func describeUnsettled(result *table.Result, rowName string) string {
	cause := cmp.Or(result.OscillatingChip, "some gates keep turning each other on and off")
	return fmt.Sprintf(unsettledFormat, rowName, cause)
}

func (l *Lab) runHidden(ctx context.Context, device table.Device, r *checkOutcome) error {
	result, err := l.hidden.Check(ctx, device)
	if err != nil {
		return err
	}
	r.HiddenFailed = len(result.Failures)
	if r.HiddenFailed > 0 {
		r.firstHiddenFailureLine = result.Failures[0].Line
	}
	if result.Unsettled != nil {
		r.Problem = describeUnsettled(result, "a hidden test")
	}
	return nil
}

func (l *Lab) convertFailure(f table.Failure) labdata.Failure {
	failure := labdata.Failure{Row: slices.Index(l.visibleRowLines, f.Line)}
	for i, text := range l.view.Rows[failure.Row][:l.view.InputColumns] {
		// The only cell that is not a number is a pulse, which leaves its input at 0.
		number, _ := strconv.ParseUint(text, 0, 64)
		failure.Inputs = append(failure.Inputs, labdata.Value{Name: l.view.Heading[i], Text: text, Number: number})
	}
	for _, m := range f.Outputs {
		failure.Wrong = append(failure.Wrong, labdata.Mismatch(m))
	}
	return failure
}
