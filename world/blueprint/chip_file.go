package blueprint

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gatecraft/world"
)

// maxChipFiles bounds the files that a blueprint names as chips, since each may take a run of Yosys.
const maxChipFiles = 100

// resolveChip returns the design that the legend line of a chip names, as a section or as a file.
func (f *fileParser) resolveChip(source designSource) (*world.Design, error) {
	switch {
	case source.file != "" && source.section != "":
		return nil, errors.New("a chip has one design: keep one of name= and file=")
	case source.file != "":
		return f.loadChipFile(source)
	case source.top != "":
		return nil, errors.New("top= chooses a module in a file: add file=, or remove top=")
	case source.section == "":
		return nil, errors.New("a chip needs a design: add name= with the name of its section, or file=")
	}
	section, err := f.resolveSection(source.section, chipKeyword)
	if err != nil {
		return nil, err
	}
	return section.design, nil
}

func (f *fileParser) loadChipFile(source designSource) (*world.Design, error) {
	if known := f.chipFiles[source]; known != nil {
		return known, nil
	}
	if f.directory == "" || f.ChipFile == nil {
		return nil, errors.New("file= cannot be used here: write the chip as a blueprint with gatecraft convert, " +
			"and copy its netlist section")
	}
	if len(f.chipFiles) == maxChipFiles {
		return nil, fmt.Errorf("a blueprint may name at most %d files as chips: split it into pieces", maxChipFiles)
	}
	path, err := f.locateFile(source.file)
	if err != nil {
		return nil, err
	}
	design, err := f.ChipFile(path, source.top)
	if err != nil {
		return nil, err
	}
	if f.chipFiles == nil {
		f.chipFiles = map[designSource]*world.Design{}
	}
	f.chipFiles[source] = design
	return design, nil
}

// locateFile returns the path of the file name. That is confined to the blueprint's directory, symbolic links
// included, since the blueprint is untrusted.
func (f *fileParser) locateFile(name string) (path string, err error) {
	directory, err := os.OpenRoot(f.directory)
	if err != nil {
		return "", err
	}
	defer func() { _ = directory.Close() }()
	name = filepath.Clean(name)
	if info, err := directory.Stat(name); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("there is no file %s within the blueprint's folder: put it there", quoteTruncated(name))
	}
	return filepath.Join(f.directory, name), nil
}
