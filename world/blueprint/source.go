package blueprint

import (
	"cmp"
	"errors"
	"fmt"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// designSource is what a legend line says about a design.
type designSource struct {
	// section names a chip's definition or a memory's contents. Those may be in words or a file instead.
	section, words, file string
	// top chooses a module in the file of a chip.
	top                   string
	addressBits, dataBits int
	byteOrder             hexfile.ByteOrder
}

// getDesignSource names a chip by its own name. It gives a memory's words only if they fit a legend line.
func getDesignSource(design *world.Design) designSource {
	memory := design.Memory
	if memory == nil {
		return designSource{section: design.Name}
	}
	source := designSource{addressBits: memory.AddressBits, dataBits: memory.DataBits}
	if !needsContentsSection(memory) {
		source.words = hexfile.FormatWords(memory, 0, memory.CountWords(), ",")
	}
	return source
}

func needsContentsSection(memory *world.Memory) bool {
	return memory.CountWords() > hexfile.WordsPerLine
}

type memoryKey struct {
	kind world.Kind
	designSource
}

func (f *fileParser) resolveDesign(kind world.Kind, source designSource) (*world.Design, error) {
	if kind == world.Chip {
		return f.resolveChip(source)
	}
	key := memoryKey{kind, source}
	if known := f.memories[key]; known != nil {
		return known, nil
	}
	contents, err := f.resolveContents(source)
	if err != nil {
		return nil, err
	}
	shape := world.Memory{
		AddressBits: cmp.Or(source.addressBits, defaultBits), DataBits: cmp.Or(source.dataBits, defaultBits),
	}
	design, err := contents.NewMemory(kind, shape, source.byteOrder)
	if err != nil {
		return nil, err
	}
	f.contentsBytes += design.Memory.Contents.CountBytes()
	if f.contentsBytes > MaxBytes {
		return nil, fmt.Errorf("the contents of the memories in a blueprint may take at most %d MiB: split it into pieces",
			MaxBytes>>20)
	}
	if f.memories == nil {
		f.memories = map[memoryKey]*world.Design{}
	}
	f.memories[key] = design
	return design, nil
}

// resolveSection parses and returns the section called name, which must be of the given kind. A netlist counts as a
// chip.
func (f *fileParser) resolveSection(name, kind string) (*section, error) {
	section := f.sections[name]
	if section == nil || (section.kind == contentsKeyword) != (kind == contentsKeyword) {
		return nil, fmt.Errorf(`there is no section "%s %.80s": define it above the main legend of a blueprint`, kind, name)
	}
	return section, f.readSection(section)
}

func (f *fileParser) resolveContents(source designSource) (*hexfile.File, error) {
	switch source.section + source.words + source.file {
	case source.words:
		contents, err := hexfile.Parse("words", []byte(source.words))
		if hexErr, ok := errors.AsType[*hexfile.Error](err); ok {
			err = hexErr.Err
		}
		return contents, err
	case source.file:
		return f.loadContents(source.file)
	case source.section:
		section, err := f.resolveSection(source.section, contentsKeyword)
		if err != nil {
			return nil, err
		}
		return section.contents, nil
	default:
		return nil, errors.New("a memory is filled in one way: keep one of words=, contents= and file=")
	}
}

// loadContents reads the hex file name in the blueprint's directory.
func (f *fileParser) loadContents(name string) (*hexfile.File, error) {
	if f.directory == "" {
		return nil, errors.New("file= works only in a blueprint that is read from a folder: give the words with words= or " +
			"contents=")
	}
	path, err := f.locateFile(name)
	if err != nil {
		return nil, err
	}
	return hexfile.Load(path)
}
