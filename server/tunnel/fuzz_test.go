package tunnel_test

import (
	"bytes"
	"io"
	"net"
	"reflect"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/net/protocol"
	"gatecraft/server/tunnel"
	"gatecraft/world"
)

// bufferConn is a pipe that gives back what was written to it.
type bufferConn struct {
	net.Conn
	data *bytes.Buffer
}

func newBufferConn(data []byte) bufferConn {
	return bufferConn{data: bytes.NewBuffer(bytes.Clone(data))}
}

func (t bufferConn) Read(p []byte) (int, error)     { return t.data.Read(p) }
func (t bufferConn) Write(p []byte) (int, error)    { return t.data.Write(p) }
func (bufferConn) Close() error                     { return nil }
func (bufferConn) SetReadDeadline(time.Time) error  { return nil }
func (bufferConn) SetWriteDeadline(time.Time) error { return nil }

// discardingConn is a pipe that drops what is written to it.
type discardingConn struct{ bufferConn }

func (discardingConn) Write(p []byte) (int, error) { return len(p), nil }

func FuzzFrames(f *testing.F) {
	up := newBufferConn(nil)
	down := newBufferConn(nil)
	report := newBufferConn(nil)
	signals := newBufferConn(nil)
	u := tunnel.Open(up, "peer", &protocol.Hello{Name: "n"})
	_ = u.Send([]byte{1, 2}, &engine.Scene{Others: make([]world.Body, 2)})
	u.Close(&world.Body{Flying: true})
	_, _ = down.Write(up.data.Bytes()[:6]) // The frame that opens a tunnel.
	c, err := tunnel.Accept(down, func() uint64 { return 7 })
	if err != nil {
		f.Fatal(err)
	}
	_, _ = c.Write([]byte{3})
	c.Teleport(engine.Teleport{Look: &world.Look{}, AvoidSolids: true})
	c.Teleport(engine.Teleport{Feet: world.Point{X: 1}})
	_ = tunnel.NewFeed(report).SendReport(tunnel.Report{
		Interests: []engine.ColumnSubscription{{Subscribed: true}}, Players: []tunnel.PlayerPosition{{Player: 2}},
	})
	watch := &engine.Watch{Watch: logic.Watch{
		SignalCount: 70, PlainSignalCount: 3, On: layout.NewBits(70), Fast: layout.NewBits(70),
	}}
	_ = tunnel.NewFeed(signals).SendSignals(true, [][]byte{tunnel.AppendSignals(nil, watch)})
	for _, seed := range []bufferConn{up, down, report, signals} {
		f.Add(seed.data.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := tunnel.Accept(newBufferConn(data), nil); err == nil {
			_, _ = io.Copy(io.Discard, c)
		}
		for u, err := tunnel.Open(discardingConn{newBufferConn(data)}, "", &protocol.Hello{}), error(nil); err == nil; {
			_, err = u.Receive()
		}
		loop := tunnel.NewFeed(newBufferConn(nil))
		if report, err := tunnel.NewFeed(newBufferConn(data)).ReceiveReport(); err == nil {
			_ = loop.SendReport(report)
			if again, err := loop.ReceiveReport(); err != nil || !reflect.DeepEqual(again, report) {
				t.Errorf("%+v came back as %+v (%v)", report, again, err)
			}
		}
		if _, watches, err := tunnel.NewFeed(newBufferConn(data)).ReceiveSignals(); err == nil && len(watches) > 0 {
			_ = loop.SendSignals(false, [][]byte{tunnel.AppendSignals(nil, watches[0])})
			if _, again, err := loop.ReceiveSignals(); err != nil || !reflect.DeepEqual(again, watches[:1]) {
				t.Errorf("%+v came back as %+v (%v)", watches[0], again, err)
			}
		}
	})
}
