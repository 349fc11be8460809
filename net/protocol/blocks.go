package protocol

import (
	"errors"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// Column brings a column into a client's range.
type Column struct {
	Pos world.ColumnPos
	// Chunks is what [world.PackChunks] returns for the column.
	Chunks []byte
}

func (*Column) kind() kind { return kindColumn }

func (m *Column) appendFields(b []byte) []byte {
	return append(codec.AppendInts(b, m.Pos.X, m.Pos.Z), m.Chunks...)
}

func (m *Column) readFields(r *codec.Reader) {
	m.Pos = readColumnPos(r)
	m.Chunks = r.Take(r.Len())
}

func readColumnPos(r *codec.Reader) world.ColumnPos {
	pos := world.ColumnPos{X: r.Int32(), Z: r.Int32()}
	if !pos.InBounds() {
		r.Fail(errors.New("a column lies outside the world"))
	}
	return pos
}

// Unload takes a column out of a client's range.
type Unload struct {
	Pos world.ColumnPos
	// Tick is the tick of the unload. Signals with a later tick belong to the column's next load, and have overtaken
	// it.
	Tick uint32
}

func (*Unload) kind() kind { return kindUnload }

func (m *Unload) appendFields(b []byte) []byte {
	return codec.AppendUint(codec.AppendInts(b, m.Pos.X, m.Pos.Z), m.Tick)
}

func (m *Unload) readFields(r *codec.Reader) {
	m.Pos = readColumnPos(r)
	m.Tick = r.Uint32()
}

// Patch edits a chunk that the client holds, and so raises its version by one.
type Patch struct {
	// Batch is a packed [world.Batch].
	Batch []byte
}

func (*Patch) kind() kind                     { return kindPatch }
func (m *Patch) appendFields(b []byte) []byte { return append(b, m.Batch...) }
func (m *Patch) readFields(r *codec.Reader)   { m.Batch = r.Take(r.Len()) }

// Signals carries a frame on the stream: the first for a chunk, or one too long for a datagram.
type Signals struct {
	Tick uint32
	// Frame is what [Frame.Append] writes.
	Frame []byte
}

func (*Signals) kind() kind { return kindSignals }

func (m *Signals) appendFields(b []byte) []byte {
	return append(codec.AppendUint(b, m.Tick), m.Frame...)
}

func (m *Signals) readFields(r *codec.Reader) {
	m.Tick = r.Uint32()
	m.Frame = r.Take(r.Len())
}

// Name gives a client the name of an avatar, before or soon after its first update.
type Name struct {
	Player world.PlayerID
	Name   string
}

func (*Name) kind() kind { return kindName }

func (m *Name) appendFields(b []byte) []byte {
	return codec.AppendBytes(codec.AppendUint(b, m.Player), m.Name)
}

func (m *Name) readFields(r *codec.Reader) {
	m.Player = world.PlayerID(r.Uint32())
	m.Name = r.Text()
}
