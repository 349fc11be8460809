package codec

import (
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// minCompressedBytes is the shortest data that is worth compressing.
const minCompressedBytes = 96

var (
	getEncoder = sync.OnceValue(func() *zstd.Encoder {
		return must(
			zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
				zstd.WithWindowSize(1<<20)),
		)
	})
	getDecoder = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)))
	})
)

func must[T *zstd.Encoder | *zstd.Decoder](value T, err error) T {
	if err != nil {
		panic(err) // The options are constants.
	}
	return value
}

// Pack compresses data. The result is its length as a varint and a Zstandard
// frame or, for short data, a zero and the data itself.
func Pack(data []byte) []byte {
	if len(data) < minCompressedBytes {
		return append([]byte{0}, data...)
	}
	return getEncoder().EncodeAll(data, AppendUint(nil, len(data)))
}

// SizeError is the error of data that is longer than [Unpack] may return.
type SizeError struct{ MaxBytes int }

func (e *SizeError) Error() string {
	return fmt.Sprintf("it takes more than the %d bytes allowed", e.MaxBytes)
}

// Unpack returns a reader of what [Pack] was given. Data longer than maxBytes is an error of that reader, found before
// anything is decompressed.
func Unpack(packed []byte, maxBytes int) *Reader {
	r := NewReader(packed)
	size := r.Uint64()
	switch {
	case size > uint64(maxBytes) || size == 0 && r.Len() > maxBytes:
		r.Fail(&SizeError{maxBytes})
	case size > 0:
		var err error
		r.data, err = getDecoder().DecodeAll(r.data, make([]byte, 0, size))
		r.Fail(err)
	}
	return r
}
