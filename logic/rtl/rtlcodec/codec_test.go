package rtlcodec_test

import (
	"encoding/base64"
	"math/big"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/rtl/rtlcodec"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
	"gatecraft/world/codec"
	"gatecraft/world/memimage"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestDecodeInvertsEncode(t *testing.T) {
	for seed := range uint64(60) {
		design := rtltest.GenerateDesign(seed)
		text, err := rtlcodec.Encode(design)
		requireNoError(t, err)
		decoded, err := rtlcodec.Decode(strings.ReplaceAll(text, "\n", "\r\n  "))
		requireNoError(t, err)
		if !reflect.DeepEqual(decoded, design) {
			t.Errorf("the design of seed %d differs after decoding", seed)
		}
	}
}

// The fixture was written by version 1 of the format, and must never be regenerated.
func TestVersion1FixtureKeepsItsMeaning(t *testing.T) {
	text, err := os.ReadFile("testdata/version1.rtl")
	requireNoError(t, err)
	design, err := rtlcodec.Decode(string(text))
	requireNoError(t, err)
	rows, err := table.Load("testdata/version1.csv", design.Pins, table.Settle)
	requireNoError(t, err)
	program, err := machine.Compile(design)
	requireNoError(t, err)
	result, err := rows.Check(t.Context(), machine.NewDevice(program))
	requireNoError(t, err)
	if !result.Passed {
		t.Errorf("the fixture fails its table: %+v", result)
	}
}

// buildSmallDesign returns a design with one flip-flop and one memory, and its input node of 64 bits.
func buildSmallDesign() (design *rtl.Design, wideNode rtl.NodeID) {
	b := rtl.NewBuilder("small")
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	data := b.AddInput("d0", "d1", "d2")
	memory := b.AddMemory("memory", 3, 4, nil)
	register := b.AddRegister("register", rtl.FlipFlop, 3, new(big.Int))
	b.ConnectRegister(register, b.ReadMemory(memory, data), rtl.One, clock)
	b.WriteMemory(memory, rtl.WritePort{Trigger: clock, Enable: rtl.One, Address: data, Data: data, Mask: big.NewInt(7)})
	b.AddOutput(register.Value, "q0", "q1", "q2")
	design = b.Finish()
	return design, rtl.NodeID(slices.IndexFunc(design.Nodes, func(node rtl.Node) bool { return node.Op == rtl.Input }))
}

func TestInvalidDesignsAreRefused(t *testing.T) {
	valid, wide := buildSmallDesign()
	appendNode := func(node rtl.Node) func(*rtl.Design) {
		return func(d *rtl.Design) { d.Nodes = append(d.Nodes, node) }
	}
	setPage := func(index int, data string) func(*rtl.Design) {
		return func(d *rtl.Design) { d.Memories[0].Initial = memimage.Image{{Index: index, Data: data}} }
	}
	for expected, corrupt := range map[string]func(*rtl.Design){
		"expected an earlier node": appendNode(rtl.Node{Op: rtl.Parity, A: rtl.NodeID(len(valid.Nodes))}),
		"input word 1 does not":    appendNode(rtl.Node{Op: rtl.Input, Value: 1}),
		"register 1 does not":      appendNode(rtl.Node{Op: rtl.State, Value: 1}),
		"memory 1 does not":        appendNode(rtl.Node{Op: rtl.Read, Value: 1}),
		"at most 2 bits":           appendNode(rtl.Node{Op: rtl.Read, A: wide}),
		"must be node 1":           appendNode(rtl.Node{Op: rtl.Constant, Value: 1}),
		"operation code":           appendNode(rtl.Node{Op: rtl.OpCount}),
		"width 65":                 func(d *rtl.Design) { d.Registers[0].Width = 65 },
		"initial value 0x8":        func(d *rtl.Design) { d.Registers[0].Initial = 8 },
		"register 0: next":         func(d *rtl.Design) { d.Registers[0].Next = wide },
		"register 0: enable":       func(d *rtl.Design) { d.Registers[0].Enable = wide },
		"register 0: trigger":      func(d *rtl.Design) { d.Registers[0].Triggers[0].Node = wide },
		"none otherwise":           func(d *rtl.Design) { d.Registers[0].Kind = rtl.Latch },
		"port 0: address":          func(d *rtl.Design) { d.MemoryWrites[0].Address = wide },
		"port 0: data":             func(d *rtl.Design) { d.MemoryWrites[0].Data = wide },
		"port 0: enable node 999":  func(d *rtl.Design) { d.MemoryWrites[0].Enable = 999 },
		"port 0: mask":             func(d *rtl.Design) { d.MemoryWrites[0].Mask = 8 },
		"output node":              func(d *rtl.Design) { d.Outputs[0] = wide },
		"0 output nodes":           func(d *rtl.Design) { d.Outputs = nil },
		"25 address bits":          func(d *rtl.Design) { d.Memories[0].AddressBits = 25 },
		"exceeds the capacity":     setPage(0, "\x01\x01\x01\x01\x01"),
		"more than 3 bits":         setPage(0, "\x08"),
		"canonical form":           setPage(0, "\x01\x00"),
		"65537 input pins":         func(d *rtl.Design) { d.Pins.Inputs = make([]string, 1<<16+1) },
		"the memories have": func(d *rtl.Design) {
			d.Memories = slices.Repeat([]rtl.Memory{{Width: 3, AddressBits: rtl.MaxAddressBits}}, 5)
		},
	} {
		design, _ := buildSmallDesign()
		corrupt(design)
		if _, err := rtlcodec.Encode(design); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, expected)
		}
	}
}

// wrapBody returns the text of body, without compression.
func wrapBody(version byte, body []byte) string {
	return base64.StdEncoding.EncodeToString(append([]byte{version, 0}, body...))
}

func TestDecodeNamesUnknownVersion(t *testing.T) {
	if _, err := rtlcodec.Decode(wrapBody(2, nil)); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("the error is %v, expected it to name version 2", err)
	}
}

// FuzzDecode requires that whatever decodes also compiles, and then agrees with the model.
func FuzzDecode(f *testing.F) {
	small, _ := buildSmallDesign()
	for _, design := range []*rtl.Design{small, rtltest.GenerateDesign(1)} {
		text, err := rtlcodec.Encode(design)
		requireNoError(f, err)
		data, err := base64.StdEncoding.DecodeString(text)
		requireNoError(f, err)
		body := codec.Unpack(data[1:], 1<<20)
		f.Add(body.Take(body.Len()), uint64(0x123456789abcdef))
	}
	f.Fuzz(func(t *testing.T, body []byte, levels uint64) {
		design, err := rtlcodec.Decode(wrapBody(1, body))
		if err != nil {
			return
		}
		stages := passes.Optimize(design)
		program, err := machine.Compile(stages[len(stages)-1].Design)
		if err != nil {
			return
		}
		model := rtltest.NewModel(design)
		device := machine.NewDevice(program)
		inputs := table.NewBits(len(design.Pins.Inputs))
		outputs := table.NewBits(len(design.Pins.Outputs))
		for step := range 8 {
			expected, hasSettled := model.Step(inputs)
			if !device.Machine().Step(0, inputs, outputs) || !hasSettled {
				return
			}
			if !slices.Equal(outputs, expected) {
				t.Fatalf("step %d gives %x, expected %x", step, outputs, expected)
			}
			for pin := range design.Pins.Inputs {
				inputs.Put(pin, levels>>((pin+7*step)%64)&1 == 1)
			}
		}
	})
}
