package speculation

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"

	"gatecraft/world/codec"
)

// maxInlineCircuitBytes is the size up to which a circuit is sent with every request,
// since that costs less than a second round trip.
const maxInlineCircuitBytes = 4 << 10

// SendFunc passes request to the [Simulator.Simulate] of a worker. The caller owns the reply.
type SendFunc func(ctx context.Context, request []byte) (reply []byte, err error)

// SimulateLocal answers request in this process.
func SimulateLocal(ctx context.Context, request *Request) (*Trajectory, error) {
	data, err := request.Simulate(ctx, nil)
	if err != nil {
		return nil, err
	}
	return request.DecodeTrajectory(data)
}

var (
	errCorruptReply    = errors.New("the worker's reply is cut short or damaged")
	errMismatchedReply = errors.New("the worker's reply answers another request")
)

// SimulateRemote has a worker answer request, and validates the reply.
// It calls send a second time if the worker does not have the circuit.
func SimulateRemote(ctx context.Context, request *Request, send SendFunc) (*Trajectory, error) {
	message := encodeRequest(request)
	digest := sha256.Sum256(message)
	for includeCircuit := len(request.Circuit.Bytes()) <= maxInlineCircuitBytes; ; includeCircuit = true {
		if includeCircuit {
			message = append(message, request.Circuit.Bytes()...)
		}
		reply, err := send(ctx, message)
		if err != nil {
			return nil, err
		}
		body, isIntact := stripChecksum(reply)
		switch {
		case !isIntact || len(body) <= len(digest) || len(reply) > MaxReplyBytes:
			return nil, errCorruptReply
		case !bytes.HasPrefix(body, digest[:]):
			return nil, errMismatchedReply
		case body[len(digest)] == statusTrajectory:
			return request.DecodeTrajectory(body[len(digest)+1:])
		case includeCircuit:
			return nil, errCorruptReply
		}
	}
}

// encodeRequest returns the message for request, without its circuit.
func encodeRequest(request *Request) []byte {
	message := append([]byte(protocolMagic), protocolVersion)
	message = append(message, request.Circuit.ID[:]...)
	message = codec.AppendUint(message, request.Ticks)
	message = codec.AppendUint(message, request.KeyframeInterval)
	message = codec.AppendUint(message, request.Work)
	return codec.AppendBytes(message, request.State)
}
