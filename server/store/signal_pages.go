package store

import (
	"context"
	"database/sql"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/world"
	"gatecraft/world/codec"
)

var pageHashSeed = maphash.MakeSeed()

// signalPageIndex lets a checkpoint write only the rows of the signals table that have changed.
type signalPageIndex struct {
	// hashByPage has a hash of each page as it will be once the queued writes are committed.
	hashByPage map[int64]uint64
}

// update returns the mutations that make the signals table hold states, which yields chunks in the order of their keys.
func (x *signalPageIndex) update(states iter.Seq2[world.ChunkPos, []byte]) (mutations mutation.Transaction) {
	hashByPage := map[int64]uint64{}
	var page int64
	var data []byte
	finishPage := func() {
		if len(data) > 0 {
			hashByPage[page] = maphash.Bytes(pageHashSeed, data)
			if hashByPage[page] != x.hashByPage[page] {
				mutations = append(mutations, mutation.PutSignals{Page: page, Data: slices.Clone(data)})
			}
		}
		data = data[:0]
	}
	for pos, state := range states {
		key := encodeChunkKey(pos)
		if key>>pageBits != page {
			finishPage()
			page = key >> pageBits
		}
		data = codec.AppendBytes(codec.AppendUint(data, key-page<<pageBits), state)
	}
	finishPage()
	for page := range x.hashByPage {
		if _, isKept := hashByPage[page]; !isKept {
			mutations = append(mutations, mutation.DeleteSignals{Page: page})
		}
	}
	x.hashByPage = hashByPage
	return mutations
}

// load checks the signals table, and returns the running state of each chunk.
func (x *signalPageIndex) load(ctx context.Context, reader *sqlitefile.Reader) (map[world.ChunkPos][]byte, error) {
	x.hashByPage = map[int64]uint64{}
	states := map[world.ChunkPos][]byte{}
	err := reader.ScanRows(ctx, "SELECT * FROM signals", func(rows *sql.Rows) error {
		var row mutation.PutSignals
		var checksum int64
		if err := rows.Scan(&row.Page, &row.Data, &checksum); err != nil {
			return err
		}
		r := codec.NewReader(row.Data)
		if checksum != row.Checksum() {
			r.Fail(errChecksum)
		}
		firstKey := row.Page << pageBits
		for r.Len() > 0 {
			pos := decodeChunkKey(firstKey | int64(r.UintBelow(1<<pageBits)))
			states[pos] = r.Bytes()
		}
		if err := r.Close(); err != nil {
			return fmt.Errorf("the record of the signals east of %v: %w", decodeChunkKey(firstKey).Origin(), err)
		}
		x.hashByPage[row.Page] = maphash.Bytes(pageHashSeed, row.Data)
		return nil
	})
	return states, err
}
