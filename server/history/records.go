package history

import (
	"encoding/json"

	"gatecraft/server/store"
)

// The kinds of record, both JSON. They hold numbers and times, never a name.
const (
	kindRollback = "rollback"
	kindErasure  = "erasure"
)

type jsonRecord interface{ Rollback | Erasure }

func putRecord[T jsonRecord](file *store.Store, kind string, key int64, value *T) error {
	data, err := json.Marshal(value)
	if err == nil {
		file.PutRecords(store.Record{Kind: kind, Key: key, Data: data})
	}
	return err
}
