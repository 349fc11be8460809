package roster

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gatecraft/world/classrules"
)

// identifierKinds maps the role of each id column to the kind of its values.
var identifierKinds = map[columnRole]classrules.IdentifierKind{
	roleSchoolID: classrules.NumberID, rolePlainID: classrules.PlainID, roleSISID: classrules.SISID,
	roleEmail: classrules.EmailID, roleUsername: classrules.UsernameID,
}

// isPlaceholder reports whether value is empty, or is what people type in a cell for which they have no value.
func isPlaceholder(value string) bool {
	trimmed := strings.ToLower(strings.Trim(value, "-–—?. "))
	return slices.Contains([]string{"", "n/a", "none", "null", "unknown", "tbd"}, trimmed)
}

// readIdentifiers returns the identifiers in row, with the primary one first. name is the student's.
func (c columnMapping) readIdentifiers(row row, name string) (identifiers []classrules.Identifier, err error) {
	if len(c.idRoles) == 0 {
		return []classrules.Identifier{{Kind: classrules.NameID, Value: strings.ToLower(name)}}, nil
	}
	for _, idRole := range c.idRoles {
		value := textFormulaPattern.ReplaceAllString(row.getCell(c.findColumn(idRole)), "$1")
		if isPlaceholder(value) {
			continue
		}
		if err := checkIdentifier(value, name); err != nil {
			if len(identifiers) == 0 {
				return nil, err
			}
			continue // The row has a better identifier, so this one is not needed.
		}
		if idRole == roleEmail || idRole == roleUsername {
			value = strings.ToLower(value)
		}
		identifiers = append(identifiers, classrules.Identifier{Kind: identifierKinds[idRole], Value: value})
	}
	if len(identifiers) == 0 {
		return nil, fmt.Errorf("%.60q has nothing under %s: fill it in, or delete the row if it is no student's",
			name, c.quoteHeading(c.idRoles[0]))
	}
	return identifiers, nil
}

func checkIdentifier(value, name string) error {
	switch {
	case corruptedIDPattern.MatchString(value):
		return fmt.Errorf("a spreadsheet has changed this id to %.60q: use the file as it was exported, "+
			"or format the column as text and enter the ids again", value)
	case value == name && strings.ContainsFunc(value, unicode.IsDigit):
		return fmt.Errorf("the name %.60q is the student's id, which classmates must not see: put their name there", name)
	}
	return checkCell(value)
}

// dropSharedIdentifiers removes the secondary identifiers that several students have, such as the e-mail address of
// a parent. It fails, with the line, if two rows that share one have the same name, since they may be one student.
func dropSharedIdentifiers(students []Student) (line int, err error) {
	holders := map[classrules.Identifier][]Student{}
	for _, student := range students {
		for _, identifier := range student.Identifiers {
			for _, earlier := range holders[identifier] {
				if earlier.Name == student.Name {
					return student.Line, fmt.Errorf("%q with %q is also on line %d, under another id: delete or correct one row",
						student.Name, identifier.Value, earlier.Line)
				}
			}
			holders[identifier] = append(holders[identifier], student)
		}
	}
	for i, student := range students {
		students[i].Identifiers = slices.DeleteFunc(student.Identifiers, func(identifier classrules.Identifier) bool {
			return identifier.Value != student.ID && len(holders[identifier]) > 1
		})
	}
	return 0, nil
}
