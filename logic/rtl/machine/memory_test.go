package machine_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

const (
	addressBits = 24
	dataBits    = 30
)

// buildRAM returns a design whose inputs are the address, the data, a write enable and the clock.
func buildRAM(initial memimage.Image) *rtl.Design {
	builder := rtl.NewBuilder("ram")
	address := builder.AddInput(make([]string, addressBits)...)
	data := builder.AddInput(make([]string, dataBits)...)
	enable := builder.AddInput("write").Bit()
	clock := rtl.Trigger{Node: builder.AddInput("clock").Bit()}
	memory := builder.AddMemoryFromImage("ram", dataBits, 1<<addressBits, initial)
	builder.WriteMemory(memory, rtl.WritePort{
		Trigger: clock, Enable: enable, Address: address, Data: data, Mask: big.NewInt(1<<dataBits - 1),
	})
	builder.AddOutput(builder.ReadMemory(memory, address), make([]string, dataBits)...)
	return builder.Finish()
}

// accessRAM reads each of addresses and then, where values has a word that is not 0, writes that.
func accessRAM(m *machine.Machine, addresses, values []uint64) (words []uint64) {
	const enable = 1 << (addressBits + dataBits)
	cycles := table.Cycles{
		Count: len(addresses), Set: table.Bits{2*enable - 1}, Clocks: table.Bits{2 * enable},
		Outputs: make([]uint64, len(addresses)),
	}
	for index, address := range addresses {
		cycles.Inputs = append(cycles.Inputs, address|values[index]<<addressBits|min(values[index], 1)*enable)
	}
	m.RunCycles(0, cycles)
	return cycles.Outputs
}

func TestLargeMemoryKeepsItsWordsAndSharesUnchangedPages(t *testing.T) {
	for backend := range compilers {
		random := rand.New(rand.NewPCG(1, 2))
		m := compileDesign(t, backend, buildRAM(memimage.FromWords([]uint32{7, 8}, dataBits))).NewMachine(1)
		words := map[uint64]uint64{0: 7, 1: 8}
		for call := range 12 {
			var addresses, values, expected []uint64
			for range 200 {
				address := random.Uint64N(40)<<18 | random.Uint64N(2)<<10 | random.Uint64N(3)
				value := random.Uint64N(2) * random.Uint64N(1<<dataBits)
				addresses = append(addresses, address)
				values = append(values, value)
				expected = append(expected, words[address])
				if value != 0 {
					words[address] = value
				}
			}
			if actual := accessRAM(m, addresses, values); !slices.Equal(actual, expected) {
				t.Fatalf("%s, call %d: read %x, expected %x", backend, call, actual, expected)
			}
			if call%5 == 0 {
				m.Load(0, m.Save(0))
			}
		}

		before := m.Save(0).Memories[0]
		accessRAM(m, []uint64{0, 1 << 18}, []uint64{12345, 0})
		unsavedBytes := m.CountUnsavedBytes(0)
		after := m.Save(0).Memories[0]
		if unsavedBytes == 0 || unsavedBytes > memimage.PageBytes || m.CountUnsavedBytes(0) != 0 {
			t.Errorf("%s: %d bytes were unsaved, and %d after saving; expected up to one page, and 0",
				backend, unsavedBytes, m.CountUnsavedBytes(0))
		}
		if word := before.ReadWord(0, dataBits); word != words[0] {
			t.Errorf("%s: an earlier image now has the word %d, expected %d", backend, word, words[0])
		}
		if len(before) != 80 || len(after) != 80 || after.ReadWord(0, dataBits) != 12345 {
			t.Fatalf("%s: %d and %d pages, and the word %d; expected 80 twice, and 12345",
				backend, len(before), len(after), after.ReadWord(0, dataBits))
		}
		for index := 1; index < len(after); index++ {
			if unsafe.StringData(after[index].Data) != unsafe.StringData(before[index].Data) {
				t.Errorf("%s: page %d was copied, though it was not written", backend, after[index].Index)
			}
		}
	}
}

func TestLoadedMemoryWordsLoseTheBitsBeyondTheirWidth(t *testing.T) {
	for backend := range compilers {
		m := compileDesign(t, backend, buildRAM(nil)).NewMachine(1)
		snapshot := m.Save(0)
		snapshot.Memories = []memimage.Image{{{Data: "\xff\xff\xff\xff"}}}
		m.Load(0, snapshot)
		for range 6 {
			if word := accessRAM(m, []uint64{0}, []uint64{0})[0]; word != 1<<dataBits-1 {
				t.Fatalf("%s: read %#x, expected %d one bits", backend, word, dataBits)
			}
		}
	}
}
