package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"gatecraft/client"
	"gatecraft/client/bot"
	"gatecraft/client/userdir"
	"gatecraft/net/conit"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/backup"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

// flagVariables puts the packages' own constants into the flags and their help.
var flagVariables = kong.Vars{
	"version":    formatVersion(),
	"port":       strconv.Itoa(transport.DefaultPort),
	"maxPlayers": strconv.Itoa(server.DefaultMaxPlayers),
	"backup":     backup.DefaultInterval.String(),
	"policy":     string(conit.DefaultPolicy),
	"policies":   strings.Join(conit.PolicyNames, ", "),
	"budget":     strconv.Itoa(conit.DefaultBudget / 1000),
	"radius":     strconv.Itoa(client.DefaultRadius),
	"botRadius":  strconv.Itoa(bot.DefaultRadius),
	"maxRadius":  strconv.Itoa(world.MaxViewRadius),
}

type positionFlag struct{ world.Pos }

func (p *positionFlag) UnmarshalText(text []byte) (err error) {
	p.Pos, err = world.ParsePos(string(text))
	return err
}

type linkFlag struct{ transport.Link }

func (l *linkFlag) UnmarshalText(text []byte) (err error) {
	l.Link, err = transport.ParseLink(string(text))
	return err
}

// joinAsTool joins the server of link without an avatar, which requires the teacher's link.
func joinAsTool(ctx context.Context, link transport.Link) (*client.Client, error) {
	options := client.Options{Link: link}
	if link.Fingerprint == "" {
		var err error
		if options.Home, err = userdir.DefaultPath(); err != nil {
			return nil, err
		}
	}
	return client.Join(ctx, options)
}

// joinLocalServer is [joinAsTool] for the server that has a world's directory open.
func joinLocalServer(ctx context.Context, directory string) (*client.Client, error) {
	teacher, err := worlddir.ReadTeacherLink(directory)
	if err != nil {
		return nil, err
	}
	return joinAsTool(ctx, teacher)
}

type logicInterval time.Duration

func (i *logicInterval) UnmarshalText(text []byte) error {
	duration, err := time.ParseDuration(string(text))
	if err != nil || server.CheckLogicInterval(duration) != nil {
		return fmt.Errorf("%w, not %q", server.ErrLogicInterval, text)
	}
	*i = logicInterval(duration)
	return nil
}

// checkRange returns an error that names flag unless value is from minValue to maxValue.
func checkRange[T int | int64](flag string, value, minValue, maxValue T) error {
	if value < minValue || value > maxValue {
		return fmt.Errorf("%s must be from %d to %d, not %d", flag, minValue, maxValue, value)
	}
	return nil
}

// printable is what a command prints: for people, or as one JSON object.
type printable interface{ Print(io.Writer) error }

type outputFlags struct {
	JSON bool `name:"json" help:"Print the result as one JSON object."`
}

func (o outputFlags) printResult(result printable) error {
	if o.JSON {
		return printJSON(result)
	}
	return result.Print(os.Stdout)
}
