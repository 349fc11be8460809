package protocol

import (
	"time"

	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/codec"
)

const (
	// MaxNameBytes is the longest name of a player. A longer one is refused.
	MaxNameBytes = 48
	// KeyBytes is the length of the secret that proves whose a name is.
	KeyBytes = 32
)

// Hello is a client's first message.
type Hello struct {
	// Version is the first field in every release. If it differs from [Version], no other field is read.
	Version uint32
	Code    string
	// Name is empty for a tool: a client with the teacher's code and no avatar. With a personal code it is not read.
	Name string
	Key  [KeyBytes]byte
	// Radius is the requested view radius, in columns.
	Radius int
	// Session is a random number that the client keeps when it reconnects.
	Session uint64
	// Resuming is set if the client reconnects to continue Session.
	Resuming bool
	// FirstPendingSeq is the number of the session's oldest request without a result, or 0.
	FirstPendingSeq uint32
	// IsDryRun only tests whether Code is accepted. If it is, the server closes with [Left].
	IsDryRun bool
	// NoRedirect asks a node of a cluster not to redirect the client.
	NoRedirect bool
}

func (*Hello) kind() kind { return kindHello }

func (m *Hello) appendFields(b []byte) []byte {
	b = codec.AppendBytes(codec.AppendBytes(codec.AppendUint(b, m.Version), m.Code), m.Name)
	b = codec.AppendUint(append(b, m.Key[:]...), m.Radius)
	b = codec.AppendUint(codec.AppendBool(codec.AppendUint(b, m.Session), m.Resuming), m.FirstPendingSeq)
	return codec.AppendBool(codec.AppendBool(b, m.IsDryRun), m.NoRedirect)
}

func (m *Hello) readFields(r *codec.Reader) {
	m.Version = r.Uint32()
	if m.Version != Version {
		r.Take(r.Len())
		return
	}
	m.Code = r.Text()
	m.Name = r.Text()
	copy(m.Key[:], r.Take(KeyBytes))
	m.Radius = int(r.UintBelow(1 << 16))
	m.Session = r.Uint64()
	m.Resuming = r.Bool()
	m.FirstPendingSeq = r.Uint32()
	m.IsDryRun = r.Bool()
	m.NoRedirect = r.Bool()
}

// Welcome is a server's first message. A server that refuses a client closes the connection instead.
type Welcome struct {
	Player world.PlayerID
	// Name is the player's, as the server spells it.
	Name  string
	Role  classrules.Role
	Body  world.Body
	Plots classrules.Grid
	// Radius is the view radius that the client gets.
	Radius int
	// LogicInterval is 0 if logic is off.
	LogicInterval time.Duration
	// OrderError is the most requests that the client may have sent, and shown, without their results.
	OrderError int
	// Applied lists, in order, the numbers of the session's edits from Hello.FirstPendingSeq on that are on disk.
	Applied []uint32
}

func (*Welcome) kind() kind { return kindWelcome }

func (m *Welcome) appendFields(b []byte) []byte {
	b = world.AppendBody(codec.AppendUint(codec.AppendBytes(codec.AppendUint(b, m.Player), m.Name), int(m.Role)), m.Body)
	b = codec.AppendUint(codec.AppendUint(b, int(m.Plots.Chunks)), int(m.Plots.Ground))
	b = codec.AppendUint(codec.AppendUint(b, m.Radius), m.LogicInterval)
	b = codec.AppendUint(codec.AppendUint(b, m.OrderError), len(m.Applied))
	for _, seq := range m.Applied {
		b = codec.AppendUint(b, seq)
	}
	return b
}

func (m *Welcome) readFields(r *codec.Reader) {
	m.Player = world.PlayerID(r.Uint32())
	m.Name = r.Text()
	m.Role = classrules.Role(r.UintBelow(uint64(classrules.RoleCount)))
	m.Body = world.ReadBody(r)
	m.Plots = classrules.Grid{
		Chunks: int32(r.UintBelow(classrules.MaxChunks + 1)),
		Ground: int32(r.UintBelow(world.Height)),
	}
	m.Radius = int(r.UintBelow(world.MaxViewRadius + 1))
	m.LogicInterval = time.Duration(r.UintBelow(1 << 63))
	m.OrderError = int(r.UintBelow(MaxPendingRequests + 1))
	for range r.Count(1) {
		m.Applied = append(m.Applied, r.Uint32())
	}
}

// Nodes lists the addresses of a cluster's other nodes. A node sends it when they change, and as a heartbeat after
// [NodesInterval] without any other message, so that a client soon detects the node's failure.
type Nodes struct{ Addresses []string }

// NodesInterval is half the longest that a node of a cluster is silent.
const NodesInterval = 750 * time.Millisecond

func (*Nodes) kind() kind { return kindNodes }

func (m *Nodes) appendFields(b []byte) []byte {
	for _, address := range m.Addresses {
		b = codec.AppendBytes(b, address)
	}
	return b
}

func (m *Nodes) readFields(r *codec.Reader) {
	for r.Len() > 0 {
		m.Addresses = append(m.Addresses, r.Text())
	}
}
