package mutation_test

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"

	"gatecraft/server/store/internal/mutation"
)

// readStoredEntry returns an entry with every kind of mutation, as the release of protocol version 2 encoded it.
func readStoredEntry(t *testing.T) []byte {
	t.Helper()
	text, err := os.ReadFile("testdata/version1_entry.hex")
	if err != nil {
		t.Fatal(err)
	}
	entry, err := hex.DecodeString(strings.Join(strings.Fields(string(text)), ""))
	if err != nil {
		t.Fatal(err)
	}
	return entry
}

func TestEncodingMatchesStoredEntry(t *testing.T) {
	expected := mutation.Transaction{
		mutation.PutPlayer{ID: 300, Name: "Zoë", Secret: []byte("secret"), Body: []byte("body")},
		mutation.PutPlayer{ID: 301, Secret: []byte{}, Body: []byte{}},
		mutation.PutFragment{BatchNumber: 7, Index: 0, Data: []byte("first")},
		mutation.AppendBatch{BatchRow: mutation.BatchRow{
			Number: 7, UnixMilli: 1.7e12, Player: 300, Session: -5, Seq: 9, FragmentCount: 1, Data: []byte("last"),
		}},
		mutation.DeleteFragments{BatchNumber: 6},
		mutation.ReplaceBatch{BatchRow: mutation.BatchRow{
			Number: 6, UnixMilli: 1.6e12, Player: 301, Seq: 2, Data: []byte("redacted"),
		}},
		mutation.PutChunk{Key: 1<<39 + 3, Version: 4, Wired: 1, Data: []byte("chunk")},
		mutation.PutSignals{Page: 1000, Data: []byte("signals")},
		mutation.DeleteSignals{Page: 1001},
		mutation.SetCheckpoint{BatchNumber: 128},
		mutation.CreateRecordsTable{},
		mutation.PutRecord{Kind: "plot", Key: -2, Data: []byte("{}")},
		mutation.DeleteRecord{Kind: "person", Key: 301},
		mutation.CreateProgressTable{},
		mutation.PutProgress{Player: 300, LabID: "adder", Data: []byte("{}")},
		mutation.DeleteProgress{Player: 301},
		mutation.RequestScrub{},
	}
	entry := readStoredEntry(t)
	if actual, err := mutation.Decode(entry); err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("decoded %+v (%v), expected %+v", actual, err, expected)
	}
	if actual := expected.Encode(); !bytes.Equal(actual, entry) {
		t.Errorf("encoded %x, expected %x", actual, entry)
	}
}

func TestDecodeRejectsMalformedEntry(t *testing.T) {
	entry := readStoredEntry(t)
	for _, test := range []struct {
		data         []byte
		expectedText string
	}{
		{[]byte{2}, "another release"},
		{[]byte{1, 255}, "another release"},
		{bytes.Replace(entry, []byte("chunk"), []byte("chunx"), 1), "mutation 6 (mutation.PutChunk) has checksum"},
		{entry[:20], ""},
	} {
		if _, err := mutation.Decode(test.data); err == nil || !strings.Contains(err.Error(), test.expectedText) {
			t.Errorf("Decode(%x) = %v, expected an error with %q", test.data, err, test.expectedText)
		}
	}
}
