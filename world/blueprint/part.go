package blueprint

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// part is all that a legend line says.
type part struct {
	world.Block
	source designSource
	// piece is the one block of a chip that the symbol places, or wholeRow.
	piece int
	// isInner marks a labelled input or output that is no pin.
	isInner bool
}

const (
	wholeRow = -1

	defaultBits        = 8
	defaultButtonTicks = 20
)

// newPart returns what a kind means with no attributes.
func newPart(kind world.Kind) part {
	result := newPartFromBlock(world.Block{Kind: kind})
	switch kind {
	case world.Clock:
		result.Every = 1
	case world.Button:
		result.Every = defaultButtonTicks
	case world.Tap:
		result.Width = 1
	case world.Number, world.Display:
		result.Width = defaultBits
	}
	return result
}

// newPartFromBlock returns the part for block. The first block of a chip stands for its whole row.
func newPartFromBlock(block world.Block) part {
	if block.Piece > 0 {
		return part{Block: block, piece: int(block.Piece)}
	}
	return part{Block: block, piece: wholeRow}
}

func (p part) isPin() bool { return isPin(p.Kind) && p.Label != "" && !p.isInner }

// ParseBlock reads "KIND ATTRIBUTE…", as in a legend. It refuses what needs a section or a file.
func ParseBlock(text string) (world.Block, error) {
	parsed, err := new(fileParser).readPart(text)
	return parsed.Block, err
}

func (f *fileParser) readPart(text string) (part, error) {
	word, text := cutWord(text)
	if word == "" {
		return part{}, errors.New("the kind of block is missing: write it after =, as in A = switch")
	}
	kind, ok := world.ParseKind(word)
	if !ok {
		return part{}, fmt.Errorf("%s is not a kind of block: write one of %s", quoteTruncated(word), world.KindNames())
	}
	result := newPart(kind)
	var attributeNames []string
	for text = strings.TrimLeft(text, " \t"); text != ""; text = strings.TrimLeft(text, " \t") {
		name, rest, err := readAttribute(&result, text)
		if err != nil {
			return result, err
		}
		if slices.Contains(attributeNames, name) {
			return result, fmt.Errorf("%s is given twice: remove one", name)
		}
		attributeNames = append(attributeNames, name)
		text = rest
	}
	if kind.Role().HasFront() && !slices.Contains(attributeNames, "facing") {
		return result, fmt.Errorf("%v has a front: add facing= with %s", kind, directionNames)
	}
	if isChip(kind) {
		var err error
		if result.Design, err = f.resolveDesign(kind, result.source); err != nil {
			return result, err
		}
		result.Piece = uint16(max(result.piece, 0))
	}
	return result, result.Check()
}

// readAttribute applies the attribute with which text starts.
func readAttribute(target *part, text string) (name, rest string, err error) {
	word, rest := cutWord(text)
	name, _, hasValue := strings.Cut(word, "=")
	i := slices.IndexFunc(attributes[:], func(attribute attribute) bool { return strings.EqualFold(attribute.name, name) })
	if i < 0 {
		return "", "", newUnknownAttributeError(word, target.Block)
	}
	attribute := &attributes[i]
	value := ""
	switch {
	case !attribute.appliesTo(target.Kind):
		err = fmt.Errorf("%v takes no %q, which is for %s: remove it", target.Kind, attribute.name, attribute.kindNames)
	case attribute.isFlag && hasValue:
		err = fmt.Errorf("%q takes no value: write it alone, or leave it out", attribute.name)
	case !attribute.isFlag && !hasValue:
		err = fmt.Errorf("%s needs a value: write %[1]s=VALUE, with no spaces around =", attribute.name)
	case hasValue:
		value, rest, err = cutValue(text[len(name)+1:])
	}
	if err != nil {
		return "", "", err
	}
	return attribute.name, rest, attribute.parse(target, value)
}

func newUnknownAttributeError(word string, block world.Block) error {
	if word[0] == '#' {
		return errInlineComment
	}
	var names []string
	for _, attribute := range attributes {
		switch {
		case !attribute.appliesTo(block.Kind) && block.Kind != world.Air:
		case attribute.isFlag:
			names = append(names, attribute.name)
		default:
			names = append(names, attribute.name+"=")
		}
	}
	advice := "write one of " + strings.Join(names, ", ")
	if block.Label != "" {
		advice += `, and put a label that holds spaces in straight double quotes, as in label="Carry out"`
	}
	return fmt.Errorf("%s is not an attribute: %s", quoteTruncated(word), advice)
}

// FormatBlock is the inverse of ParseBlock. Of a chip's design it gives only the name.
func FormatBlock(block world.Block) string {
	formatted := newPartFromBlock(block)
	if block.Design != nil {
		formatted.source = getDesignSource(block.Design)
		if memory := block.Design.Memory; memory != nil && needsContentsSection(memory) {
			formatted.source.words, _ = hexfile.FormatCompact(memory, ",", math.MaxInt)
		}
	}
	return formatted.format()
}

func (p part) format() string {
	text := p.Kind.String()
	for _, attribute := range attributes {
		if !attribute.appliesTo(p.Kind) {
			continue
		}
		switch value, needed := attribute.format(p); {
		case !needed:
		case attribute.isFlag:
			text += " " + attribute.name
		default:
			text += " " + attribute.name + "=" + formatValue(value)
		}
	}
	return text
}
