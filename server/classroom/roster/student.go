package roster

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// corruptedIDPattern matches an id that a spreadsheet has converted to a number or to an error value.
	corruptedIDPattern = regexp.MustCompile(
		`(?i)^(\d+([.,]\d+)?e\+\d+|\d[.,]\d+e\d+|\d+[.,]0{1,2}|#+|#(n/a|ref!|value!|name\?))$`,
	)
	// textFormulaPattern matches the formula by which some exports make Excel keep leading zeros.
	textFormulaPattern = regexp.MustCompile(`^="(.*)"$`)
	emailPattern       = regexp.MustCompile(`[\pL\d]@[\pL\d.-]+\.\pL{2,}`)
	nameSuffixPattern  = regexp.MustCompile(`^((?i:jr|sr)\.?|II|III|IV)$`)
)

// columnMapping says which of a header's columns are read.
type columnMapping struct {
	header
	nameRoles []columnRole
	// idRoles has the roles of the id columns that are in use, the best first. It is empty in a file that has only names.
	idRoles []columnRole
	// minCellCount is the least number of cells in a row.
	minCellCount int
}

func (c columnMapping) quoteHeading(role columnRole) string {
	return strconv.Quote(c.getCell(c.findColumn(role)))
}

func (c columnMapping) joinHeadings(roleList []columnRole) string {
	var headings []string
	for _, role := range roleList {
		headings = append(headings, c.quoteHeading(role))
	}
	return strings.Join(headings, " and ")
}

func (c columnMapping) String() string {
	text := "Names are read from " + c.joinHeadings(c.nameRoles)
	if c.findColumn(rolePair) >= 0 {
		text += ", pairs from " + c.quoteHeading(rolePair)
	}
	if len(c.idRoles) == 0 {
		return text + "; there are no ids, so students are told apart by name."
	}
	text += ", and ids from " + c.quoteHeading(c.idRoles[0]) + "."
	if len(c.idRoles) > 1 {
		text += " Students are also recognised by " + c.joinHeadings(c.idRoles[1:]) + "."
	}
	return text
}

func (c columnMapping) readStudent(row row) (Student, error) {
	// An unquoted separator shifts the cells after it, even if it pushes only an empty one off the end.
	if len(row.cells) > len(c.cells) &&
		(len(row.cells) > c.minCellCount || slices.ContainsFunc(row.cells[len(c.cells):], isNonEmpty)) {
		return Student{}, fmt.Errorf("this row has more cells than the header on line %d: put "+
			"quotation marks around a name that contains %q", c.line, c.separator)
	}
	name, err := c.readName(row)
	if err != nil {
		return Student{}, err
	}
	identifiers, err := c.readIdentifiers(row, name)
	if err != nil {
		return Student{}, err
	}
	student := Student{ID: identifiers[0].Value, Name: name, Identifiers: identifiers, Line: row.line}
	student.Pair = strings.ToLower(row.getCell(c.findColumn(rolePair)))
	return student, cmp.Or(checkCell(student.Name), checkCell(student.ID), checkCell(student.Pair))
}

func checkCell(text string) error {
	if len(text) > MaxCellBytes {
		return fmt.Errorf("%.30q… is longer than %d bytes: shorten it", text, MaxCellBytes)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%q contains a control character: type it again", text)
	}
	return nil
}

func (c columnMapping) readName(row row) (name string, err error) {
	var parts []string
	for _, role := range c.nameRoles {
		parts = append(parts, row.getCell(c.findColumn(role)))
	}
	name = strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	// Beside "First name" or "Surname" alone, "Name" is the other half, unless it contains that one.
	if len(parts) == 1 {
		name, err = reorderName(parts[0])
	} else if i := slices.Index(c.nameRoles, roleFullName); i >= 0 && containsWords(parts[i], parts[1-i]) {
		name, err = reorderName(parts[i])
	}
	switch {
	case err != nil:
		return "", err
	case name == "":
		return "", errors.New("this student has no name: fill it in, or delete the row")
	case emailPattern.MatchString(name):
		return "", fmt.Errorf(
			"the name %.60q has an e-mail address in it, which classmates must not see: put only the name there",
			name,
		)
	case slices.ContainsFunc(strings.Fields(name), isLongNumber), strings.Trim(name, "0123456789 ") == "":
		return "", fmt.Errorf(
			"the name %.60q seems to have an id in it, which classmates must not see: give ids their own column, headed ID",
			name,
		)
	}
	return name, nil
}

// isLongNumber reports whether word has enough digits to be an id. The number in "Student 12" does not.
func isLongNumber(word string) bool {
	const minIDLength = 5
	word = strings.Trim(word, "()[],;")
	return len(word) >= minIDLength && strings.Trim(word, "0123456789") == ""
}

func containsWords(whole, part string) bool {
	return strings.Contains(" "+strings.ReplaceAll(whole, ",", " ")+" ", " "+part+" ")
}

// reorderName converts "Last, First" to "First Last", and keeps a suffix such as "Jr." at the end.
func reorderName(name string) (string, error) {
	if strings.HasPrefix(name, "=") {
		return name, nil
	}
	var parts, suffixes []string
	for i, part := range normalizeCells(strings.Split(name, ",")) {
		if i > 0 && nameSuffixPattern.MatchString(part) {
			suffixes = append(suffixes, part)
		} else if isNonEmpty(part) {
			parts = append(parts, part)
		}
	}
	if len(parts) > 2 {
		return "", fmt.Errorf(
			`%.60q has too many commas to tell the first name from the last: write it as "First Last"`,
			name,
		)
	}
	slices.Reverse(parts)
	return strings.Join(append(parts, suffixes...), " "), nil
}

// checkDuplicate returns nil if earlier and student, which have the same id, are one student, such as someone who is
// in two sections.
func (c columnMapping) checkDuplicate(earlier, student Student) error {
	switch {
	case len(c.idRoles) == 0:
		return fmt.Errorf("%q is also on line %d: add a column headed ID to tell them apart, "+
			"or delete one row", student.Name, earlier.Line)
	case earlier.Name != student.Name:
		return fmt.Errorf("%q has the id %q, and so has %q on line %d: give each student their own",
			student.Name, student.ID, earlier.Name, earlier.Line)
	case earlier.Pair != student.Pair:
		return fmt.Errorf("%q is in the pair %q, but in %q on line %d: delete one row",
			student.Name, student.Pair, earlier.Pair, earlier.Line)
	}
	return nil
}
