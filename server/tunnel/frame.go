// Package tunnel defines the messages between a cluster's owner and its other nodes, over reliable pipes.
//
// A player's stream goes through a tunnel, from an [Upstream] on the player's node to a [Conn] on the owner, so that
// the owner handles all players alike. The node keeps the datagrams. A [Feed] carries the signals of the columns that a
// node shows.
package tunnel

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"gatecraft/net/framing"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// A frame is its length, a byte for its kind, and its fields.
type frameKind byte

const (
	// To the owner: the player's address; a scene and some of the stream; the player's last body.
	kindOpen frameKind = iota
	kindRequests
	kindLeft
	// To the node: the number of an edit and whole messages; a block position and a look; an exact point; a close
	// error.
	kindMessages
	kindTeleport
	kindClose
	// In a feed.
	kindReport
	kindSignals
)

const (
	// maxFrameBytes leaves room for the largest export.
	maxFrameBytes = 2 * world.MaxBatchBytes
	// closeTimeout is how long a closing end tries to write its last frame.
	closeTimeout = time.Second
)

var errUnexpectedFrame = errors.New(
	"another node sent what it should not: run the same release of Gatecraft on every node",
)

// framedPipe is one end of a pipe. One goroutine reads, and any may write.
type framedPipe struct {
	pipe    net.Conn
	reader  *bufio.Reader
	writeMu sync.Mutex
}

func newFramedPipe(pipe net.Conn) *framedPipe {
	return &framedPipe{pipe: pipe, reader: bufio.NewReader(pipe)}
}

func (f *framedPipe) writeFrame(k frameKind, fields ...[]byte) error {
	frame := framing.Append(nil, byte(k), fields...)
	f.writeMu.Lock()
	defer f.writeMu.Unlock()
	_, err := f.pipe.Write(frame)
	return err
}

func (f *framedPipe) readFrame() (frameKind, *codec.Reader, error) {
	k, payload, err := framing.Read(f.reader, maxFrameBytes)
	if errors.Is(err, framing.ErrTooLong) {
		err = fmt.Errorf("%w: %w", errUnexpectedFrame, err)
	}
	return frameKind(k), payload, err
}

// interrupt ends a read at once, and a write after closeTimeout. After a partial write no other succeeds.
func (f *framedPipe) interrupt() {
	// Both fail only on a pipe that is closed.
	_ = f.pipe.SetReadDeadline(time.Now())
	_ = f.pipe.SetWriteDeadline(time.Now().Add(closeTimeout))
}

// closeWithFrame tries to write a last frame, and closes the pipe.
func (f *framedPipe) closeWithFrame(k frameKind, fields []byte) {
	_ = f.writeFrame(k, fields)
	_ = f.pipe.Close()
}

func appendCloseError(b []byte, g *protocol.CloseError) []byte {
	code, payload := g.Encode()
	return append(append(b, code), payload...)
}

func readCloseError(r *codec.Reader) *protocol.CloseError {
	code := r.Byte()
	return protocol.DecodeCloseError(code, r.Take(r.Len()))
}
