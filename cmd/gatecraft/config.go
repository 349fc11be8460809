package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gatecraft/world/textfile"

	"github.com/alecthomas/kong"
	"github.com/pelletier/go-toml/v2"
)

// maxConfigBytes is the longest file of settings. A longer one is refused.
const maxConfigBytes = 64 << 10

// configFile is a flag that names a TOML file of the command's other flags.
type configFile string

// BeforeResolve is kong's hook for adding a source of values.
func (configFile) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path := fmt.Sprint(ctx.FlagValue(trace.Flag))
	values, err := readConfig(path)
	if err != nil {
		return err
	}
	var names []string
	for _, flag := range ctx.Selected().Flags {
		if flag != trace.Flag {
			names = append(names, flag.Name)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, key) {
			return fmt.Errorf("%s: %q is no setting: the settings are %s", path, key, strings.Join(names, ", "))
		}
	}
	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		value, ok := values[flag.Name]
		if !ok {
			return nil, nil
		}
		// A trial, so that the error can name the file.
		scratch := *flag.Value
		err := scratch.Parse(kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: value}),
			reflect.New(flag.Target.Type()).Elem())
		if err != nil {
			return nil, fmt.Errorf("in %s: %w", path, cmp.Or(errors.Unwrap(err), err))
		}
		return value, nil
	}))
	return nil
}

// readConfig returns each setting as it would be typed on the command line.
func readConfig(path string) (map[string]string, error) {
	text, err := textfile.Read(path, maxConfigBytes)
	if len(text) > maxConfigBytes {
		err = fmt.Errorf("%s: a file of settings may be at most %d KiB", path, maxConfigBytes>>10)
	} else if err == nil {
		text, err = textfile.Decode(path, text)
	}
	if err = cmp.Or(err, textfile.CheckKeys(path, text)); err != nil {
		return nil, err
	}
	var file map[string]any
	if err := toml.Unmarshal(text, &file); err != nil {
		if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := decodeErr.Position()
			path = fmt.Sprintf("%s:%d", path, line)
		}
		return nil, fmt.Errorf("%s: %w: write each setting as name = value, with text in quotes", path, err)
	}
	values := map[string]string{}
	for key, value := range file {
		values[strings.ReplaceAll(strings.ToLower(key), "_", "-")] = fmt.Sprint(value)
	}
	return values, nil
}
