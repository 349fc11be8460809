package speculation

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"gatecraft/world/codec"
)

// DefaultCircuitBytes bounds the memory of the circuits that a [Simulator] compiles and keeps.
const DefaultCircuitBytes = 3 << 30

// Simulator answers requests on a worker. It caches their circuits, so that each is sent and compiled once.
type Simulator struct {
	circuits *circuitCache
}

// NewSimulator returns a Simulator whose circuits take at most about circuitBytes of memory.
// A request waits while the circuits in use leave no room for its own.
func NewSimulator(circuitBytes int) *Simulator { return &Simulator{newCircuitCache(circuitBytes)} }

// Simulate returns the reply to message, which may be untrusted. Several goroutines may call it at once.
//
// The ticks of the trajectory depend only on message, but their number and work also depend on whether the chips run as
// machine code. If message omits a circuit that is not cached, the reply asks for it.
func (s *Simulator) Simulate(ctx context.Context, message []byte) (reply []byte, err error) {
	request, id, encodedCircuit, err := decodeRequest(message)
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256(message[:len(message)-len(encodedCircuit)])
	cached := s.circuits.acquireCircuit(id, encodedCircuit)
	if cached == nil {
		return appendChecksum(append(digest[:], statusCircuitNeeded)), nil
	}
	defer s.circuits.releaseCircuit(cached)
	request.Circuit, err = cached.load()
	if err != nil {
		return nil, err
	}
	reply, err = request.Simulate(ctx, append(digest[:], statusTrajectory))
	if err != nil {
		return nil, err
	}
	return appendChecksum(reply), nil
}

// decodeRequest returns the request in message without its Circuit, and the ID and the encoding, if any, of that.
func decodeRequest(message []byte) (request *Request, id CircuitID, encodedCircuit []byte, err error) {
	if len(message) > MaxRequestBytes {
		return nil, id, nil, fmt.Errorf("a request may take at most %d MiB", MaxRequestBytes>>20)
	}
	reader := codec.NewReader(message)
	if !bytes.Equal(reader.Take(len(protocolMagic)), []byte(protocolMagic)) {
		return nil, id, nil, errors.New("this is not a request from a Gatecraft server")
	}
	if version := reader.Byte(); version != protocolVersion {
		return nil, id, nil, fmt.Errorf("the server sends requests of version %d and this worker takes version %d: "+
			"run the same release on both", version, protocolVersion)
	}
	copy(id[:], reader.Take(len(id)))
	request = &Request{}
	request.Ticks = int(reader.UintBelow(1 << 31))
	request.KeyframeInterval = int(reader.UintBelow(1 << 31))
	request.Work = int64(reader.Uint32())
	request.State = reader.Bytes()
	if err := reader.Err(); err != nil {
		return nil, id, nil, fmt.Errorf("the request is damaged: %w", err)
	}
	return request, id, reader.Take(reader.Len()), nil
}
