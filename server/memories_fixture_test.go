package server_test

import (
	"fmt"
	"strings"

	"gatecraft/client"
	"gatecraft/logic/netlist"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

const (
	wordsPerPage = memimage.PageBytes / 4
	// writtenMark is set in each word that a [ramWriter] writes.
	writtenMark = 1 << 31
	// ticksPerWrite is two periods of a clock.
	ticksPerWrite = 4
)

var largestShape = world.Memory{AddressBits: world.MaxAddressBits, DataBits: world.BusBits}

// ramWriter is a clock, a counter and the largest RAM. Write number n stores n|writtenMark, each time in another of
// the RAM's last 1<<pageBits pages, which it fills from their ends.
type ramWriter struct {
	*fixture
	tool     *client.Client
	pageBits int
}

var (
	writerClockPosition   = world.Pos{X: 6, Y: 72, Z: -12}
	writerDisplayPosition = writerClockPosition.Add(world.Pos{X: 2, Z: 8})
	writerRAMPosition     = writerClockPosition.Toward(world.East, 2)
)

func formatWriterNetlist(pageBits int) []byte {
	var text strings.Builder
	text.WriteString("strobe=DFF(idle)\nidle=NOT(strobe)\nwrite=OR(strobe,idle)\ncarry0=BUFF(strobe)\n")
	for bit := range world.MaxAddressBits {
		source := "BUFF(write)"
		if bit < 10 {
			source = fmt.Sprintf("NOT(data[%d])", pageBits+bit)
		} else if bit < 10+pageBits {
			source = fmt.Sprintf("NOT(data[%d])", bit-10)
		}
		fmt.Fprintf(&text, "OUTPUT(address[%d])\naddress[%[1]d]=%s\n", bit, source)
	}
	for bit := range 31 {
		fmt.Fprintf(&text, "OUTPUT(data[%d])\ndata[%[1]d]=DFF(next%[1]d)\nnext%[1]d=XOR(data[%[1]d],carry%[1]d)\n", bit)
		fmt.Fprintf(&text, "carry%d=AND(data[%d],carry%[2]d)\n", bit+1, bit)
	}
	text.WriteString("OUTPUT(data[31])\ndata[31]=BUFF(write)\nOUTPUT(write)\nOUTPUT(strobe)\n")
	for bit := range 31 {
		fmt.Fprintf(&text, "OUTPUT(count[%d])\ncount[%[1]d]=BUFF(data[%[1]d])\n", bit)
	}
	return []byte(text.String())
}

// placeRAMWriter places a paused writer.
func (r *fixture) placeRAMWriter(pageBits int) ramWriter {
	r.Helper()
	counter, err := netlist.Chip("writer", "writer.bench", formatWriterNetlist(pageBits))
	r.must(err)
	ram, err := world.NewMemory(world.RAM, largestShape)
	r.must(err)
	var builder world.BatchBuilder
	builder.Set(writerClockPosition, world.Block{Kind: world.Clock, Every: 1})
	builder.SetRow(writerClockPosition.Step(world.East), counter.Block(world.East))
	builder.SetRow(writerRAMPosition, ram.Block(world.East))
	builder.Set(writerDisplayPosition, world.Block{Kind: world.Display, Width: 31})
	batch := builder.Batch()
	batch.SpeedChanges = []world.SpeedChange{{Pos: writerRAMPosition, Speed: world.Paused}}
	w := r.attachRAMWriter(pageBits)
	r.must(w.tool.Apply(batch).Wait(r.ctx))
	return w
}

// attachRAMWriter joins a server whose world has a writer.
func (r *fixture) attachRAMWriter(pageBits int) ramWriter {
	return ramWriter{r, r.joinAsTool(), pageBits}
}

func (w ramWriter) setSpeed(speed world.Speed, steps uint8) {
	w.Helper()
	change := world.SpeedChange{Pos: writerRAMPosition, Speed: speed, Steps: steps}
	w.must(w.tool.Apply(&world.Batch{SpeedChanges: []world.SpeedChange{change}}).Wait(w.ctx))
}

// readCounter returns the number of the write that is in progress.
func (w ramWriter) readCounter() int {
	w.Helper()
	traces, err := w.tool.Inspect(w.ctx, []world.ProbePoint{{Pos: writerDisplayPosition, Face: world.East}})
	w.must(err)
	return int(traces[0].Now)
}

// fillPages runs at top speed until every page has a word, and then pauses.
func (w ramWriter) fillPages() {
	w.setSpeed(world.TopSpeed, 0)
	w.waitUntil(w.tool, "a word in each page", func() bool { return w.readCounter() > 1<<w.pageBits })
	w.setSpeed(world.Paused, 0)
}

func (r *fixture) exportChipState(c *client.Client, pos world.Pos) world.ChipState {
	r.Helper()
	blocks, err := c.Export(r.ctx, world.BoxOf(pos, pos))
	r.must(err)
	return blocks.At(pos).ChipState
}

// checkContents requires that the RAM holds exactly the result of some number of writes, and returns that number.
func (w ramWriter) checkContents() (writeCount int) {
	w.Helper()
	actual := world.Memory{DataBits: world.BusBits, Contents: w.exportChipState(w.tool, writerRAMPosition).Memory(0)}
	wordCount := 0
	for _, word := range actual.NonzeroWords {
		writeCount = max(writeCount, int(word&^writtenMark)+1)
		wordCount++
	}
	pageCount := 1 << w.pageBits
	firstKeptWrite := max(writeCount-pageCount*wordsPerPage, 0)
	counter := w.readCounter()
	if wordCount != writeCount-firstKeptWrite || max(counter-writeCount, writeCount-counter) > 1 {
		w.Fatalf("the RAM has %d words after %d writes, and the counter is at %d", wordCount, writeCount, counter)
	}
	for address, word := range actual.NonzeroWords {
		n := int(word &^ writtenMark)
		expectedAddress := 1<<world.MaxAddressBits - 1 - n%pageCount*wordsPerPage - n/pageCount%wordsPerPage
		if address != expectedAddress || n < firstKeptWrite {
			w.Fatalf("write %d of %d is at address %#x, expected %#x", n, writeCount, address, expectedAddress)
		}
	}
	return writeCount
}

// countPageRows returns the number of pages in the world's file that were written after the row with the ID
// afterRowID, and the highest row ID. SQLite gives a row a higher ID each time it is replaced.
func (r *fixture) countPageRows(afterRowID int) (rowCount, lastRowID int) {
	r.Helper()
	const query = "SELECT count(*) FILTER (WHERE rowid > ?), coalesce(max(rowid), 0) FROM memory_pages"
	r.must(r.openDatabase().QueryRowContext(r.ctx, query, afterRowID).Scan(&rowCount, &lastRowID))
	return rowCount, lastRowID
}

// newFilledRAM returns the first block of the largest RAM, whose first pageCount pages each repeat pattern. Its state
// comes from one that has run in the world of tool, at pos.
func (r *fixture) newFilledRAM(tool *client.Client, pos world.Pos, pattern string, pageCount int) world.Block {
	r.Helper()
	design, err := world.NewMemory(world.RAM, largestShape)
	r.must(err)
	block := design.Block(world.East)
	r.must(tool.Place(pos, block).Wait(r.ctx))
	r.waitUntil(tool, "the RAM's first tick", func() bool { return !r.exportChipState(tool, pos).IsZero() })
	image := make(memimage.Image, pageCount)
	for i := range image {
		image[i] = memimage.Page{Index: i, Data: strings.Repeat(pattern, memimage.PageBytes/len(pattern))}
	}
	block.ChipState = world.NewChipState(r.exportChipState(tool, pos).Bits, []memimage.Image{image})
	return block
}
