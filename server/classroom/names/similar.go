package names

import (
	"regexp"
	"slices"
	"strings"
)

// minTypoLength is the length in bytes of the shortest word in which one differing letter counts as a typing error.
const minTypoLength = 4

var (
	letterRunPattern = regexp.MustCompile(`[\pL\pM]+`)
	digitRunPattern  = regexp.MustCompile(`\pN+`)
)

// Words is a folded name, split into runs of letters and runs of digits.
type Words struct {
	letterRuns []string
	// numbers has the runs of digits, and sortedKey all runs in sorted order, joined by spaces.
	numbers, sortedKey string
}

// SplitWords returns the words of name.
func SplitWords(name string) Words {
	folded := Fold(name)
	words := Words{letterRuns: letterRunPattern.FindAllString(folded, -1)}
	words.numbers = strings.Join(digitRunPattern.FindAllString(folded, -1), " ")
	words.sortedKey = strings.Join(slices.Sorted(slices.Values(words.letterRuns)), " ") + " " + words.numbers
	return words
}

// ListKeys returns the keys under which to index the name. Names that resemble each other share at least one.
func (w Words) ListKeys() []string {
	return slices.Compact(append(slices.Clone(w.letterRuns), strings.Join(w.letterRuns, "")))
}

// Equal reports whether both names have the same words, in any order. Names without words are never equal.
func (w Words) Equal(other Words) bool { return w.sortedKey == other.sortedKey && w.sortedKey != " " }

// Resembles reports whether one name may be a short or mistyped form of the other,
// as "ada", "Ada L.", "ada99", "AdaLovelace" and "Ada Lovelance" are of "Ada Lovelace".
func (w Words) Resembles(other Words) bool {
	if w.numbers != other.numbers && w.numbers != "" && other.numbers != "" {
		return false
	}
	shorter := w.letterRuns
	longer := other.letterRuns
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	if len(shorter) == 1 && shorter[0] == strings.Join(longer, "") {
		return true
	}
	isShared := func(word string) bool { return len(word) > 1 && slices.Contains(longer, word) }
	return slices.ContainsFunc(shorter, isShared) && containsSimilar(longer, shorter)
}

// containsSimilar reports whether each word of subset is similar to a different word of superset.
func containsSimilar(superset, subset []string) bool {
	remaining := slices.Clone(superset)
	for _, word := range subset {
		index := slices.Index(remaining, word)
		if index < 0 {
			index = slices.IndexFunc(remaining, func(candidate string) bool { return areSimilar(word, candidate) })
		}
		if index < 0 {
			return false
		}
		remaining = slices.Delete(remaining, index, index+1)
	}
	return true
}

// areSimilar reports whether one word is a prefix of the other, or differs from it by one typing error.
func areSimilar(a, b string) bool {
	if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
		return true
	}
	return min(len(a), len(b)) >= minTypoLength && differByOneEdit([]rune(a), []rune(b))
}

// differByOneEdit reports whether one insertion, substitution or transposition turns one word into the other.
func differByOneEdit(a, b []rune) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	transposed := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return transposed || max(len(a), len(b)) <= 1
}
