package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gatecraft/client/bot"
	"gatecraft/experiments"
	"gatecraft/experiments/measure"
	"gatecraft/net/conit"
	"gatecraft/world"
)

type experimentCommand struct {
	Name  string `arg:"" help:"An experiment, or all."`
	Out   string `placeholder:"DIR" help:"The folder for the results."`
	Quick bool   `help:"Take about a minute per experiment, with fewer points and shorter windows."`
	Fresh bool   `help:"Replace this experiment's rows in the folder, rather than resuming."`
	List  bool   `help:"Print the points and measure nothing."`

	Only    *regexp.Regexp `placeholder:"REGEXP" help:"Measure only the points whose names match."`
	Repeats *int           `placeholder:"N" help:"Runs of each point."`
	WarmUp  *time.Duration `placeholder:"D" help:"How long the bots play, once all have joined, before a run is measured."`
	Window  *time.Duration `placeholder:"D" help:"How long a run is measured."`
	Seed    int64          `default:"1" placeholder:"S" help:"The seed of the first repeat's world and bots (default ${default})."`

	Players       countList     `placeholder:"N,N" help:"The numbers of bots to try on each load."`
	Circuits      countList     `placeholder:"N,N" help:"The numbers of circuits to try on each load that has any."`
	Model         string        `placeholder:"NAME" help:"How the bots behave, as in the bots command."`
	Area          *int          `placeholder:"BLOCKS" help:"The side of the bots' square."`
	Radius        *int          `placeholder:"CHUNKS" help:"How far the bots see (default ${botRadius})."`
	LogicInterval logicInterval `placeholder:"DURATION" help:"The time between logic ticks."`
	ConitPolicy   conit.Policy  `placeholder:"NAME" help:"The policy of loads that name none: ${policies}."`
	ConitBudget   *int          `placeholder:"KB_PER_S" help:"The traffic that policies steer toward (default ${budget})."`

	Server  *linkFlag  `placeholder:"LINK" help:"Measure this running server. The teacher's link lets the bots start spread out."`
	Metrics *url.URL   `placeholder:"URL" help:"The address of that server's metrics."`
	Config  configFile `placeholder:"FILE" help:"A TOML file of these flags, such as players = [100, 200]. The command line wins."`
}

func (*experimentCommand) Help() string {
	return `The experiments are ` + strings.Join(experiments.Names(), ", ") + `.
Each writes DIR/NAME.csv and a manifest, and DIR/report.html covers them all. A flag that is left out keeps the
experiment's own value. Run an interrupted command again to finish it.

Examples:
  gatecraft experiment all --out results --quick
  gatecraft experiment headline --out try --only yardstick --players 600 --repeats 1`
}

func (c *experimentCommand) Run(ctx context.Context) error {
	runner := experiments.Runner{Name: c.Name, Dir: c.Out, Fresh: c.Fresh, Progress: os.Stderr}
	var err error
	if runner.Settings, err = c.buildSettings(); err != nil {
		return err
	}
	if c.List {
		points, err := runner.List()
		return errors.Join(err, printLines(points))
	}
	if c.Out == "" {
		return errors.New("give a folder for the results with --out DIR")
	}
	outcome, err := runner.Run(ctx)
	if err != nil {
		return err
	}
	switch err := printLines(outcome.Files); {
	case err != nil || outcome.Failed == 0:
		return err
	case outcome.Failed == outcome.Runs:
		return errors.New("every run failed, so nothing was measured")
	}
	return checkFailure(fmt.Sprintf("%d of %d runs failed: the same command tries them "+
		"again", outcome.Failed, outcome.Runs))
}

func printLines(lines []string) error {
	for _, line := range lines {
		if _, err := fmt.Println(line); err != nil {
			return err
		}
	}
	return nil
}

func (c *experimentCommand) buildSettings() (experiments.Settings, error) {
	var errs []error
	rejectIf := func(isInvalid bool, message string) {
		if isInvalid {
			errs = append(errs, errors.New(message))
		}
	}
	checkOptionalInt := func(flag string, value *int, maxValue int) int {
		if value == nil {
			return 0
		}
		errs = append(errs, checkRange(flag, *value, 1, maxValue))
		return *value
	}
	result := experiments.Settings{
		Quick: c.Quick, Seed: c.Seed, Only: c.Only, Repeats: checkOptionalInt("--repeats", c.Repeats, 1000), WarmUp: c.WarmUp,
		Players: c.Players, Circuits: c.Circuits,
		Changes: experiments.Changes{
			Model:         c.Model,
			Area:          checkOptionalInt("--area", c.Area, 2*world.Extent),
			Radius:        checkOptionalInt("--radius", c.Radius, world.MaxViewRadius),
			LogicInterval: time.Duration(c.LogicInterval),
			Policy:        c.ConitPolicy,
			Budget:        checkOptionalInt("--conit-budget", c.ConitBudget, 100_000_000),
		},
	}
	for _, count := range c.Players {
		checkOptionalInt("--players", &count, bot.MaxCount)
	}
	rejectIf(c.WarmUp != nil && *c.WarmUp < 0, "--warm-up cannot be negative")
	if c.Window != nil {
		result.Window = *c.Window
		rejectIf(result.Window < world.Tick, "--window must be at least a tick of 50ms")
	}
	rejectIf(
		c.Model != "" && !slices.Contains(bot.Models(), c.Model),
		"--model must be one of "+strings.Join(bot.Models(), ", "),
	)
	rejectIf(
		(c.Server == nil) != (c.Metrics == nil),
		`--server and --metrics go together: a server prints its metrics' address after "metrics:"`,
	)
	if c.Server != nil && c.Metrics != nil {
		result.Server = &measure.Server{Link: c.Server.Link, Metrics: c.Metrics.String()}
		rejectIf(c.Circuits != nil || result.LogicInterval != 0 || result.Policy != "" || result.Budget != 0,
			"a running server keeps its own circuits, logic interval and conit settings: give those flags to serve")
	}
	return result, errors.Join(errs...)
}

// countList is a list of positive numbers: "10,20" on the command line, or an array in a file.
type countList []int

func (c *countList) UnmarshalText(text []byte) error {
	errInvalid := fmt.Errorf("%q is no list of numbers from 1 up, such as 100,200", text)
	*c = nil
	for _, word := range strings.FieldsFunc(string(text),
		func(character rune) bool { return strings.ContainsRune("[], ", character) }) {
		count, err := strconv.ParseInt(word, 10, 32)
		if err != nil || count < 1 {
			return errInvalid
		}
		*c = append(*c, int(count))
	}
	if *c == nil {
		return errInvalid
	}
	return nil
}
