package measure

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"

	"github.com/prometheus/procfs"
)

// processGroup is the processes of one run, each an instance of this program. When one exits, the run ends.
type processGroup struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	dir  string
	// exitChannels has a channel for each process, which is closed when it exits.
	exitChannels []chan struct{}
}

func newProcessGroup(ctx context.Context, dir string) *processGroup {
	f := &processGroup{dir: dir}
	f.ctx, f.stop = context.WithCancelCause(ctx)
	return f
}

// close kills the processes: their directory is thrown away, so they need save nothing.
func (f *processGroup) close() {
	f.stop(nil)
	for _, ended := range f.exitChannels {
		<-ended
	}
}

// process is one that has said that it is ready.
type process struct {
	pid int
	// labelValues has the text that followed each label passed to start.
	labelValues []string
}

// start returns once the process has printed a line with each label, in order. name is for errors.
func (f *processGroup) start(name string, args []string, labels ...string) (p process, err error) {
	self, err := os.Executable()
	if err != nil {
		return p, err
	}
	log, err := os.CreateTemp(f.dir, name+"-*.log")
	if err != nil {
		return p, err
	}
	defer log.Close()
	cmd := exec.CommandContext(f.ctx, self, args...)
	cmd.Stderr = log
	out, err := cmd.StdoutPipe()
	if err != nil {
		return p, err
	}
	if err := cmd.Start(); err != nil {
		return p, err
	}
	release, err := bindToParent(cmd.Process, f.dir)
	if err != nil {
		return p, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}

	p.pid = cmd.Process.Pid
	lines := bufio.NewScanner(out)
	for len(p.labelValues) < len(labels) && lines.Scan() {
		if rest, ok := strings.CutPrefix(lines.Text(), labels[len(p.labelValues)]); ok {
			p.labelValues = append(p.labelValues, rest)
		}
	}
	ended := make(chan struct{})
	f.exitChannels = append(f.exitChannels, ended)
	go func() {
		defer close(ended)
		defer release()
		_ = cmd.Wait() // The state says the same.
		f.stop(fmt.Errorf("the %s ended (%v)%s", name, cmd.ProcessState, findLogError(log.Name())))
	}()
	if len(p.labelValues) < len(labels) {
		<-ended
		return p, context.Cause(f.ctx)
	}
	return p, nil
}

// findLogError returns the first line of a log that is not a routine entry: an error, or the start of a panic.
func findLogError(log string) string {
	text, _ := os.ReadFile(log)
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "time=") {
			return ": " + strings.TrimSpace(line)
		}
	}
	return ""
}

// readCPUSeconds returns the seconds of CPU that some processes have used, or NaN if the system does not say.
func readCPUSeconds(processes ...process) (seconds float64) {
	for _, p := range processes {
		proc, err := procfs.NewProc(p.pid)
		if err != nil {
			return math.NaN()
		}
		stat, err := proc.Stat()
		if err != nil {
			return math.NaN()
		}
		seconds += stat.CPUTime()
	}
	return seconds
}
