// Package codec holds the pieces that the protocol and the world file are both built from: a reader that accepts any
// input without a panic, and compression with a limit.
package codec

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// Reader decodes values from untrusted bytes. After the first error every value is zero, so a decoder needs to check
// for an error only once.
type Reader struct {
	data []byte
	err  error
}

var errTruncated = errors.New("the data ends too soon")

// NewReader returns a reader of data.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Fail records err, unless it is nil or the reader has an error already.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.data = nil
		r.err = err
	}
}

// Err returns the first error so far.
func (r *Reader) Err() error { return r.err }

// Close returns the first error, or an error if bytes are left over.
func (r *Reader) Close() error {
	if len(r.data) > 0 {
		r.Fail(fmt.Errorf("%d bytes are left over", len(r.data)))
	}
	return r.err
}

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.data) }

// Take returns the next count bytes without copying them, or nil if there are fewer.
func (r *Reader) Take(count int) []byte {
	if count > len(r.data) {
		r.Fail(errTruncated)
		return nil
	}
	taken := r.data[:count:count]
	r.data = r.data[count:]
	return taken
}

// Byte reads one byte.
func (r *Reader) Byte() byte {
	if data := r.Take(1); data != nil {
		return data[0]
	}
	return 0
}

// Bool reads what [AppendBool] wrote.
func (r *Reader) Bool() bool { return r.Byte() != 0 }

// Uint16 reads two bytes, the low one first.
func (r *Reader) Uint16() uint16 { return uint16(r.Byte()) | uint16(r.Byte())<<8 }

// Uint64 reads an unsigned varint.
func (r *Reader) Uint64() uint64 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 {
		r.Fail(errTruncated)
		return 0
	}
	r.data = r.data[size:]
	return value
}

// UintBelow reads an unsigned varint that must be less than limit.
func (r *Reader) UintBelow(limit uint64) uint64 {
	value := r.Uint64()
	if value >= limit {
		r.Fail(fmt.Errorf("the number %d is not below %d", value, limit))
		return 0
	}
	return value
}

// Uint32 reads an unsigned varint of at most 32 bits.
func (r *Reader) Uint32() uint32 { return uint32(r.UintBelow(1 << 32)) }

// Int32 reads a signed varint of at most 32 bits.
func (r *Reader) Int32() int32 {
	value := r.Uint32()
	return int32(value>>1) ^ -int32(value&1)
}

// Count reads the length of a list whose items take at least itemSize bytes each. A length that the remaining bytes
// cannot hold is an error, so it is safe to allocate.
func (r *Reader) Count(itemSize int) int {
	count := r.Uint64()
	if count > uint64(len(r.data)/itemSize) {
		r.Fail(errTruncated)
		return 0
	}
	return int(count)
}

// Bytes reads what [AppendBytes] wrote, without copying it.
func (r *Reader) Bytes() []byte { return r.Take(r.Count(1)) }

// Text reads a string that [AppendBytes] wrote.
func (r *Reader) Text() string { return string(r.Bytes()) }

// AppendUint appends an unsigned varint. value must not be negative.
func AppendUint[T ~int | ~int64 | ~uint16 | ~uint32 | ~uint64](data []byte, value T) []byte {
	return binary.AppendUvarint(data, uint64(value))
}

// AppendInts appends a signed varint for each value.
func AppendInts(data []byte, values ...int32) []byte {
	for _, value := range values {
		data = binary.AppendVarint(data, int64(value))
	}
	return data
}

// AppendBool appends one byte.
func AppendBool(data []byte, value bool) []byte {
	if value {
		return append(data, 1)
	}
	return append(data, 0)
}

// AppendBytes appends a length and then the bytes.
func AppendBytes[T ~string | ~[]byte](data []byte, value T) []byte {
	return append(AppendUint(data, len(value)), value...)
}
