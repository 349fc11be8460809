package protocol

import (
	"fmt"

	"gatecraft/world"
	"gatecraft/world/codec"
)

const (
	// MaxPendingRequests is the most requests that a client may have without a result.
	// The server reads no more until it has answered one.
	MaxPendingRequests = 512
	// MaxChatBytes is the longest line of chat. A longer one is refused.
	MaxChatBytes = 500
)

// Verb says what a request asks for.
type Verb byte

// The verbs, with what a request and its result hold.
const (
	// Edit holds a packed [world.Batch]. Its result is empty, and comes once the batch is on disk.
	Edit Verb = iota + 1
	// Export holds what [ExportRequest.Pack] writes. Its result is a packed batch of the box's blocks.
	Export
	// Probe holds what [PackProbe] writes, and its result what [PackReading] writes.
	Probe
	// Teleport holds a point, as [PackPoint] writes it, to put the player's feet at. Its result is empty.
	Teleport
	// Inspect holds what [PackProbePoints] writes, and its result what [PackTraces] writes.
	Inspect
	// Labs holds nothing. Its result is the students' views of the labs, as JSON.
	Labs
	// StartLab holds what [PackLab] writes. Its result is empty, and comes once the lab's position is on disk.
	StartLab
	// CheckLab holds the same. Its result is a report of package lab, as JSON, and comes once the attempt is on disk.
	CheckLab
	// SubmitLab is CheckLab for work that is handed in. Its report has a receipt.
	SubmitLab
	// ClassCommand holds a command of package classrules, and its result the outcome, both as JSON.
	ClassCommand
)

// Fragment carries a part of the data of the next Request or Result.
type Fragment struct{ Data []byte }

func (*Fragment) kind() kind                     { return kindFragment }
func (m *Fragment) appendFields(b []byte) []byte { return append(b, m.Data...) }
func (m *Fragment) readFields(r *codec.Reader)   { m.Data = r.Take(r.Len()) }

// AppendFragments appends all but the last part of data to b as fragments, and returns that last part as rest.
func AppendFragments(b, data []byte) (stream, rest []byte) {
	for ; len(data) > FragmentBytes; data = data[FragmentBytes:] {
		b = Append(b, &Fragment{data[:FragmentBytes]})
	}
	return b, data
}

// Assembler joins fragments.
type Assembler struct {
	// Limit is the maximum total size in bytes. Past it no data is kept.
	Limit int
	size  int
	data  []byte
}

// Add appends part, the data of a [Fragment].
func (a *Assembler) Add(part []byte) {
	a.size = min(a.size+len(part), a.Limit+1)
	if a.size > a.Limit {
		a.data = nil
	} else {
		a.data = append(a.data, part...)
	}
}

// Finish appends part, the last one, and returns all data. It fails if that exceeds Limit, and resets the assembler in
// either case.
func (a *Assembler) Finish(part []byte) (whole []byte, err error) {
	a.Add(part)
	if a.size > a.Limit {
		err = fmt.Errorf("the request takes more than the %d bytes allowed: %s", a.Limit, world.LargeBatchAdvice)
	}
	whole = a.data
	a.data = nil
	a.size = 0
	return whole, err
}

// Request commits the fragments before it. Requests are carried out in order.
type Request struct {
	// Seq grows with every request of a session, from 1. It is logged with an edit,
	// so that one sent again after a lost connection is not applied twice.
	Seq  uint32
	Verb Verb
	Data []byte
}

func (*Request) kind() kind { return kindRequest }

func (m *Request) appendFields(b []byte) []byte {
	return append(append(codec.AppendUint(b, m.Seq), byte(m.Verb)), m.Data...)
}

func (m *Request) readFields(r *codec.Reader) {
	m.Seq = r.Uint32()
	m.Verb = Verb(r.Byte())
	m.Data = r.Take(r.Len())
}

// Result answers a request. Results may come in another order than their requests.
type Result struct {
	Seq uint32
	// Refusal is empty for success.
	Refusal string
	Data    []byte
}

func (*Result) kind() kind { return kindResult }

func (m *Result) appendFields(b []byte) []byte {
	return append(codec.AppendBytes(codec.AppendUint(b, m.Seq), m.Refusal), m.Data...)
}

func (m *Result) readFields(r *codec.Reader) {
	m.Seq = r.Uint32()
	m.Refusal = r.Text()
	m.Data = r.Take(r.Len())
}

// Chat is a line of text. From is empty on the way to the server, and in the server's own notices.
type Chat struct {
	From, Text string
	// Announced is set by the server, on what staff announce.
	Announced bool
}

func (*Chat) kind() kind { return kindChat }

func (m *Chat) appendFields(b []byte) []byte {
	return codec.AppendBool(codec.AppendBytes(codec.AppendBytes(b, m.From), m.Text), m.Announced)
}

func (m *Chat) readFields(r *codec.Reader) {
	m.From = r.Text()
	m.Text = r.Text()
	m.Announced = r.Bool()
}

// PackPoint writes a point's three coordinates.
func PackPoint(p world.Point) []byte { return world.AppendPos(nil, world.Pos(p)) }

// UnpackPoint reads what [PackPoint] wrote.
func UnpackPoint(data []byte) (world.Point, error) {
	r := codec.NewReader(data)
	return world.Point(world.ReadPos(r)), finishDecoding(r)
}

// PackProbe writes two lists of positions: the parts whose constructs must settle, and the parts to read.
func PackProbe(settle, read []world.Pos) []byte {
	return world.AppendPositions(world.AppendPositions(nil, settle), read)
}

// UnpackProbe reads what [PackProbe] wrote.
func UnpackProbe(data []byte) (settle, read []world.Pos, err error) {
	r := codec.NewReader(data)
	return world.ReadPositions(r), world.ReadPositions(r), finishDecoding(r)
}

// PackReading writes a byte that says whether the circuit oscillates, then each value.
func PackReading(oscillating bool, values []uint32) []byte {
	b := codec.AppendBool(nil, oscillating)
	for _, v := range values {
		b = codec.AppendUint(b, v)
	}
	return b
}

// UnpackReading reads what [PackReading] wrote for n values.
func UnpackReading(data []byte, n int) (oscillating bool, values []uint32, err error) {
	r := codec.NewReader(data)
	oscillating = r.Bool()
	values = make([]uint32, n)
	for i := range values {
		values[i] = r.Uint32()
	}
	return oscillating, values, finishDecoding(r)
}
