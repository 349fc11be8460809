package hexfile

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"gatecraft/world"
)

// The types of record in Intel HEX.
const (
	recordData = iota
	recordEnd
	recordSegment
	recordSegmentStart
	recordPage
	recordStart
)

// maxWordBytes is the size of the widest word.
const maxWordBytes = world.BusBits / 8

// dataRecord is a record of type recordData that is not empty.
type dataRecord struct {
	line, address int
	data          []byte
}

// intelReader collects the data records of a file.
type intelReader struct {
	records    []dataRecord
	base       uint64
	lineNumber int
	hasEnded   bool
}

// readIntelFile reads addresses as those of bytes. If records then overlap and each holds one word of the same size,
// the file is word-addressed, as Quartus writes it.
func readIntelFile(lines iter.Seq2[int, string]) (*File, *Error) {
	var reader intelReader
	for lineNumber, line := range lines {
		reader.lineNumber = lineNumber
		if err := reader.readRecord(line); err != nil {
			return nil, &Error{Line: lineNumber, Err: err}
		}
	}
	if !reader.hasEnded {
		err := errors.New("the file is cut short: Intel HEX ends with the line :00000001FF")
		return nil, &Error{Line: reader.lineNumber, Err: err}
	}
	file := &File{values: reader.listBytes(), hasBytes: true}
	err := file.values.sortByAddress()
	if err != nil && reader.hasOneWordPerRecord() {
		file = &File{values: reader.listWords()}
		err = file.values.sortByAddress()
	}
	return file, err
}

func (r *intelReader) listBytes() (list segmentList) {
	for _, record := range r.records {
		for i, value := range record.data {
			list.add(record.line, record.address+i, 1, uint32(value))
		}
	}
	return list
}

func (r *intelReader) hasOneWordPerRecord() bool {
	wordBytes := len(r.records[0].data)
	hasOtherSize := func(record dataRecord) bool { return len(record.data) != wordBytes }
	return wordBytes <= maxWordBytes && !slices.ContainsFunc(r.records, hasOtherSize)
}

// listWords takes each record as one big-endian word.
func (r *intelReader) listWords() (list segmentList) {
	for _, record := range r.records {
		var word uint32
		for _, value := range record.data {
			word = word<<8 | uint32(value)
		}
		list.add(record.line, record.address, 1, word)
	}
	return list
}

// readRecord reads a colon and then, in hexadecimal: length, two bytes of address, type, data, checksum.
func (r *intelReader) readRecord(line string) error {
	const overheadBytes = 5
	digits, ok := strings.CutPrefix(line, ":")
	record, err := hex.DecodeString(digits)
	switch {
	case r.hasEnded:
		return errors.New("this line follows the record that ends the file: remove one of the two")
	case !ok || err != nil || len(record) < overheadBytes:
		return errors.New("this is not a record of Intel HEX: write a colon and at least five pairs of hexadecimal digits")
	case len(record) != overheadBytes+int(record[0]):
		return fmt.Errorf("the record should have %d bytes of data, and has %d: "+
			"make the file again", record[0], len(record)-overheadBytes)
	}
	var sum byte
	for _, value := range record[:len(record)-1] {
		sum -= value
	}
	if actual := record[len(record)-1]; actual != sum {
		return fmt.Errorf("the checksum is %02X, and should be %02X: make the file again", actual, sum)
	}
	return r.applyRecord(record[3], binary.BigEndian.Uint16(record[1:]), record[4:len(record)-1])
}

func (r *intelReader) applyRecord(kind byte, address uint16, data []byte) error {
	switch {
	case kind == recordData:
		start := r.base + uint64(address)
		if start+uint64(len(data)) > maxWordBytes*MaxWords {
			return newAddressError(max(start, maxWordBytes*MaxWords))
		}
		if len(data) > 0 {
			r.records = append(r.records, dataRecord{r.lineNumber, int(start), data})
		}
	case kind == recordEnd:
		r.hasEnded = true
	case kind == recordSegment && len(data) == 2:
		r.base = uint64(binary.BigEndian.Uint16(data)) << 4
	case kind == recordPage && len(data) == 2:
		r.base = uint64(binary.BigEndian.Uint16(data)) << 16
	case kind != recordSegmentStart && kind != recordStart:
		return fmt.Errorf("there is no record of type %02X with %d bytes of data: make the file again", kind, len(data))
	}
	return nil
}
