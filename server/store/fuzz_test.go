package store

import (
	"reflect"
	"testing"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/world"
)

func FuzzReadEntry(f *testing.F) {
	packed := world.Place(world.Pos{Y: 9}, world.Block{Kind: world.Lamp, Label: "A"}).Pack()
	row := mutation.BatchRow{Number: 1, UnixMilli: 2, Player: 3, Session: 4, Seq: 5, FragmentCount: 1, Data: packed[4:]}
	f.Add(mutation.Transaction{
		mutation.PutFragment{BatchNumber: 1, Data: packed[:4]},
		mutation.AppendBatch{BatchRow: row},
		mutation.PutChunk{Key: 7, Version: 1, Data: []byte{1}},
		mutation.PutRecord{Kind: "plot", Key: 1, Data: []byte("{}")},
		mutation.SetCheckpoint{BatchNumber: 1},
	}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := decodePlainEntry(data)
		if err != nil {
			return
		}
		actual, err := decodePlainEntry(entry.transaction.Encode())
		if err != nil || !reflect.DeepEqual(actual.Batches, entry.Batches) ||
			len(actual.transaction) != len(entry.transaction) {
			t.Errorf("%+v came back as %+v (%v)", entry, actual, err)
		}
		newStore(nil).handleCommit(entry.transaction)
	})
}
