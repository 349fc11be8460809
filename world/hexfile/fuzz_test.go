package hexfile_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

func FuzzParse(f *testing.F) {
	f.Add("// Mine.\n@4 0xab, /* ff\nff */ a_b # ff\n@0 1f")
	f.Add("v2.0 raw\n1f 2 2*0 2*ab\n")
	f.Add(":020000040000FA\n:020000001F02DD\r\n:00000001FF\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := hexfile.Parse("f", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("the fault names no file: %v", err)
			}
			return
		}
		shape := world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits}
		design, err := file.NewMemory(world.ROM, shape, hexfile.LittleEndian)
		if err != nil {
			return
		}
		compact, _ := hexfile.FormatCompact(design.Memory, ",", math.MaxInt)
		lines := strings.Join(slices.Collect(hexfile.FormatLines(design.Memory)), "\n")
		for _, formatted := range []string{compact, lines} {
			if loadROM(t, formatted, shape.DataBits, hexfile.UnspecifiedOrder) != design.Memory {
				t.Errorf("%.80q has other words than the original", formatted)
			}
		}
	})
}
