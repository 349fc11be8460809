package matching

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gatecraft/world/classrules"
)

// maxIdentifiers is the most identifiers that are kept for one person. The oldest are dropped first.
const maxIdentifiers = 32

// Identity is what a roster says about one person. ID is empty for someone who is on no roster.
type Identity struct {
	ID, Name    string
	Identifiers []classrules.Identifier
}

// normalize returns the identity with its own copy of Identifiers, which includes ID.
func (i Identity) normalize() Identity {
	i.Identifiers = slices.Clone(i.Identifiers)
	if i.ID == "" || i.findIDIndex() >= 0 {
		return i
	}
	primary := classrules.Identifier{Kind: classrules.UnknownID, Value: i.ID}
	if strings.Contains(i.ID, "@") {
		primary.Kind = classrules.EmailID
	} else if i.ID == strings.ToLower(i.Name) {
		primary.Kind = classrules.NameID
	}
	i.Identifiers = append(i.Identifiers, primary)
	return i
}

func (i Identity) findIDIndex() int {
	return slices.IndexFunc(i.Identifiers, func(held classrules.Identifier) bool { return held.Value == i.ID })
}

// getPrimary returns the identifier whose value is ID, or the zero value if there is none.
func (i Identity) getPrimary() classrules.Identifier {
	if index := i.findIDIndex(); index >= 0 {
		return i.Identifiers[index]
	}
	return classrules.Identifier{}
}

// hasOnlyName reports whether the identity is from a roster that had names and no ids.
func (i Identity) hasOnlyName() bool {
	return len(i.Identifiers) == 1 && i.Identifiers[0].Kind == classrules.NameID
}

// contradicts reports whether the identity has identifiers of other's kind, but none with other's value.
func (i Identity) contradicts(other classrules.Identifier) bool {
	hasKind := false
	for _, held := range i.Identifiers {
		if buildIndexKey(held.Value) == buildIndexKey(other.Value) {
			return false
		}
		hasKind = hasKind || held.Kind == other.Kind
	}
	return hasKind && other.Kind != classrules.NameID
}

// countContradictions counts the identifiers of row that the identity contradicts.
func (i Identity) countContradictions(row Identity) (count int) {
	for _, identifier := range row.Identifiers {
		if i.contradicts(identifier) {
			count++
		}
	}
	return count
}

// addIdentifier stores added. If the value is held already, it keeps the spelling that has more leading zeros.
func (i *Identity) addIdentifier(added classrules.Identifier) {
	index := slices.IndexFunc(i.Identifiers, func(held classrules.Identifier) bool {
		return areComparable(held.Kind, added.Kind) && buildIndexKey(held.Value) == buildIndexKey(added.Value)
	})
	if index < 0 {
		i.Identifiers = append(i.Identifiers, added)
		i.Identifiers = i.Identifiers[max(len(i.Identifiers)-maxIdentifiers, 0):]
		return
	}
	held := &i.Identifiers[index]
	held.Kind = cmp.Or(held.Kind, added.Kind)
	if len(added.Value) > len(held.Value) {
		if i.ID == held.Value {
			i.ID = added.Value
		}
		held.Value = added.Value
	}
}

// Merge returns one identity with the identifiers of both. It has the name of kept, unless only removed is on a roster.
func Merge(kept, removed Identity) Identity {
	if kept.ID == "" && removed.ID != "" {
		kept, removed = removed, kept
	}
	kept = kept.normalize()
	removed = removed.normalize()
	if removed.ID != "" && getRank(removed.getPrimary().Kind) > getRank(kept.getPrimary().Kind) {
		kept.ID = removed.ID
	}
	for _, identifier := range removed.Identifiers {
		kept.addIdentifier(identifier)
	}
	return kept
}

// buildIndexKey returns value without what spreadsheets and exports alter: letter case, character width and leading
// zeros.
func buildIndexKey(value string) string {
	return strings.TrimLeft(strings.ToLower(norm.NFKC.String(value)), "0")
}

func areComparable(a, b classrules.IdentifierKind) bool {
	return a == b || a == classrules.UnknownID || b == classrules.UnknownID
}

// areEqual reports whether a and b are the same identifier, leading zeros included.
func areEqual(a, b classrules.Identifier) bool {
	return areComparable(a.Kind, b.Kind) && a.Value == b.Value
}

// getRank orders the kinds by how well they serve as the primary id. A higher rank is better.
func getRank(kind classrules.IdentifierKind) int {
	switch kind {
	case classrules.NameID:
		return 0
	case classrules.EmailID, classrules.UsernameID:
		return 1
	}
	return 2
}

func describeKind(kind classrules.IdentifierKind) string {
	switch kind {
	case classrules.EmailID:
		return "e-mail address"
	case classrules.UsernameID:
		return "username"
	case classrules.SISID:
		return "SIS id"
	case classrules.NameID:
		return "name"
	}
	return "id"
}
