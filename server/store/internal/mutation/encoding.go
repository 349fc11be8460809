package mutation

import (
	"errors"
	"fmt"

	"gatecraft/world/codec"
)

// encodingVersion is the first byte of a journal entry.
const encodingVersion = 1

// The tags of the mutations in a journal entry. They are a stored format: a cluster resumes after an upgrade
// from the entries that the previous release wrote. Add new tags at the end.
const (
	tagPutPlayer = iota
	tagPutFragment
	tagAppendBatch
	tagDeleteFragments
	tagReplaceBatch
	tagPutChunk
	tagPutSignals
	tagDeleteSignals
	tagSetCheckpoint
	tagCreateRecordsTable
	tagPutRecord
	tagDeleteRecord
	tagCreateProgressTable
	tagPutProgress
	tagDeleteProgress
	tagRequestScrub
	tagPutMemoryPage
	tagDeleteMemoryPage
	tagSetMemoryGeneration
)

var errOtherRelease = errors.New("it was written by another release of Gatecraft: run the same one on every node")

// checksummed is a mutation that writes a row with a checksum column.
type checksummed interface{ Checksum() int64 }

// Encode returns t as a journal entry: a version byte and then, for each mutation, its tag, its fields and the
// checksum of its row if it writes one. Integers are unsigned varints, and strings and bytes have a length prefix.
// Encode panics if t has a [SetPosition] or a [DeletePosition].
func (t Transaction) Encode() []byte {
	b := []byte{encodingVersion}
	for _, m := range t {
		b = appendMutation(b, m)
		if row, ok := m.(checksummed); ok {
			b = appendIntegers(b, row.Checksum())
		}
	}
	return b
}

func appendMutation(b []byte, m Mutation) []byte {
	switch m := m.(type) {
	case PutPlayer:
		b = codec.AppendBytes(appendIntegers(b, tagPutPlayer, m.ID), m.Name)
		return codec.AppendBytes(codec.AppendBytes(b, m.Secret), m.Body)
	case PutFragment:
		return codec.AppendBytes(appendIntegers(b, tagPutFragment, m.BatchNumber, m.Index), m.Data)
	case AppendBatch:
		return appendBatchRow(append(b, tagAppendBatch), m.BatchRow)
	case DeleteFragments:
		return appendIntegers(b, tagDeleteFragments, m.BatchNumber)
	case ReplaceBatch:
		return appendBatchRow(append(b, tagReplaceBatch), m.BatchRow)
	case PutChunk:
		return codec.AppendBytes(appendIntegers(b, tagPutChunk, m.Key, m.Version, m.Wired), m.Data)
	case PutSignals:
		return codec.AppendBytes(appendIntegers(b, tagPutSignals, m.Page), m.Data)
	case DeleteSignals:
		return appendIntegers(b, tagDeleteSignals, m.Page)
	case SetCheckpoint:
		return codec.AppendBytes(append(b, tagSetCheckpoint), m.encodeData())
	case CreateRecordsTable:
		return append(b, tagCreateRecordsTable)
	case PutRecord:
		b = codec.AppendBytes(append(b, tagPutRecord), m.Kind)
		return codec.AppendBytes(appendIntegers(b, m.Key), m.Data)
	case DeleteRecord:
		return appendIntegers(codec.AppendBytes(append(b, tagDeleteRecord), m.Kind), m.Key)
	case CreateProgressTable:
		return append(b, tagCreateProgressTable)
	case PutProgress:
		b = codec.AppendBytes(appendIntegers(b, tagPutProgress, m.Player), m.LabID)
		return codec.AppendBytes(b, m.Data)
	case DeleteProgress:
		return appendIntegers(b, tagDeleteProgress, m.Player)
	case RequestScrub:
		return append(b, tagRequestScrub)
	case PutMemoryPage:
		b = appendMemoryPageKey(append(b, tagPutMemoryPage), m.MemoryPageKey)
		return codec.AppendBytes(appendIntegers(b, m.Generation), m.Data)
	case DeleteMemoryPage:
		b = appendMemoryPageKey(append(b, tagDeleteMemoryPage), m.MemoryPageKey)
		return appendIntegers(b, m.FirstGeneration, m.LastGeneration)
	case SetMemoryGeneration:
		return appendIntegers(b, tagSetMemoryGeneration, m.Generation)
	default:
		panic(fmt.Sprintf("mutation %T has no journal encoding", m))
	}
}

// Decode is the inverse of [Transaction.Encode], and verifies the checksums. Empty data is an empty transaction.
// The result shares memory with data.
func Decode(data []byte) (Transaction, error) {
	r := codec.NewReader(data)
	if r.Len() > 0 && r.Byte() != encodingVersion {
		return nil, errOtherRelease
	}
	var t Transaction
	for r.Len() > 0 {
		m := readMutation(r)
		if row, ok := m.(checksummed); ok {
			if stored, computed := readInteger(r), row.Checksum(); stored != computed {
				r.Fail(fmt.Errorf("mutation %d (%T) has checksum %#x, expected %#x", len(t), m, stored, computed))
			}
		}
		t = append(t, m)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return t, nil
}

func readMutation(r *codec.Reader) Mutation {
	switch r.Byte() {
	case tagPutPlayer:
		return PutPlayer{ID: readInteger(r), Name: r.Text(), Secret: r.Bytes(), Body: r.Bytes()}
	case tagPutFragment:
		return PutFragment{BatchNumber: readInteger(r), Index: readInteger(r), Data: r.Bytes()}
	case tagAppendBatch:
		return AppendBatch{readBatchRow(r)}
	case tagDeleteFragments:
		return DeleteFragments{BatchNumber: readInteger(r)}
	case tagReplaceBatch:
		return ReplaceBatch{readBatchRow(r)}
	case tagPutChunk:
		return PutChunk{Key: readInteger(r), Version: readInteger(r), Wired: readInteger(r), Data: r.Bytes()}
	case tagPutSignals:
		return PutSignals{Page: readInteger(r), Data: r.Bytes()}
	case tagDeleteSignals:
		return DeleteSignals{Page: readInteger(r)}
	case tagSetCheckpoint:
		return SetCheckpoint{BatchNumber: codec.NewReader(r.Bytes()).Uint64()}
	case tagCreateRecordsTable:
		return CreateRecordsTable{}
	case tagPutRecord:
		return PutRecord{Kind: r.Text(), Key: readInteger(r), Data: r.Bytes()}
	case tagDeleteRecord:
		return DeleteRecord{Kind: r.Text(), Key: readInteger(r)}
	case tagCreateProgressTable:
		return CreateProgressTable{}
	case tagPutProgress:
		return PutProgress{Player: readInteger(r), LabID: r.Text(), Data: r.Bytes()}
	case tagDeleteProgress:
		return DeleteProgress{Player: readInteger(r)}
	case tagRequestScrub:
		return RequestScrub{}
	case tagPutMemoryPage:
		return PutMemoryPage{MemoryPageKey: readMemoryPageKey(r), Generation: readInteger(r), Data: r.Text()}
	case tagDeleteMemoryPage:
		return DeleteMemoryPage{
			MemoryPageKey: readMemoryPageKey(r), FirstGeneration: readInteger(r), LastGeneration: readInteger(r),
		}
	case tagSetMemoryGeneration:
		return SetMemoryGeneration{Generation: readInteger(r)}
	default:
		r.Fail(errOtherRelease)
		return nil
	}
}

func appendBatchRow(b []byte, row BatchRow) []byte {
	b = appendIntegers(b, row.Number, row.UnixMilli, row.Player, row.Session, row.Seq, row.FragmentCount)
	return codec.AppendBytes(b, row.Data)
}

func readBatchRow(r *codec.Reader) BatchRow {
	return BatchRow{
		Number: readInteger(r), UnixMilli: readInteger(r), Player: readInteger(r), Session: readInteger(r),
		Seq: readInteger(r), FragmentCount: readInteger(r), Data: r.Bytes(),
	}
}

func appendMemoryPageKey(b []byte, key MemoryPageKey) []byte {
	return appendIntegers(b, key.ChunkKey, key.Cell, key.MemoryIndex, key.PageIndex)
}

func readMemoryPageKey(r *codec.Reader) MemoryPageKey {
	return MemoryPageKey{
		ChunkKey: readInteger(r), Cell: readInteger(r), MemoryIndex: readInteger(r), PageIndex: readInteger(r),
	}
}

// appendIntegers appends each of values as an unsigned varint, which for a tag is the tag's byte.
func appendIntegers(b []byte, values ...int64) []byte {
	for _, value := range values {
		b = codec.AppendUint(b, uint64(value))
	}
	return b
}

func readInteger(r *codec.Reader) int64 { return int64(r.Uint64()) }
