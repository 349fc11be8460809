package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/activity"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/yosys"
)

type compileCommand struct {
	circuitFlags
	Dump string `placeholder:"PASS" help:"Print the circuit as this pass leaves it."`
}

func (*compileCommand) Help() string {
	return `Example:
  gatecraft compile adder.blueprint`
}

const (
	// skipIdleGroupsPass depends on a profile. A running design supplies its own, and this command takes one from
	// random inputs.
	skipIdleGroupsPass passes.Pass = "skip-idle-groups"
	// orderPass is the last stage, which orders the nodes into the program that the back ends run.
	orderPass passes.Pass = "order"
)

func (c *compileCommand) Run(ctx context.Context) error {
	def, err := circuit.LoadDef(ctx, c.Circuit, c.Top)
	if err != nil {
		return err
	}
	if yosys.IsSource(c.Circuit) {
		reportModule(def.Name)
	}
	start := time.Now()
	design, timedPartCount, err := chip.Lower(def)
	if err != nil {
		return err
	}
	flattenDuration := time.Since(start)
	stages := passes.Optimize(design)
	stages[0].Duration = flattenDuration
	design = stages[len(stages)-1].Design
	start = time.Now()
	program, err := machine.Compile(design)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Circuit, err)
	}
	orderDuration := time.Since(start)
	guarded := skipIdleGroups(program)
	stages = append(stages, guarded, passes.Stage{Pass: orderPass, Design: design, Duration: orderDuration})
	if passes.Pass(c.Dump) == orderPass {
		return program.Schedule().Dump(os.Stdout)
	}
	if c.Dump != "" {
		return dumpStage(stages, passes.Pass(c.Dump))
	}
	return printStages(stages, describeEvaluation(design, timedPartCount))
}

// skipIdleGroups returns the stage that [skipIdleGroupsPass] makes of the design of program.
func skipIdleGroups(program *machine.Program) passes.Stage {
	start := time.Now()
	design := program.Design()
	if design.HasState() {
		design = activity.SkipIdleGroups(design, circuit.ProfileRandomCycles(program))
	}
	return passes.Stage{Pass: skipIdleGroupsPass, Design: design, Duration: time.Since(start)}
}

// describeEvaluation says how design runs, beside a timed region of timedPartCount parts.
func describeEvaluation(design *rtl.Design, timedPartCount int) string {
	const inWords = "evaluated in words, by an interpreter at first and then as machine code."
	switch {
	case timedPartCount > 0:
		return fmt.Sprintf("It has a loop of gates or a clock that is not straight from a pin, so %d parts run tick by "+
			"tick. The rest is %s", timedPartCount, inWords)
	case design.HasState():
		return "It is " + inWords
	}
	return "It has no state, so many rows can be evaluated at once."
}

func dumpStage(stages []passes.Stage, pass passes.Pass) error {
	var names []string
	for _, stage := range stages {
		if stage.Pass == pass {
			return stage.Design.Dump(os.Stdout)
		}
		names = append(names, string(stage.Pass))
	}
	return fmt.Errorf("%q is no pass: the passes are %s", pass, strings.Join(names, ", "))
}

func printStages(stages []passes.Stage, evaluation string) error {
	var summary strings.Builder
	summary.WriteString("pass\toperations\tregisters\ttime\n")
	for _, stage := range stages {
		fmt.Fprintf(&summary, "%s\t%d\t%d\t%v\n", stage.Pass, stage.Design.CountOperations(),
			len(stage.Design.Registers), stage.Duration.Round(time.Microsecond))
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintf(out, "%s%s\n", summary.String(), evaluation); err != nil {
		return err
	}
	return out.Flush()
}
