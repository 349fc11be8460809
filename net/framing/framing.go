// Package framing delimits messages on a byte stream. A frame is its length as a varint, a kind byte, and a payload.
package framing

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"gatecraft/world/codec"
)

// ErrTooLong is wrapped by the error for a frame that exceeds the reader's limit.
var ErrTooLong = errors.New("frame too long")

// Append appends to b a frame of the given kind, whose payload is the concatenation of parts.
func Append(b []byte, kind byte, parts ...[]byte) []byte {
	length := 1
	for _, part := range parts {
		length += len(part)
	}
	b = slices.Grow(b, binary.MaxVarintLen32+length)
	b = append(codec.AppendUint(b, length), kind)
	for _, part := range parts {
		b = append(b, part...)
	}
	return b
}

// Read reads the next frame from stream. maxLength bounds its length, which counts the kind and the payload,
// and is checked before any memory is allocated. A frame of length 0 has kind 0 and a payload whose Err is set.
func Read(stream *bufio.Reader, maxLength int) (kind byte, payload *codec.Reader, err error) {
	length, err := binary.ReadUvarint(stream)
	if err != nil {
		return 0, nil, err
	}
	if length > uint64(maxLength) {
		return 0, nil, fmt.Errorf("%w: it is %d bytes long, and the limit is %d", ErrTooLong, length, maxLength)
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(stream, data); err != nil {
		return 0, nil, err
	}
	payload = codec.NewReader(data)
	return payload.Byte(), payload, nil
}
