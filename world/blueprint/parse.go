package blueprint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatecraft/world"
)

const (
	formatName    = "gatecraft blueprint"
	formatVersion = "1"
	headerLine    = formatName + " " + formatVersion

	airSymbol    = "."
	wireSymbol   = "+"
	layerKeyword = "layer"
)

var errInlineComment = errors.New("a comment takes a whole line and no symbol starts with #: move the comment to a " +
	"line of its own")

// readBody reads a legend and its layers.
func (f *fileParser) readBody(body lineScanner, inChip bool) (*Blueprint, error) {
	parser := parser{
		Blueprint:       &Blueprint{name: f.name},
		file:            f,
		inChip:          inChip,
		symbols:         map[string]uint32{},
		layerStartLines: map[int32]int{},
	}
	parser.defineSymbol(airSymbol, newPart(world.Air))
	parser.defineSymbol(wireSymbol, newPart(world.Wire))
	for len(body.text) > 0 {
		line := body.readLine()
		parser.line = body.line
		if err := parser.readLine(line); err != nil {
			return nil, wrapLineError(parser.name, parser.line, err)
		}
	}
	if err := parser.expandChips(); err != nil {
		return nil, err
	}
	slices.SortFunc(parser.rows, compareRows)
	return parser.Blueprint, nil
}

func compareRows(a, b row) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.z, b.z)) }

type parser struct {
	*Blueprint
	line   int
	file   *fileParser
	inChip bool
	// symbols gives each symbol's index in the legend.
	symbols map[string]uint32
	// byteSymbols has the legend index plus one of each one-byte symbol. Nearly every cell of a large file is such a
	// word.
	byteSymbols [256]uint32
	// layerStartLines gives the line on which each layer began.
	layerStartLines map[int32]int
	// y and z are the position of the next row.
	y, z    int32
	scratch []cell
}

func (p *parser) readLine(line []byte) error {
	first, rest := cutWord(line)
	second, definition := cutWord(rest)
	switch {
	case len(first) == 0 || first[0] == '#':
		return nil
	case string(second) == "=":
		return p.readLegend(string(first), string(definition))
	case bytes.EqualFold(first, []byte(layerKeyword)) && !p.isDefined(first):
		return p.readLayer(rest)
	case isSectionKeyword(first) && !p.isDefined(first):
		return errors.New(
			`sections come one after another, above the main legend: close each with "end", or move this one up`,
		)
	case len(p.layerStartLines) > 0:
		return p.readRow(line)
	case bytes.ContainsRune(line, '='):
		return errors.New("write a legend line as SYMBOL = KIND, with a one-word symbol and spaces around =")
	default:
		return errors.New(
			`this is neither a legend line nor in a layer: write SYMBOL = KIND, or put "layer 0" above the first row`,
		)
	}
}

func checkVersion(line []byte) error {
	product, rest := cutWord(line)
	format, rest := cutWord(rest)
	version, rest := cutWord(rest)
	extra, _ := cutWord(rest)
	switch {
	case !strings.EqualFold(string(product)+" "+string(format), formatName) || len(version) == 0 || len(extra) > 0:
		return fmt.Errorf("a blueprint starts with the line %q, and this file starts "+
			"with %s", headerLine, quoteTruncated(line))
	case string(version) != formatVersion:
		return fmt.Errorf("this Gatecraft reads blueprints of version %s, not %s: use a newer one",
			formatVersion, quoteTruncated(version))
	}
	return nil
}

func (p *parser) readLegend(symbol, definition string) error {
	i, defined := p.symbols[symbol]
	switch {
	case len(p.layerStartLines) > 0:
		return errors.New("the legend comes before the layers: move this line above the first layer")
	case symbol == airSymbol || symbol == wireSymbol:
		return fmt.Errorf("%q always means %v: choose another symbol", symbol, p.legend[i].Kind)
	case symbol == layerKeyword || p.inChip && strings.EqualFold(symbol, endKeyword) || symbol == "=":
		return fmt.Errorf("%q cannot be a symbol: choose another", symbol)
	case defined:
		return fmt.Errorf("%s is already defined on line %d: choose another symbol", quoteTruncated(symbol), p.legend[i].line)
	case len(p.legend) == MaxSymbols+len(airSymbol+wireSymbol):
		return fmt.Errorf("a legend may define at most %d symbols: split the blueprint into pieces", MaxSymbols)
	}
	block, err := p.file.readPart(definition)
	if err != nil {
		return err
	}
	p.defineSymbol(symbol, block)
	return nil
}

func (p *parser) defineSymbol(symbol string, block part) {
	i := uint32(len(p.legend))
	p.legend = append(p.legend, legendEntry{symbol: symbol, part: block, line: p.line})
	p.symbols[symbol] = i
	if len(symbol) == 1 {
		p.byteSymbols[symbol[0]] = i + 1
	}
}

func (p *parser) isDefined(symbol []byte) bool {
	_, ok := p.symbols[string(symbol)]
	return ok
}

func (p *parser) readLayer(height []byte) error {
	y, err := strconv.ParseInt(string(bytes.Trim(height, " \t")), 10, 32)
	if err != nil || y < -MaxLayer || y > MaxLayer {
		return fmt.Errorf(`write "layer" and one whole number from %d to %d, as in "layer 0"`, -MaxLayer, MaxLayer)
	}
	p.y = int32(y)
	p.z = 0
	if line, ok := p.layerStartLines[p.y]; ok {
		return fmt.Errorf("layer %d already began on line %d: join the two, or give this one another height", y, line)
	}
	p.layerStartLines[p.y] = p.line
	return nil
}

func (p *parser) readRow(line []byte) error {
	if p.z == MaxSpan {
		return fmt.Errorf("a layer may have at most %d rows, the width of the world: split the blueprint into "+
			"pieces", MaxSpan)
	}
	cells := p.scratch[:0]
	for x := int32(0); ; x++ {
		var word []byte
		word, line = cutWord(line)
		if len(word) == 0 {
			break
		}
		if x == MaxSpan {
			return fmt.Errorf("a row may have at most %d cells, the width of the world: split the blueprint into "+
				"pieces", MaxSpan)
		}
		i := p.byteSymbols[word[0]] - 1
		ok := p.byteSymbols[word[0]] != 0
		if len(word) > 1 {
			i, ok = p.symbols[string(word)]
		}
		if !ok {
			return p.newUnknownSymbolError(word, x)
		}
		entry := &p.legend[i]
		if entry.Kind == world.Air {
			continue
		}
		entry.useCount++
		switch entry.useCount {
		case 1:
			entry.firstPos = world.Pos{X: x, Y: p.y, Z: p.z}
		case 2:
			entry.secondLine = p.line
		}
		cells = append(cells, cell{x, i})
	}
	if err := p.file.addBlockCount(len(cells)); err != nil {
		return err
	}
	if len(cells) > 0 {
		p.rows = append(p.rows, row{p.y, p.z, p.line, slices.Clone(cells)})
	}
	p.scratch = cells
	p.z++
	return nil
}

func (p *parser) newUnknownSymbolError(word []byte, x int32) error {
	if word[0] == '#' {
		return errInlineComment
	}
	advice := "define it above the first layer, as SYMBOL = KIND"
	similarIndex := slices.IndexFunc(
		p.legend,
		func(entry legendEntry) bool { return strings.EqualFold(entry.symbol, string(word)) },
	)
	if similarIndex >= 0 {
		advice = fmt.Sprintf("case matters, so write %s or %s", quoteTruncated(p.legend[similarIndex].symbol), advice)
	} else if !slices.ContainsFunc(word, func(character byte) bool { return p.byteSymbols[character] == 0 }) {
		advice = "put a space between cells, or " + advice
	}
	return fmt.Errorf("%s, cell %d of this row, is not in the legend: %s", quoteTruncated(word), x+1, advice)
}
