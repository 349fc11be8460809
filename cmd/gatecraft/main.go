// Gatecraft is a multiplayer voxel world in which people build working logic circuits.
// This is its one program; docs/commands.md describes the commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"gatecraft/cmd/gatecraft/terminal"
	"gatecraft/server/offload"
)

// The exit statuses that scripts rely on, beside 0.
const (
	exitFailed    = 1
	exitCannotRun = 2
)

// checkFailure is the error of a check that ran and failed. If it is empty, the result has said why.
type checkFailure string

func (f checkFailure) Error() string { return string(f) }

type rootCommand struct {
	Version kong.VersionFlag `help:"Print the version."`

	Play       playCommand       `cmd:"" default:"withargs" help:"Open the game. With no link or world, show the start screen."`
	Demo       demoCommand       `cmd:"" help:"Watch two headless players build and read a circuit. Needs no display."`
	Serve      serveCommand      `cmd:"" help:"Run a server that others can join, creating the world if need be."`
	Console    consoleCommand    `cmd:"" help:"Open the teacher's console of a running server in your browser."`
	Worker     workerCommand     `cmd:"" help:"Simulate constructs for servers."`
	Broker     brokerCommand     `cmd:"" help:"Run a NATS server, for workers and for a cluster of servers."`
	Check      checkCommand      `cmd:"" help:"Test a circuit against a table, on its own or in a live world."`
	Paste      pasteCommand      `cmd:"" help:"Paste a blueprint or a netlist into a live world."`
	Export     exportCommand     `cmd:"" help:"Print a box of a world as a blueprint."`
	Bench      benchCommand      `cmd:"" help:"Time a circuit on random inputs."`
	Table      tableCommand      `cmd:"" help:"Print a circuit's truth table."`
	Convert    convertCommand    `cmd:"" help:"Write a circuit as Verilog."`
	Compile    compileCommand    `cmd:"" help:"Show what each pass makes of a circuit as a chip."`
	Bots       botsCommand       `cmd:"" help:"Run headless players on a server."`
	Experiment experimentCommand `cmd:"" help:"Measure how circuits and players scale, and write a report."`
	Roster     rosterCommand     `cmd:"" help:"Look after a class's roster."`
	Lab        labCommand        `cmd:"" help:"Look after labs."`
	Doctor     doctorCommand     `cmd:"" help:"Find out why a link does not get you in."`
	World      worldCommand      `cmd:"" help:"Look after a world's folder."`
}

func main() { os.Exit(run(os.Args[1:])) }

func newParser(ctx context.Context) *kong.Kong {
	return kong.Must(&rootCommand{},
		kong.Name("gatecraft"),
		kong.Description("A multiplayer voxel world in which you build working logic circuits."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		flagVariables,
	)
}

func run(args []string) int {
	// quic-go would otherwise tell every user to raise a system limit that play does not need.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)
	defer terminal.WaitBeforeExit(ctx.Done())

	parser := newParser(ctx)
	if len(args) == 0 && os.Getenv(offload.LambdaVariable) != "" {
		args = []string{"worker", "--lambda"}
	}
	command, err := parseArguments(parser, args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "gatecraft: %v\nRun \"gatecraft --help\", or add --help to a "+
			"command, to see what it takes.\n", truncateErrorLines(err))
		printJSONError(args, err)
		return exitCannotRun
	}
	err = command.Run()
	if err == nil {
		return 0
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err.Error() != "" {
		fmt.Fprintln(os.Stderr, "gatecraft:", truncateErrorLines(err))
		printJSONError(args, err)
	}
	if _, failed := errors.AsType[checkFailure](err); failed {
		return exitFailed
	}
	return exitCannotRun
}

// maxErrorLineBytes is the most bytes that are printed of a line of an error, which may quote a word of any length.
const maxErrorLineBytes = 2000

// truncateErrorLines returns the text of err without the middle of each line that is too long. The start of a line
// gives the location, and its end the remedy.
func truncateErrorLines(err error) string {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		if len(line) > maxErrorLineBytes {
			lines[i] = strings.ToValidUTF8(line[:maxErrorLineBytes/2]+"…"+line[len(line)-maxErrorLineBytes/2:], "")
		}
	}
	return strings.Join(lines, "\n")
}
