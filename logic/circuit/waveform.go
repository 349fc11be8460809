package circuit

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"gatecraft/logic/table"
)

// Waveform is a [table.Device] that passes steps on to another, and writes every pin's level
// after each of them as a value change dump. A step, such as half a pulse, takes one unit of time.
type Waveform struct {
	device table.Device
	out    *bufio.Writer
	inputs int
	// levels has '0', '1' or 'x' for each input and then each output.
	levels []byte
	time   int
}

// NewWaveform starts a dump of a device with the given pins. Call [Waveform.Finish] at the end.
func NewWaveform(w io.Writer, device table.Device, pins table.Pins) *Waveform {
	v := &Waveform{device: device, out: bufio.NewWriter(w), inputs: len(pins.Inputs)}
	fmt.Fprintln(v.out, "$timescale 1 us $end")
	for i, names := range [][]string{pins.Inputs, pins.Outputs} {
		fmt.Fprintf(v.out, "$scope module %s $end\n", [2]string{"inputs", "outputs"}[i])
		for _, name := range names {
			name = strings.ReplaceAll(strings.Join(strings.Fields(name), "_"), "$", "_")
			fmt.Fprintf(v.out, "$var wire 1 p%d %s $end\n", len(v.levels), name)
			v.levels = append(v.levels, 'x')
		}
		fmt.Fprintln(v.out, "$upscope $end")
	}
	fmt.Fprintln(v.out, "$enddefinitions $end")
	return v
}

// Run implements [table.Device].
func (v *Waveform) Run(ctx context.Context, steps []table.Step) (done int, err error) {
	steps = slices.Clone(steps)
	outputs := len(v.levels) - v.inputs
	for i := range steps {
		if steps[i].Read == nil {
			steps[i].Read = table.NewBits(outputs)
		}
	}
	done, err = v.device.Run(ctx, steps)
	for _, step := range steps[:done] {
		fmt.Fprintf(v.out, "#%d\n", v.time)
		v.time++
		for pin, on := range step.Inputs {
			v.writeChange(pin, on)
		}
		for pin := range outputs {
			v.writeChange(v.inputs+pin, step.Read.Has(pin))
		}
	}
	return done, err
}

func (v *Waveform) writeChange(pin int, on bool) {
	if level := formatBit(on)[0]; level != v.levels[pin] {
		v.levels[pin] = level
		fmt.Fprintf(v.out, "%cp%d\n", level, pin)
	}
}

// Finish ends the dump.
func (v *Waveform) Finish() error {
	fmt.Fprintf(v.out, "#%d\n", v.time)
	return v.out.Flush()
}
