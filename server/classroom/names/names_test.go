package names_test

import (
	"testing"

	"gatecraft/server/classroom/names"
)

func TestFoldRemovesDiacritics(t *testing.T) {
	for name, expected := range map[string]string{
		"Łukasz": "lukasz", "Søren Ærø": "soren aero", "Đặng": "dang", "Weiß": "weiss", "WEIẞ": "weiss",
		"Işık İnce": "isik ince", "Þórður": "thordur", " Zoë  O’Brien-Li": "zoe obrien li", "ΝΊΚΟΣ": "νικοσ",
	} {
		if actual := names.Fold(name); actual != expected {
			t.Errorf("Fold(%q) = %q, expected %q", name, actual, expected)
		}
	}
}

func TestResemblesShortAndMistypedNames(t *testing.T) {
	full := names.SplitWords("Ada Lovelace")
	for typed, expected := range map[string]bool{
		"ada": true, "Ada L.": true, "ada99": true, "AdaLovelace": true, "lovelace_ada": true, "Ada Lovelance": true,
		"Ada Lovleace": true, "Ada King Lovelace": true, "A. Lovelace": true,
		"Ada King": false, "Alan": false, "a": false, "99": false, "": false,
	} {
		words := names.SplitWords(typed)
		if words.Resembles(full) != expected || full.Resembles(words) != expected {
			t.Errorf("%q resembles %q: expected %v", typed, full, expected)
		}
	}
	if names.SplitWords("Student 1").Resembles(names.SplitWords("Student 12")) {
		t.Error("names with different numbers resemble each other")
	}
}
