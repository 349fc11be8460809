package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"slices"

	"gatecraft/internal/fileutil"
)

// Header returns the names of all columns that any row has, each after its neighbour in that row.
func Header(rows []Row) []string {
	var names []string
	for _, row := range rows {
		at := 0
		for _, cell := range row {
			if i := slices.Index(names, cell.Name); i >= 0 {
				at = i
			} else {
				names = slices.Insert(names, at, cell.Name)
			}
			at++
		}
	}
	return names
}

// Read reads a CSV file that has a header.
func Read(path string) ([]Row, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(records) == 0 || !slices.Contains(records[0], Point.Name) {
		return nil, fmt.Errorf("%s holds no results: it has no column %q", path, Point.Name)
	}
	rows := make([]Row, len(records)-1)
	for i, record := range records[1:] {
		for j, text := range record {
			rows[i] = append(rows[i], Cell{records[0][j], text})
		}
	}
	return rows, nil
}

// Write replaces a CSV file.
func Write(path string, rows []Row) error {
	records := [][]string{Header(rows)}
	for _, row := range rows {
		var record []string
		for _, name := range records[0] {
			record = append(record, row.Text(Column{Name: name}))
		}
		records = append(records, record)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	return fileutil.WriteAtomically(path, text.Bytes(), 0o644)
}
