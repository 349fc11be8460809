package hexfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

func TestParseFormats(t *testing.T) {
	expected := []uint32{0x1f, 2, 0, 0, 0xab, 0xab}
	for _, text := range []string{
		"1f 2 0 0 ab ab",
		"\ufeff0x1F,\t0X02, 0,0,\r\nAB,a_b,\r\n",
		"// Mine.\n@4 ab /* ff\nff */ ab # ff\n@0 1f 2// ff",
		"# Mine.\nv2.0 raw\n1f 2 2*0 2*ab\n",
		"v3.0 hex words addressed\n00: 1f 02 00 00\n04: ab ab\n",
		"v3.0\u00a0hex words plain\n1f 02 00 00\nab ab\n",
		":020000040000FA\n:020000001F02DD\r\n\n:02000400ababA4\n:00000001FF\n",
	} {
		memory := loadROM(t, text, 8, hexfile.UnspecifiedOrder)
		if actual := memory.ListWords(memory.CountWords()); !slices.Equal(actual, expected) {
			t.Errorf("%q: words are %x, expected %x", text, actual, expected)
		}
	}
}

// loadROM returns the ROM of 24 address bits that text fills.
func loadROM(t *testing.T, text string, dataBits int, order hexfile.ByteOrder) *world.Memory {
	t.Helper()
	file, err := hexfile.Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	design, err := file.NewMemory(world.ROM, world.Memory{AddressBits: 24, DataBits: dataBits}, order)
	if err != nil {
		t.Fatal(err)
	}
	return design.Memory
}

const fourIntelBytes = ":0400000034127856E8\n:00000001FF\n"

func TestNewMemoryFormsWideWords(t *testing.T) {
	for _, c := range []struct {
		text     string
		dataBits int
		order    hexfile.ByteOrder
		expected []uint32
	}{
		{fourIntelBytes, 16, hexfile.LittleEndian, []uint32{0x1234, 0x5678}},
		{fourIntelBytes, 16, hexfile.BigEndian, []uint32{0x3412, 0x7856}},
		{fourIntelBytes, 16, hexfile.BytePerWord, []uint32{0x34, 0x12, 0x78, 0x56}},
		{fourIntelBytes, 24, hexfile.BigEndian, []uint32{0x341278, 0x560000}},
		{fourIntelBytes, 32, hexfile.LittleEndian, []uint32{0x56781234}},
		{":020000001234B8\n:02000100ABCD85\n:00000001FF", 16, hexfile.UnspecifiedOrder, []uint32{0x1234, 0xabcd}},
		{"// 0x00000000\n1234\nxxxx\n1X3z\n0x12", 16, hexfile.UnspecifiedOrder, []uint32{0x1234, 0, 0x1030, 0x12}},
	} {
		memory := loadROM(t, c.text, c.dataBits, c.order)
		if actual := memory.ListWords(memory.CountWords()); !slices.Equal(actual, c.expected) {
			t.Errorf("%q in order %d: words are %x, expected %x", c.text, c.order, actual, c.expected)
		}
	}
}

func TestIntelExtendedAddresses(t *testing.T) {
	for _, baseRecord := range []string{":020000040001F9", ":020000021000EC"} {
		memory := loadROM(t, baseRecord+"\n:020000001F02DD\n:00000001FF", 8, hexfile.UnspecifiedOrder)
		if actual := memory.Word(0x10001); actual != 2 {
			t.Errorf("after %s the word at 0x10001 is %#x, expected 2", baseRecord, actual)
		}
	}
}

func TestNewMemoryErrors(t *testing.T) {
	for _, c := range []struct{ text, advice string }{
		{fourIntelBytes, "order=little"},
		{"16777216*1", "at most 6 MiB"},
		{"@ffffff 10000", "0xffffff, 0x10000, does not fit 16 bits"},
	} {
		file, err := hexfile.Parse("f", []byte(c.text))
		if err == nil {
			_, err = file.NewMemory(world.ROM, world.Memory{AddressBits: 24, DataBits: 16}, hexfile.UnspecifiedOrder)
		}
		if err == nil || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%q: error is %v, expected %q", c.text, err, c.advice)
		}
	}
}

func TestSparseFileStaysSmall(t *testing.T) {
	memory := loadROM(t, "@ffffff deadbeef @0 16777215*0", 32, hexfile.UnspecifiedOrder)
	if memory.Word(0xffffff) != 0xdeadbeef || len(memory.Contents) != 1 {
		t.Errorf("the top word is %#x in %d pages, expected 0xdeadbeef in 1", memory.Word(0xffffff), len(memory.Contents))
	}
	lines := slices.Collect(hexfile.FormatLines(memory))
	if len(lines) != 1 || !strings.HasPrefix(lines[0], "@fffff8 00000000") {
		t.Errorf("lines are %q, expected one at fffff8", lines)
	}
}

func BenchmarkParseDescendingAddresses(b *testing.B) {
	var text []byte
	for address := 1<<20 - 1; address >= 0; address-- {
		text = fmt.Appendf(text, "@%x %x // word\n", address, address)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := hexfile.Parse("f", text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestLoadRejectsEmptyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.hex")
	if err := os.WriteFile(path, []byte("// Nothing.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := hexfile.Load(path); err == nil || !strings.Contains(err.Error(), "no words") {
		t.Errorf("got %v", err)
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct{ text, start, advice string }{
		{"1\n/*\n*/ gg", "f:3: ", "hexadecimal"},
		{"100000000", "f:1: ", "32 bits"},
		{"-1", "f:1: ", "hexadecimal"},
		{"@", "f:1: ", "hexadecimal"},
		{"1\n/* 2\n3", "f:2: ", "never closed"},
		{"@ffffff 1\n2", "f:2: ", "at most 16777216"},
		{"v2.0 raw\n4000000000*1", "f:2: ", "at most 16777216"},
		{"v3.0 hex bytes plain big-endian\n12", "f:1: ", "hex words"},
		{"@x 1", "f:1: ", "hexadecimal"},
		{":020000001F02DD\n:0100010005F9\n:00000001FF", "f:2: ", "already has"},
		{"a*1", "f:1: ", "decimal count"},
		{"1 2\n@1 3", "f:2: ", "already has"},
		{":020000001F02DE", "f:1: ", "should be DD"},
		{":030000001F02DD", "f:1: ", "3 bytes"},
		{":020000001F02DD\n", "f:1: ", "cut short"},
		{":020000001F02DD\n12", "f:2: ", "not a record"},
		{":00000001FF\n:00000001FF", "f:2: ", "follows"},
		{":00000006FA", "f:1: ", "type 06"},
		{":020000040800F2\n:020000001F02DD", "f:2: ", "0x8000000"},
		{strings.Repeat(" ", hexfile.MaxBytes+1), "f: ", "at most"},
	} {
		_, err := hexfile.Parse("f", []byte(c.text))
		if err == nil || !strings.HasPrefix(err.Error(), c.start) || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%.40q: got %v, expected %s… %s", c.text, err, c.start, c.advice)
		}
	}
}
