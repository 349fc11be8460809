// Package names compares people's names regardless of letter case, diacritics and word order.
package names

import (
	"maps"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// replacements maps the lower-case characters that Unicode does not decompose to the text that is typed for them.
var replacements = map[string]string{
	"ł": "l", "ƚ": "l", "ø": "o", "đ": "d", "ð": "d", "ɖ": "d", "ɗ": "d", "ß": "ss", "ı": "i", "ɨ": "i", "ȷ": "j",
	"æ": "ae", "œ": "oe", "þ": "th", "ħ": "h", "ŧ": "t", "ŋ": "n", "ɲ": "n", "ĸ": "k", "ƙ": "k", "ə": "e", "ǝ": "e",
	"ɛ": "e", "ɔ": "o", "ɓ": "b", "ƀ": "b", "ƴ": "y", "ƒ": "f", "ǥ": "g", "ʉ": "u", "ƶ": "z", "ʒ": "z", "ς": "σ",
	"'": "", "’": "", "‘": "", "ʼ": "", "ʻ": "", "·": "", "-": " ", "‐": " ", "–": " ",
}

// CopyReplacements returns the table that [Fold] applies last, so that the console's script can fold identically.
func CopyReplacements() map[string]string { return maps.Clone(replacements) }

// Fold returns name in lower case, without diacritics or apostrophes and with single spaces: "Łukasz" gives "lukasz".
func Fold(name string) string {
	var folded strings.Builder
	for _, character := range strings.ToLower(norm.NFKD.String(name)) {
		if replacement, found := replacements[string(character)]; found {
			folded.WriteString(replacement)
		} else if !unicode.Is(unicode.Mn, character) {
			folded.WriteRune(character)
		}
	}
	return strings.Join(strings.Fields(folded.String()), " ")
}
