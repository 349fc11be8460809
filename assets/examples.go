package assets

import (
	"embed"
	"fmt"
	"path"
	"strings"
)

//go:embed examples/*.blueprint examples/*.csv
var examples embed.FS

// Example returns a file of an example circuit: its blueprint for "full-adder" or
// "full-adder.blueprint", and its test table for "full-adder.csv". The table of an example
// that has a clock part runs tick by tick, and ends in ".ticks.csv".
func Example(name string) ([]byte, error) {
	file := name
	if path.Ext(name) == "" {
		file += ".blueprint"
	}
	text, err := examples.ReadFile("examples/" + file)
	if err != nil {
		return nil, fmt.Errorf("there is no example %q: choose one of %s", name, strings.Join(ExampleNames(), ", "))
	}
	return text, nil
}

// ExampleNames lists the example circuits in alphabetical order.
func ExampleNames() []string { return listFileStems(examples, "examples", ".blueprint") }
