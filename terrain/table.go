package terrain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"gatecraft/world"
)

// table is one table of a preset, with getters that check its values. A getter that finds an
// error records it and returns a value in range, so the caller checks only once, with finish.
type table struct {
	file, heading string
	line          int
	entries       []entry
	// knownKeys lists every key that a getter has looked up.
	knownKeys []string
	// err reports the first invalid value, and missingKeyErr the first missing required key.
	err, missingKeyErr error
}

type entry struct {
	key, value string
	kind       unstable.Kind
	line       int
	// start and end are the entry's byte offsets in the text.
	start, end uint32
}

// finish returns the table's error, if any. A misspelt key explains a missing one, so it comes first.
func (t *table) finish() error {
	for _, e := range t.entries {
		if !slices.Contains(t.knownKeys, e.key) {
			t.recordError(
				e.key,
				fmt.Sprintf("this %s has no key %q: its keys are %s", t.heading, e.key, strings.Join(t.knownKeys, ", ")),
			)
		}
	}
	if t.err != nil {
		return t.err
	}
	return t.missingKeyErr
}

// isValid reports whether every value that has been read so far was present and within its bounds.
func (t *table) isValid() bool { return t.err == nil && t.missingKeyErr == nil }

// recordError records message at the line of key, or at the heading's line if key is missing.
func (t *table) recordError(key, message string) {
	line := t.line
	if i := t.findIndex(key); i >= 0 {
		line = t.entries[i].line
	}
	if t.err == nil {
		t.err = fmt.Errorf("%s:%d: %s", t.file, line, message)
	}
}

func (t *table) findIndex(key string) int {
	return slices.IndexFunc(t.entries, func(e entry) bool { return e.key == key })
}

func (t *table) find(key string) (entry, bool) {
	if !slices.Contains(t.knownKeys, key) {
		t.knownKeys = append(t.knownKeys, key)
	}
	if i := t.findIndex(key); i >= 0 {
		return t.entries[i], true
	}
	return entry{}, false
}

func (t *table) requireKey(key, description string) {
	if t.findIndex(key) < 0 && t.missingKeyErr == nil {
		t.missingKeyErr = fmt.Errorf("%s:%d: this %s needs the key %s, %s", t.file, t.line, t.heading, key, description)
	}
}

func (t *table) readNumber(key string, lo, hi int32) int32 {
	t.requireKey(key, fmt.Sprintf("a whole number from %d to %d", lo, hi))
	return t.readNumberOr(key, lo, hi, lo)
}

func (t *table) readNumberOr(key string, lo, hi, fallback int32) int32 {
	e, ok := t.find(key)
	if !ok {
		return fallback
	}
	n, err := strconv.ParseInt(e.value, 0, 32)
	switch {
	case e.kind != unstable.Integer:
		t.recordError(
			key,
			fmt.Sprintf("%s must be a whole number from %d to %d, with no quotes or decimal point", key, lo, hi),
		)
	case err != nil || int32(n) < lo || int32(n) > hi:
		t.recordError(key, fmt.Sprintf("%s must be from %d to %d, not %s", key, lo, hi, e.value))
	default:
		return int32(n)
	}
	return lo
}

func (t *table) readText(key string) (string, bool) {
	e, ok := t.find(key)
	if ok && e.kind != unstable.String {
		t.recordError(key, fmt.Sprintf("%s must be text in quotes", key))
		return "", false
	}
	return e.value, ok
}

// readChoice returns one of the options, or "". The choice decides which other keys the table
// has, so its absence is reported ahead of them.
func (t *table) readChoice(key string, options ...string) string {
	if t.findIndex(key) < 0 {
		t.recordError(key, fmt.Sprintf("this %s needs the key %s, one of %s", t.heading, key, strings.Join(options, ", ")))
	}
	return t.readChoiceOr(key, "", options...)
}

func (t *table) readChoiceOr(key, fallback string, options ...string) string {
	word, ok := t.readText(key)
	if !ok {
		return fallback
	}
	if lower := strings.ToLower(word); slices.Contains(options, lower) {
		return lower
	}
	t.recordError(key, fmt.Sprintf("%s cannot be %q: choose one of %s", key, word, strings.Join(options, ", ")))
	return fallback
}

func (t *table) readBlock(key string) world.Kind {
	t.requireKey(key, "one of "+strings.Join(listTerrainBlocks(), ", "))
	return t.readBlockOr(key, world.Stone)
}

func (t *table) readBlockOr(key string, fallback world.Kind) world.Kind {
	name, _ := t.readText(key)
	if kind, _ := world.ParseKind(name); kind.Role() != world.RoleNone {
		t.recordError(
			key,
			fmt.Sprintf("%v is a part of circuits, and only a calculated layer can place those: put it in a blueprint", kind),
		)
	}
	kind, _ := world.ParseKind(t.readChoiceOr(key, fallback.String(), listTerrainBlocks()...))
	return kind
}

// listTerrainBlocks names the blocks that ground and structures can be made of.
func listTerrainBlocks() []string {
	var names []string
	for k := range world.KindCount {
		if k != world.Air && k.Role() == world.RoleNone {
			names = append(names, k.String())
		}
	}
	return names
}
