package yosys

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
)

// inoutProbe has the constant output 1 if Yosys copies the inout arguments of a task back, which version 0.23 does not.
const inoutProbe = `module probe(output reg y);
	task invert(inout x); x = !x; endtask
	always @* begin y = 0; invert(y); end
endmodule`

var (
	taskPattern  = regexp.MustCompile(`(?s)\btask\b.*?\bendtask\b`)
	inoutPattern = regexp.MustCompile(`\binout\b`)
)

// findInoutTask returns the position of the first task in source that has an inout argument, or "" if there is none.
func findInoutTask(fileName string, source []byte) string {
	if !bytes.Contains(source, []byte("endtask")) {
		return ""
	}
	code := blankAllButCode(source)
	for _, match := range taskPattern.FindAllIndex(code, -1) {
		if inoutPattern.Match(code[match[0]:match[1]]) {
			return formatOffset(fileName, source, match[0])
		}
	}
	return ""
}

// checkInoutTasks fails unless the installed Yosys translates such a task as the one at position correctly.
func checkInoutTasks(ctx context.Context, position string) error {
	parsed, err := elaboration{source: []byte(inoutProbe)}.run(ctx)
	if err != nil {
		return err
	}
	probe, _ := parsed.Modules.findValue("probe")
	output, _ := probe.Ports.findValue("y")
	if !slices.Equal(output.Bits, signal{netOne}) {
		return fmt.Errorf("the task at %s has an inout argument, whose result this version of Yosys would lose: "+
			"use an input and an output, or a later Yosys such as 0.69", position)
	}
	return nil
}
