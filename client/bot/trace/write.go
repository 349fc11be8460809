package trace

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// Writer writes a trace. Its methods are safe to call from any goroutine.
type Writer struct {
	mu  sync.Mutex
	out *bufio.Writer
}

// NewWriter starts a trace.
func NewWriter(w io.Writer) *Writer {
	out := bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintln(out, header)
	return &Writer{out: out}
}

// Write appends e for the bot with index bot. Each bot's events must be in order. [Writer.Flush] returns any error.
func (w *Writer) Write(bot int, e Event) {
	action := formatEvent(e)
	w.mu.Lock()
	defer w.mu.Unlock()
	fmt.Fprintln(w.out, bot+1, e.Tick, action)
}

// Flush writes out what is buffered, and returns the first error of any write.
func (w *Writer) Flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Flush()
}

func formatEvent(e Event) string {
	switch e.Verb {
	case Move:
		return fmt.Sprintf("move %s %d %d", formatKeys(e.Controls.Keys), e.Controls.Look.Yaw, e.Controls.Look.Pitch)
	case Place:
		return fmt.Sprintf("place %v %s", e.Pos, blueprint.FormatBlock(e.Block))
	case Set:
		if e.On {
			return fmt.Sprintf("set %v on", e.Pos)
		}
		return fmt.Sprintf("set %v off", e.Pos)
	default:
		// Four decimals distinguish adjacent values of a world.Point.
		feet := e.Feet.Vec()
		return fmt.Sprintf("teleport %.4f %.4f %.4f", feet.X, feet.Y, feet.Z)
	}
}

func formatKeys(keys world.Keys) string {
	var names []string
	for _, k := range keyNames {
		if keys&k.key != 0 {
			names = append(names, k.name)
		}
	}
	return cmp.Or(strings.Join(names, "+"), noKeys)
}
