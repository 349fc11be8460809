package blueprint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// The words that start and end sections.
const (
	chipKeyword     = "chip"
	netlistKeyword  = "netlist"
	contentsKeyword = "contents"
	endKeyword      = "end"
	// escapePrefix may start a line of a netlist, and is no part of it. It lets the line be "end".
	escapePrefix = "|"
)

// section defines a chip or a memory's contents, under a name that only this file knows.
type section struct {
	kind, name string
	// chipName is the chip's own name, if that differs. format is a netlist's.
	chipName, format string
	body             lineScanner

	isParsed bool
	design   *world.Design
	contents *hexfile.File
}

func isSectionKeyword(word []byte) bool {
	return slices.ContainsFunc(
		[]string{chipKeyword, netlistKeyword, contentsKeyword},
		func(keyword string) bool { return bytes.EqualFold(word, []byte(keyword)) },
	)
}

func isEndLine(line []byte) bool { return bytes.EqualFold(bytes.Trim(line, " \t"), []byte(endKeyword)) }

// cutSections removes the sections from the start of rest. They are read later, since one may use any other.
func (f *fileParser) cutSections(rest *lineScanner) (list []*section, err error) {
	f.sections = map[string]*section{}
	for {
		rest.skipComments()
		kind, header := cutWord(rest.peekLine())
		if second, _ := cutWord(header); !isSectionKeyword(kind) || string(second) == "=" {
			return list, nil
		}
		rest.readLine()
		section := &section{kind: strings.ToLower(string(kind)), body: *rest}
		if err := cmp.Or(section.readHeader(string(header)), section.cutBody(rest), f.addSection(section)); err != nil {
			return nil, wrapLineError(f.name, section.body.line, err)
		}
		list = append(list, section)
	}
}

func (s *section) readHeader(text string) (err error) {
	if s.name, text, err = cutValue(strings.TrimLeft(text, " \t")); err == nil && s.name == "" {
		return fmt.Errorf("the section has no name: write %s NAME", s.kind)
	}
	for err == nil && strings.Trim(text, " \t") != "" {
		word, _ := cutWord(text)
		key, value, _ := strings.Cut(strings.TrimLeft(text, " \t"), "=")
		key = strings.ToLower(key)
		switch {
		case key == "called" && s.kind != contentsKeyword && s.chipName == "":
			s.chipName, text, err = cutValue(value)
		case key == "format" && s.kind == netlistKeyword && s.format == "":
			s.format, text, err = cutValue(value)
		default:
			return fmt.Errorf("%s does not belong here: remove it, or put a name that holds spaces in "+
				"straight double quotes", quoteTruncated(word))
		}
	}
	return err
}

func (s *section) cutBody(rest *lineScanner) error {
	for len(rest.text) > 0 {
		if remainingBytes := len(rest.text); isEndLine(rest.readLine()) {
			s.body.text = s.body.text[:len(s.body.text)-remainingBytes]
			return nil
		}
	}
	return fmt.Errorf("this section is never closed: put a line with only %q after it", endKeyword)
}

var errTooManySections = fmt.Errorf("a blueprint may have at most %d sections: split it into pieces", MaxSections)

func (f *fileParser) addSection(section *section) error {
	if other := f.sections[section.name]; other != nil {
		return fmt.Errorf("%s is already defined on line %d: choose another name",
			quoteTruncated(section.name), other.body.line)
	} else if len(f.sections) == MaxSections {
		return errTooManySections
	}
	f.sections[section.name] = section
	return nil
}

// readSection reads a section once, however often it is used.
func (f *fileParser) readSection(section *section) (err error) {
	switch i := slices.Index(f.sectionStack, section.name); {
	case section.isParsed:
		return nil
	case i >= 0:
		return fmt.Errorf("a chip cannot hold itself, and here %s holds %s: take one out",
			strings.Join(f.sectionStack[i:], " holds "), section.name)
	case len(f.sectionStack) > world.MaxChipDepth+1:
		return fmt.Errorf("chips may be nested at most %d deep: unpack one of "+
			"those inside %s", world.MaxChipDepth, f.sectionStack[0])
	}
	f.sectionStack = append(f.sectionStack, section.name)
	switch section.kind {
	case chipKeyword:
		section.design, err = f.readChip(section)
	case netlistKeyword:
		section.design, err = f.readNetlist(section)
	default:
		section.contents, err = hexfile.Parse(section.name, section.body.text)
		if hexErr, ok := errors.AsType[*hexfile.Error](err); ok {
			err = wrapLineError(f.name, section.body.line+hexErr.Line, hexErr.Err)
		}
	}
	f.sectionStack = f.sectionStack[:len(f.sectionStack)-1]
	section.isParsed = true
	if err != nil {
		return wrapLineError(f.name, section.body.line, err)
	}
	return nil
}

func (f *fileParser) readChip(section *section) (*world.Design, error) {
	parsed, err := f.readBody(section.body, true)
	if err != nil {
		return nil, err
	}
	inputs, outputs, err := parsed.Pins()
	if err != nil {
		return nil, err
	}
	// In the middle of the world there is room for the widest chip.
	box := parsed.Bounds()
	origin := world.Pos{X: -(box.Min.X + box.Max.X) / 2, Y: -box.Min.Y, Z: -(box.Min.Z + box.Max.Z) / 2}
	blocks, err := parsed.Batch(origin)
	if err != nil {
		return nil, err
	}
	return world.PackChip(
		cmp.Or(section.chipName, section.name),
		blocks,
		TranslatePins(inputs, origin),
		TranslatePins(outputs, origin),
	)
}

func (f *fileParser) readNetlist(section *section) (*world.Design, error) {
	switch {
	case section.format == "":
		return nil, errors.New("the netlist has no format: add format=blif, bench, v, sv or json")
	case f.Netlist == nil:
		return nil, errors.New("a netlist cannot be used here: build the chip from blocks, or paste this blueprint with " +
			"gatecraft paste")
	}
	var text []byte
	for line := range bytes.Lines(section.body.text) {
		text = append(text, bytes.TrimPrefix(line, []byte(escapePrefix))...)
	}
	design, err := f.Netlist(cmp.Or(section.chipName, section.name),
		netlistKeyword+"."+strings.TrimPrefix(section.format, "."), text)
	if err != nil {
		return nil, fmt.Errorf("counting from the next line, %w", err)
	}
	return design, nil
}
