package roster

import (
	"fmt"
	"slices"
	"strings"
)

// columnRole is what a column holds.
type columnRole int

const (
	roleFullName columnRole = iota
	roleFirstName
	roleNamePrefix
	roleLastName
	roleSecondLastName
	rolePair
	// The ids follow, the best first. Canvas's own "ID" comes before its SIS columns, which can be empty or filled in
	// later. An e-mail address comes before a username because every export of Moodle's has it.
	roleSchoolID
	rolePlainID
	roleSISID
	roleEmail
	roleUsername
	roleCount
)

type header struct {
	row
	separator rune
	columns   [roleCount][]int
}

func newHeader(row row, separator rune) header {
	result := header{row: row, separator: separator}
	for column, cell := range row.cells {
		// Read with the wrong separator, "First;Name" would pass for one heading.
		if strings.ContainsAny(cell, ";|") {
			continue
		}
		if headingRole, known := rolesByHeading[normalizeHeading(cell)]; known {
			result.columns[headingRole] = append(result.columns[headingRole], column)
		}
	}
	result.addQualifiedColumn(roleLastName)
	if result.findColumn(roleLastName) >= 0 && result.findColumn(roleFullName) < 0 {
		result.addQualifiedColumn(roleFirstName)
	}
	return result
}

// addQualifiedColumn gives nameRole a column with a heading such as "Legal surname", unless it has a column already.
func (h *header) addQualifiedColumn(nameRole columnRole) {
	for _, qualifier := range nameQualifiers {
		for column, cell := range h.cells {
			if h.findColumn(nameRole) >= 0 {
				return
			}
			heading, isQualified := strings.CutPrefix(normalizeHeading(cell), qualifier)
			if isQualified && rolesByHeading[heading] == nameRole && !strings.ContainsAny(cell, ";|") {
				h.columns[nameRole] = []int{column}
			}
		}
	}
}

// findColumn returns the index of the first column that has role, or -1.
func (h header) findColumn(role columnRole) int {
	if len(h.columns[role]) == 0 {
		return -1
	}
	return h.columns[role][0]
}

// countKnownHeadings counts the known headings of a row that could be the header.
func (h header) countKnownHeadings() (count int) {
	if max(h.findColumn(roleFullName), h.findColumn(roleFirstName), h.findColumn(roleLastName)) < 0 {
		return 0
	}
	for _, columns := range h.columns {
		count += len(columns)
	}
	return count
}

// getSkipReason returns why row does not describe a student, or "" if it does.
func (h header) getSkipReason(row row) string {
	getNormalized := func(role columnRole) string { return normalizeHeading(row.getCell(h.findColumn(role))) }
	hasIdentity := false
	for role := range roleCount {
		hasIdentity = hasIdentity || role != rolePair && isNonEmpty(row.getCell(h.findColumn(role)))
	}
	switch {
	case !hasIdentity && len(row.cells) <= len(h.cells):
		return "it has no name and no id"
	case slices.Contains([]string{getNormalized(roleFullName), getNormalized(roleFirstName),
		getNormalized(roleLastName)}, "pointspossible"):
		return `it is Canvas's "Points Possible" row`
	case getNormalized(roleFullName) == "studenttest" || getNormalized(roleFullName) == "teststudent" ||
		getNormalized(roleFirstName) == "test" && getNormalized(roleLastName) == "student":
		return "it is Canvas's test student"
	case summaryLabels[getNormalized(roleFullName)+getNormalized(roleFirstName)+getNormalized(roleLastName)]:
		return "it is a total or an average"
	case slices.EqualFunc(row.cells, h.cells, strings.EqualFold):
		return "it repeats the header"
	}
	return ""
}

// isUsed reports whether any of rows has a value in a column that has role.
func (h header) isUsed(role columnRole, rows []row) bool {
	return slices.ContainsFunc(h.columns[role], func(column int) bool {
		return slices.ContainsFunc(rows, func(row row) bool { return isNonEmpty(row.getCell(column)) })
	})
}

// chooseColumns selects the columns to read from rows.
func (h header) chooseColumns(rows []row) (columnMapping, error) {
	nameRoles, err := h.chooseNameRoles(rows)
	if err != nil {
		return columnMapping{}, err
	}
	mapping := columnMapping{header: h, nameRoles: nameRoles}
	mapping.minCellCount = len(
		slices.MinFunc(
			rows,
			func(firstColumn, secondColumn row) int { return len(firstColumn.cells) - len(secondColumn.cells) },
		).cells,
	)
	for role := roleSchoolID; role <= roleUsername; role++ {
		if h.isUsed(role, rows) {
			mapping.idRoles = append(mapping.idRoles, role)
		}
	}
	// Of several columns for a secondary identifier, the first is read.
	for _, role := range slices.Concat(mapping.idRoles[:min(len(mapping.idRoles), 1)], []columnRole{rolePair},
		mapping.nameRoles) {
		if len(h.columns[role]) > 1 {
			firstColumn := h.columns[role][0]
			secondColumn := h.columns[role][1]
			return mapping, fmt.Errorf("columns %d (%q) and %d (%q) seem to hold the same thing: "+
				"delete or rename the one that should not be read", firstColumn+1, h.cells[firstColumn], secondColumn+1,
				h.cells[secondColumn])
		}
	}
	return mapping, nil
}
