package circuit_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"gatecraft/logic/circuit"
	"gatecraft/logic/table"
	"gatecraft/logic/verilog"
	"gatecraft/world/blueprint"
)

// A blueprint that can be read must run, as blocks and as a chip, and be written as Verilog, or be refused.
func FuzzRun(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/conformance/*.blueprint"))(f) {
		if text := must(os.ReadFile(path))(f); len(text) < 2000 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		b, err := blueprint.Parse("f", text)
		if err != nil || b.Size() > 2000 {
			return
		}
		c, err := circuit.New(b)
		if err != nil {
			return
		}
		devices := []*circuit.Circuit{c}
		if def, err := c.Def(); err == nil {
			packed, err := circuit.OfChip(def)
			if err != nil {
				t.Fatal(err)
			}
			devices = append(devices, packed)
			_ = verilog.Write(io.Discard, def, true)
			_ = verilog.Write(io.Discard, def, false)
		}
		for _, device := range devices {
			pins := device.Pins()
			all := table.NewBits(len(pins.Inputs))
			_, _ = device.Run(t.Context(), []table.Step{{Set: all, Levels: all, Read: table.NewBits(len(pins.Outputs))}})
		}
	})
}
