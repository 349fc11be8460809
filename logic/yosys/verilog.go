package yosys

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The scripts keep words, memories and the hierarchy whole.
const (
	// checkingScript gives conflictWarning for each net that has several drivers, and leaves the design unchanged.
	// It first removes what the initial words of memories leave behind, which would slow the check down.
	checkingScript = "design -push-copy; delete t:$meminit*; insbuf; " +
		"proc_clean; proc_prune; proc_clean; check; design -pop; "
	// optimizingScript finds the enables of flip-flops. Without -keepdc, Yosys would choose the value of each x.
	// Collecting a memory merges its initial words, but also spells out each bit of a memory that has none.
	optimizingScript = "proc; opt_clean; memory_collect t:$meminit* %m; opt -keepdc; write_json"
	// bufferingScript is for nets with several drivers, of which opt loses some. It makes a cell of each
	// assignment, and runs only passes that keep those cells.
	bufferingScript = "insbuf; proc -noopt; opt_reduce; opt_dff -keepdc; write_json"
)

const (
	// standardInputName is Yosys's name for the source, which it reads from standard input.
	standardInputName = "<stdin>"
	// conflictWarning is part of a warning of the pass check. Yosys is told to stop at it.
	conflictWarning = "multiple conflicting drivers"
	// libraryDirectory is the working directory, in a spelling that marks the positions in the files found there.
	libraryDirectory = "././."
	maxLogBytes      = 16 << 20
	waitDelay        = time.Second
)

var errSeveralDrivers = errors.New("yosys found a net with several drivers")

// moduleNamePattern matches the names that are a single argument in a Yosys script.
var moduleNamePattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_$.:\[\]-]*$`)

// elaborateVerilog returns the netlist that Yosys makes of source, which is the content of the file at path.
func elaborateVerilog(ctx context.Context, path string, source []byte, top string) (*document, error) {
	if top != "" && !moduleNamePattern.MatchString(top) {
		return nil, fmt.Errorf("the top module %q is not a Verilog identifier: give the name of a module", top)
	}
	editor := &sourceEditor{directory: filepath.Dir(path)}
	job := elaboration{path: path, top: top, isSystemVerilog: getExtension(path) == ".sv"}
	job.source = editor.editSource(source, []string{filepath.Base(path)})
	if editor.err != nil {
		return nil, editor.err
	}
	parsed, err := job.runInEitherLanguage(ctx)
	if err == nil {
		libraries := editor.inlineLibraryFiles(parsed)
		if editor.err != nil {
			return nil, editor.err
		}
		if libraries != "" {
			job.source = slices.Concat(job.source, []byte("\n"+libraries))
			parsed, err = job.runInEitherLanguage(ctx)
		}
	}
	if failure, isFailure := errors.AsType[*yosysError](err); isFailure {
		return nil, failure.explain(filepath.Base(path), source, top)
	}
	if err == nil && editor.inoutTaskPosition != "" {
		err = checkInoutTasks(ctx, editor.inoutTaskPosition)
	}
	return parsed, err
}

// elaboration is the input of Yosys.
type elaboration struct {
	path            string
	source          []byte
	top             string
	isSystemVerilog bool
	// isRTLIL says that source is a design that Yosys has already elaborated.
	isRTLIL bool
}

// runInEitherLanguage reads Verilog that has a syntax error as SystemVerilog. That reserves further words, so it
// cannot be the first attempt.
func (e elaboration) runInEitherLanguage(ctx context.Context) (*document, error) {
	parsed, err := e.run(ctx)
	failure, isFailure := errors.AsType[*yosysError](err)
	if !isFailure || e.isSystemVerilog || !failure.isSyntaxError() {
		return parsed, err
	}
	e.isSystemVerilog = true
	parsed, err = e.run(ctx)
	retryFailure, isRetryFailure := errors.AsType[*yosysError](err)
	if isRetryFailure && retryFailure.isSyntaxError() && retryFailure.findLineNumber() <= failure.findLineNumber() {
		return nil, failure
	}
	return parsed, err
}

func (e elaboration) run(ctx context.Context) (*document, error) {
	parsed, err := e.writeDocument(ctx, checkingScript+optimizingScript)
	if errors.Is(err, errSeveralDrivers) || err == nil && hasHiddenDriver(parsed) {
		parsed, err = e.writeDocument(ctx, bufferingScript)
	}
	if !errors.Is(err, errSeveralResets) {
		return parsed, err
	}
	output, log, err := e.runScript(ctx, processScript)
	if err != nil {
		return nil, err
	}
	e.source = []byte(replaceEdgeBlocks(string(output)))
	e.isRTLIL = true
	parsed, err = e.run(ctx)
	if err == nil {
		parsed.unresolvedNames = findUnresolvedNames(log)
	}
	return parsed, err
}

// listArguments returns the arguments that make Yosys elaborate the top module and then run script.
func (e elaboration) listArguments(script string) []string {
	if e.isRTLIL {
		return []string{"-q", "-e", conflictWarning, "-f", "rtlil", "-p", script, "-"}
	}
	frontEnd := "verilog -noblackbox -I."
	if e.isSystemVerilog {
		frontEnd += " -sv"
	}
	topOption := "-auto-top"
	if e.top != "" {
		// With -defer, modules that the top one does not use, such as a test bench, are only parsed.
		frontEnd += " -defer"
		topOption = "-top " + e.top
	}
	// With -libdir, a module that is not defined is read from the .v or .sv file of its name.
	script = fmt.Sprintf("verilog_defaults -add -noblackbox -I.; hierarchy -libdir %s %s; %s",
		libraryDirectory, topOption, script)
	return []string{"-q", "-e", conflictWarning, "-e", severalResetsWarning, "-f", frontEnd, "-p", script, "-"}
}

// hasHiddenDriver reports whether Yosys has replaced a net with a constant although a port may drive it too.
func hasHiddenDriver(parsed *document) bool {
	for _, definition := range parsed.Modules {
		for _, port := range definition.value.Ports {
			if port.value.Direction != directionOutput && slices.ContainsFunc(port.value.Bits, net.isConstant) {
				return true
			}
		}
		for _, child := range definition.value.Cells {
			for _, connection := range child.value.Connections {
				if cellTypes[child.value.Type] == nil && slices.Contains(connection.value, netFloating) {
					return true
				}
			}
		}
	}
	return false
}

// writeDocument runs script on the source, and returns the JSON that it writes.
func (e elaboration) writeDocument(ctx context.Context, script string) (*document, error) {
	output, log, err := e.runScript(ctx, script)
	if err != nil {
		return nil, err
	}
	parsed, err := parseDocument(output)
	if err != nil {
		return nil, err
	}
	parsed.sourceName = filepath.Base(e.path)
	parsed.unresolvedNames = findUnresolvedNames(log)
	return parsed, nil
}

// runScript runs script on the source, and returns its output and its warnings. Yosys never gets the path, in which
// it would expand wildcards. It runs in the source's directory, where it finds included and memory files.
func (e elaboration) runScript(ctx context.Context, script string) ([]byte, string, error) {
	output := &limitedBuffer{limit: maxFileBytes}
	log := &limitedBuffer{limit: maxLogBytes}
	command := exec.CommandContext(ctx, "yosys", e.listArguments(script)...)
	command.Dir = filepath.Dir(e.path)
	command.Stdin = bytes.NewReader(e.source)
	command.Stdout = output
	command.Stderr = log
	command.WaitDelay = waitDelay
	err := command.Run()
	warnings := strings.ReplaceAll(log.content.String(), libraryDirectory+"/", "")
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("reading Verilog needs Yosys, and there is no program yosys on PATH: " +
			"install it, or give a .json file that Yosys's write_json has written")
	case output.isFull || log.isFull:
		err = fmt.Errorf("yosys wrote more than the limit of %d MiB of JSON or %d MiB of warnings",
			maxFileBytes>>20, maxLogBytes>>20)
	case err != nil && strings.Contains(warnings, conflictWarning):
		err = errSeveralDrivers
	case err != nil && !e.isRTLIL && strings.Contains(warnings, severalResetsWarning):
		err = errSeveralResets
	case err != nil:
		err = parseFailure(err, warnings)
	}
	return output.content.Bytes(), warnings, err
}

// limitedBuffer is a writer that fails when its content would exceed limit bytes.
type limitedBuffer struct {
	content bytes.Buffer
	limit   int
	isFull  bool
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.content.Len()+len(data) > b.limit {
		b.isFull = true
		return 0, io.ErrShortWrite
	}
	return b.content.Write(data)
}
