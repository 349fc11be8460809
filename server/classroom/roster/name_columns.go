package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// surnamePattern matches up to four words of letters, of which the last does not start in lower case.
var surnamePattern = regexp.MustCompile(`^([\pL\pM'’.-]+ ){0,3}[\p{Lu}\p{Lo}][\pL\pM'’-]+$`)

// chooseNameRoles returns the roles of the columns that make up a full name, in the order of its parts.
// It fails if the recognized columns hold only part of each name.
func (h header) chooseNameRoles(rows []row) ([]columnRole, error) {
	isUnused := func(role columnRole) bool { return !h.isUsed(role, rows) }
	if h.isUsed(roleFirstName, rows) && h.isUsed(roleLastName, rows) {
		return slices.DeleteFunc([]columnRole{roleFirstName, roleNamePrefix, roleLastName, roleSecondLastName}, isUnused), nil
	}
	nameRoles := slices.DeleteFunc([]columnRole{roleFirstName, roleFullName, roleLastName}, isUnused)
	if len(nameRoles) != 1 {
		return nameRoles, nil
	}
	column := h.findColumn(nameRoles[0])
	heading := h.getCell(column)
	singleWords := areMostlySingleWords(rows, column)
	mayBeFullNames := nameRoles[0] == roleFullName || ambiguousHeadings[normalizeHeading(heading)] && !singleWords
	switch {
	case nameRoles[0] == roleLastName:
		return nil, fmt.Errorf(`%q holds only surnames: head the column of given names "First name" or, `+
			`if these are the full names, head this one "Full name"`, heading)
	case !mayBeFullNames:
		return nil, fmt.Errorf(`%q holds only given names: head the column of surnames "Last name" or, `+
			`if these are the full names, head this one "Full name"`, heading)
	case normalizeHeading(heading) == "fullname" || !singleWords && nameRoles[0] == roleFullName:
		return nameRoles, nil
	}
	for other := range h.cells {
		if h.mayHoldNames(other, rows) {
			return nil, fmt.Errorf(`%q seems to hold only part of each name, and column %d (%q) the rest: head them `+
				`"First name" and "Last name" or, if %[1]q holds the full names, head it "Full name"`,
				heading, other+1, h.getCell(other))
		}
	}
	return nameRoles, nil
}

// areMostlySingleWords reports whether at least half of the cells of column have one word.
// Chinese and Korean full names have no space, so three or more such characters count as two words.
func areMostlySingleWords(rows []row, column int) bool {
	const minUnspacedFullName = 3
	singleCount := 0
	for _, row := range rows {
		name := []rune(row.getCell(column))
		isUnspacedFullName := len(name) >= minUnspacedFullName && unicode.In(name[0], unicode.Han, unicode.Hangul)
		if !isUnspacedFullName && !strings.ContainsAny(row.getCell(column), " ,") {
			singleCount++
		}
	}
	return 2*singleCount >= len(rows)
}

// mayHoldNames reports whether column has an unknown heading, and cells that mostly look like distinct names.
func (h header) mayHoldNames(column int, rows []row) bool {
	heading := normalizeHeading(h.getCell(column))
	if _, known := rolesByHeading[heading]; known || unrelatedHeadings[heading] {
		return false
	}
	distinctNames := map[string]bool{}
	nameCount := 0
	for _, row := range rows {
		if cell := row.getCell(column); surnamePattern.MatchString(cell) {
			distinctNames[cell] = true
			nameCount++
		}
	}
	return 2*nameCount > len(rows) && 4*len(distinctNames) > len(rows)
}
