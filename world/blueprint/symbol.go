package blueprint

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"gatecraft/world"
)

// symbolWidth is the width of the symbols that most blocks get, and the least width of a written cell.
const symbolWidth = 2

// initialsByKind holds the letter of each part whose first letter another part has.
var initialsByKind = map[world.Kind]string{world.Nand: "m", world.Nor: "r", world.Xnor: "e"}

var (
	arrowsByDirection = [...]string{
		world.East:  ">",
		world.West:  "<",
		world.North: "^",
		world.South: "v",
		world.Up:    "/",
		world.Down:  `\`,
	}
	labelSymbolPattern = regexp.MustCompile(`^[A-Z][A-Za-z0-9]?$`)
)

// assignSymbols gives every entry a symbol of its own. Where it can, a symbol depends on its block
// alone, so that a change in one place leaves the rest of the file as it was. Other blocks are
// numbered in the order of the legend.
func assignSymbols(legend []legendEntry) {
	isUsed := map[string]bool{"": true}
	for _, labelled := range []bool{false, true} {
		for i, entry := range legend {
			if symbol := getMnemonic(entry.Block); (entry.Label != "") == labelled && !isUsed[symbol] {
				legend[i].symbol = symbol
				isUsed[symbol] = true
			}
		}
	}
	counts := map[string]int{}
	for i := range legend {
		entry := &legend[i]
		// Mnemonics never pair a small letter with a digit, so these are free.
		if letter := getInitial(entry.Kind); entry.symbol == "" {
			counts[letter]++
			entry.symbol = letter + strconv.Itoa(counts[letter])
		}
	}
}

func getInitial(kind world.Kind) string { return cmp.Or(initialsByKind[kind], kind.String()[:1]) }

// getMnemonic returns the symbol that suggests a block, or "" if none does. Capitals mean on.
func getMnemonic(block world.Block) string {
	symbol := block.Kind.String()[:symbolWidth]
	switch {
	case labelSymbolPattern.MatchString(block.Label):
		return block.Label
	case block.Label != "":
		return ""
	case block.Kind == world.Wire && block.Color == world.Plain:
		return wireSymbol
	case block.Kind == world.Wire:
		return wireSymbol + block.Color.String()[:1]
	case block.Kind == world.Bus && block.Color == world.Plain:
		return "=="
	case block.Kind == world.Bus:
		return "=" + block.Color.String()[:1]
	case block.Kind == world.Bridge:
		return "%"
	case block.Kind.Role().IsGate() || block.Kind == world.Tap:
		symbol = getInitial(block.Kind) + arrowsByDirection[block.Facing]
	}
	if block.On {
		return strings.ToUpper(symbol[:1]) + symbol[1:]
	}
	return symbol
}
