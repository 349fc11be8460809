package worldfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gatecraft/server/store/internal/mutation"
)

// CommitMarkerName is the file that holds the number of the last committed batch while a world is open. SQLite
// silently truncates a corrupt write-ahead log, and the marker detects that. It is written after the commit and
// needs no sync: it may be behind the log, but is never ahead of an intact one.
const CommitMarkerName = "world.mark"

// EncodeCommitMarker returns the content of the marker file: batchNumber and its checksum.
func EncodeCommitMarker(batchNumber int64) []byte {
	marker := binary.LittleEndian.AppendUint64(nil, uint64(batchNumber))
	return binary.LittleEndian.AppendUint64(marker, uint64(mutation.Checksum(nil, batchNumber)))
}

// CheckCommitMarker returns an error if directory has a valid marker that is ahead of lastBatchNumber.
func CheckCommitMarker(directory string, lastBatchNumber int64) error {
	marker, err := os.ReadFile(filepath.Join(directory, CommitMarkerName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(marker) != len(EncodeCommitMarker(0)) {
		return nil
	}
	committed := int64(binary.LittleEndian.Uint64(marker))
	if committed > lastBatchNumber && bytes.Equal(marker, EncodeCommitMarker(committed)) {
		const format = "it ends at edit %d of the %d that were saved, so %s-wal is damaged or missing " +
			"(to go on without the rest, delete %s)"
		return fmt.Errorf(format, lastBatchNumber, committed, Name, CommitMarkerName)
	}
	return nil
}
