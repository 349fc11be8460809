package chip

// Net names a part's output by the part's index in [Def.Parts].
type Net int32

// Op is what a part does.
type Op uint8

// The kinds of part. A gate takes any number of inputs, so a buffer is an And of one and a NOT a Nand of one.
const (
	// Input is a pin. The first parts of a definition are its inputs, in order.
	Input Op = iota
	And
	Or
	// Xor is parity.
	Xor
	Nand
	Nor
	Xnor
	// Cover is on while any of its Rows matches, and NotCover while none does.
	Cover
	NotCover
	// FlipFlop reads its data and then its clock, and takes the data as the clock turns on.
	FlipFlop
	// FallingFlipFlop takes the data as the clock turns off.
	FallingFlipFlop
	// Join is a net with any number of drivers: an OR that takes no tick. High is always on.
	// A join comes after every join and every High that it reads.
	Join
	High
	// Clock is never in a chip, only in the definition of a whole blueprint.
	Clock
	// MacroInstance reads the input pins of a macro, and has no level of its own. A MacroOutput for each output pin
	// follows it, and reads only the instance. In one tick the macro takes its inputs, settles and sets those outputs.
	MacroInstance
	MacroOutput
	// delayLine replaces a chain of buffers and inverters in a timed region.
	delayLine
)

// IsFlipFlop reports whether the part holds a bit of its own.
func (op Op) IsFlipFlop() bool { return op == FlipFlop || op == FallingFlipFlop }

// Instant reports whether the part takes no tick, and so has no state.
func (op Op) Instant() bool { return op == Join || op == High }

// Inverts reports whether a gate's output is the opposite of that of its plain kind.
func (op Op) Inverts() bool { return op == Nand || op == Nor || op == Xnor || op == NotCover }

// isGate reports whether the part takes a tick to compute a function of its inputs.
func (op Op) isGate() bool { return op >= And && op <= NotCover }

// Part is a pin, a gate, a flip-flop or a piece of a macro instance. Each gate and flip-flop takes one inner tick.
type Part struct {
	Op Op
	// On is the level that the part starts with, and Armed says that a flip-flop's clock starts away
	// from its active level. Unless the definition is Packed, only the On of flip-flops counts.
	On, Armed bool
	// Scope is the index in [Def.Scopes] of the chip whose ticks the part takes.
	Scope int32
	In    []Net
	// Rows belongs to a cover. A row has a '1', a '0' or a '-', for either, for each input.
	Rows []string
	// MacroIndex is the index in [Def.Macros] of a MacroInstance.
	MacroIndex int32
	// Every and Elapsed belong to a clock, or to an Input or a High that is a button of a whole blueprint.
	Every, Elapsed uint32
	// Name is that of the net that the part drives.
	Name string
}

// cellsPerPart is the number of inputs, or of cells of a cover, that take as much time and memory as a part.
const cellsPerPart = 16

// computeWeight returns the number of plain parts that p counts as.
func (p *Part) computeWeight() int { return 1 + (len(p.In)+len(p.Rows)*max(len(p.In), 1))/cellsPerPart }

// computeLevel returns the output of a gate or an instant part. on has the level of every net.
func (p *Part) computeLevel(on []bool) bool {
	onCount := 0
	for _, net := range p.In {
		if on[net] {
			onCount++
		}
	}
	var level bool
	switch p.Op {
	case And, Nand, High:
		level = onCount == len(p.In)
	case Or, Nor, Join:
		level = onCount > 0
	case Xor, Xnor:
		level = onCount%2 == 1
	default:
		level = p.matchesAnyRow(on)
	}
	return level != p.Op.Inverts()
}

func (p *Part) matchesAnyRow(on []bool) bool {
rows:
	for _, row := range p.Rows {
		for i, net := range p.In {
			if row[i] != '-' && (row[i] == '1') != on[net] {
				continue rows
			}
		}
		return true
	}
	return false
}

// isClockActive reports whether a flip-flop's clock is at the level on whose arrival it takes its data.
func (p *Part) isClockActive(on []bool) bool { return on[p.In[1]] == (p.Op == FlipFlop) }

// readerTable lists, for each net, the parts that read it: once for each input on which they do.
type readerTable struct {
	offsets []int32
	readers []Net
}

func newReaderTable(parts []Part) readerTable {
	t := readerTable{offsets: make([]int32, len(parts)+2)}
	for i := range parts {
		for _, net := range parts[i].In {
			t.offsets[net+2]++
		}
	}
	for i := 1; i < len(t.offsets); i++ {
		t.offsets[i] += t.offsets[i-1]
	}
	t.readers = make([]Net, t.offsets[len(t.offsets)-1])
	for i := range parts {
		for _, net := range parts[i].In {
			t.readers[t.offsets[net+1]] = Net(i)
			t.offsets[net+1]++
		}
	}
	return t
}

func (t readerTable) getReaders(net Net) []Net { return t.readers[t.offsets[net]:t.offsets[net+1]] }
