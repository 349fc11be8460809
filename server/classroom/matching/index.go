package matching

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatecraft/server/classroom/names"
	"gatecraft/world/classrules"
)

// maxSimilarPeople is the most people that are offered for one row because of their names.
const maxSimilarPeople = 5

// indexedPerson is an existing person with the forms of their name that are compared.
type indexedPerson struct {
	Person
	foldedName string
	words      names.Words
	// certainRowCount is the number of rows that match the person without doubt.
	certainRowCount int
	// linked is set if a row shares an identifier with the person.
	linked bool
}

// candidateLink is the evidence that a row describes a person.
type candidateLink struct {
	person *indexedPerson
	// exact is set if an identifier is equal in kind and value, and sameName if the folded names are equal.
	exact, sameName bool
	reason          string
}

// personIndex finds people by the keys of their identifiers and by the words of their names.
type personIndex struct {
	byIdentifier, byWord map[string][]*indexedPerson
}

func newPersonIndex(people []Person) personIndex {
	index := personIndex{map[string][]*indexedPerson{}, map[string][]*indexedPerson{}}
	for _, person := range people {
		person.Identity = person.normalize()
		indexed := &indexedPerson{Person: person, foldedName: names.Fold(person.Name), words: names.SplitWords(person.Name)}
		for _, identifier := range person.Identifiers {
			key := buildIndexKey(identifier.Value)
			index.byIdentifier[key] = append(index.byIdentifier[key], indexed)
		}
		for _, key := range indexed.words.ListKeys() {
			index.byWord[key] = append(index.byWord[key], indexed)
		}
	}
	return index
}

// findByIdentifier returns one link for each person who shares an identifier with row.
func (x personIndex) findByIdentifier(row Identity) (links []candidateLink) {
	foldedName := names.Fold(row.Name)
	for _, identifier := range row.Identifiers {
		for _, person := range x.byIdentifier[buildIndexKey(identifier.Value)] {
			found := candidateLink{person: person, exact: person.holds(identifier), sameName: person.foldedName == foldedName}
			found.reason = fmt.Sprintf("The %s %s matches.", describeKind(identifier.Kind), identifier.Value)
			index := indexOfPerson(links, person)
			if index < 0 {
				links = append(links, found)
			} else if found.exact && !links[index].exact {
				links[index] = found
			}
		}
	}
	if len(links) > 0 {
		return links
	}
	// The name is the only identifier of someone from a roster without ids.
	for _, person := range x.byIdentifier[buildIndexKey(row.Name)] {
		if person.hasOnlyName() {
			links = append(links, candidateLink{person: person, sameName: true, reason: "The name matches."})
		}
	}
	return links
}

// findByName returns the people whose names resemble that of row, equal names first.
// It omits those who certainly match a row.
func (x personIndex) findByName(row Identity) []candidateLink {
	words := names.SplitWords(row.Name)
	var links []candidateLink
	visited := map[*indexedPerson]bool{}
	for _, key := range words.ListKeys() {
		for _, person := range x.byWord[key] {
			equal := words.Equal(person.words)
			if person.certainRowCount > 0 || !equal && (person.linked || !words.Resembles(person.words)) || visited[person] {
				continue
			}
			visited[person] = true
			// One differing identifier may be a correction if the names are equal. Two mean another person.
			contradictionCount := person.countContradictions(row)
			if equal && contradictionCount <= 1 {
				links = append(links, candidateLink{person: person, sameName: true, reason: "The name matches."})
			} else if contradictionCount == 0 {
				links = append(links, candidateLink{person: person, reason: "The names are similar."})
			}
		}
	}
	for _, identifier := range row.Identifiers {
		localPart, _, _ := strings.Cut(identifier.Value, "@")
		typedWords := names.SplitWords(localPart)
		keys := typedWords.ListKeys()
		for _, person := range x.byWord[keys[0]] {
			if person.ID == "" && !visited[person] && typedWords.Equal(person.words) {
				visited[person] = true
				reason := fmt.Sprintf("Their name matches the %s %s.", describeKind(identifier.Kind), identifier.Value)
				links = append(links, candidateLink{person: person, reason: reason})
			}
		}
	}
	slices.SortFunc(links, compareLinks)
	return links[:min(len(links), maxSimilarPeople)]
}

// isIDTaken reports whether anyone has the primary identifier of row.
func (x personIndex) isIDTaken(row Identity) bool {
	return slices.ContainsFunc(x.byIdentifier[buildIndexKey(row.ID)], func(person *indexedPerson) bool {
		return person.ID == row.ID || person.holds(row.getPrimary())
	})
}

func (p *indexedPerson) holds(identifier classrules.Identifier) bool {
	return slices.ContainsFunc(p.Identifiers, func(held classrules.Identifier) bool { return areEqual(held, identifier) })
}

func indexOfPerson(links []candidateLink, person *indexedPerson) int {
	return slices.IndexFunc(links, func(link candidateLink) bool { return link.person == person })
}

func compareLinks(a, b candidateLink) int {
	switch {
	case a.sameName == b.sameName:
		return cmp.Compare(a.person.Player, b.person.Player)
	case a.sameName:
		return -1
	}
	return 1
}
