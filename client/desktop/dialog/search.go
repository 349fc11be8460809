package dialog

import "strings"

// MatchesQuery reports whether text contains every word of query, ignoring case.
func MatchesQuery(text, query string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		if !strings.Contains(strings.ToLower(text), word) {
			return false
		}
	}
	return true
}
