package lab

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"gatecraft/world/textfile"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// labFile is the TOML schema of a lab.
type labFile struct {
	ID           string        `toml:"id"`
	Title        string        `toml:"title"`
	Instructions string        `toml:"instructions"`
	Hints        []string      `toml:"hints"`
	Inputs       []string      `toml:"inputs"`
	Outputs      []string      `toml:"outputs"`
	Allowed      []string      `toml:"allowed"`
	Size         string        `toml:"size"`
	Start        string        `toml:"start"`
	Tests        string        `toml:"tests"`
	Hidden       string        `toml:"hidden"`
	Solution     string        `toml:"solution"`
	Wrong        []wrongAnswer `toml:"wrong"`
}

type wrongAnswer struct {
	Name    string `toml:"name"`
	Circuit string `toml:"circuit"`
	Replace string `toml:"replace"`
	With    string `toml:"with"`
}

const keyAdvice = "A lab has id, title, instructions, hints, inputs, outputs, allowed, size, start, tests, hidden " +
	"and solution. " +
	"Below all those, each [[wrong]] has name, and circuit or else replace and with"

// sourceMap maps the keys of a lab file to line numbers. The keys of the first wrong answer are "wrong 0", "wrong 0
// name" and so on.
type sourceMap struct {
	name string
	// keyLines has the line of each key, and valueLines the line on which the text of its value starts.
	keyLines, valueLines map[string]int
}

func decodeTOML(name string, text []byte) (f labFile, s sourceMap, err error) {
	s = sourceMap{name, map[string]int{}, map[string]int{}}
	if err := textfile.CheckKeys(name, text); err != nil {
		return f, s, err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	if err != nil {
		return f, s, explainDecodeError(name, err)
	}
	s.indexKeys(text)
	return f, s, nil
}

// explainDecodeError adds the file name, the line number and advice to an error of the TOML decoder.
func explainDecodeError(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		key := strings.Join(unknown.Errors[0].Key(), ".")
		return fmt.Errorf("%s:%d: the key %q is unknown here. %s", name, line, key, keyAdvice)
	}
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", name, err)
	}
	line, _ := decodeErr.Position()
	description := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	if strings.HasPrefix(description, "cannot decode") {
		description = "this value is of the wrong sort"
	}
	const advice = `write TOML in UTF-8 with plain quotes and spaces, as in title = "Adder" and inputs = ["A", "B"], ` +
		`and ''' around several lines`
	return fmt.Errorf("%s:%d: %s (%s)", name, line, description, advice)
}

// indexKeys fills s from text. It uses the TOML parser, because the decoder does not report positions.
func (s sourceMap) indexKeys(text []byte) {
	var parser unstable.Parser
	parser.Reset(text)
	line := 1
	countedBytes := uint32(0)
	for section, wrongCount := "", 0; parser.NextExpression(); {
		node := parser.Expression()
		keys := node.Key()
		keys.Next()
		offset := keys.Node().Raw.Offset
		line += bytes.Count(text[countedBytes:offset], []byte("\n"))
		countedBytes = offset
		if node.Kind != unstable.KeyValue {
			section = formatWrongKey(wrongCount) + " "
			wrongCount++
			s.keyLines[strings.TrimSpace(section)] = line
			continue
		}
		key := section + strings.ToLower(string(keys.Node().Data))
		s.keyLines[key] = line
		s.valueLines[key] = line
		raw := parser.Raw(node.Value().Raw)
		if bytes.HasPrefix(raw, []byte("'''\n")) || bytes.HasPrefix(raw, []byte("\"\"\"\n")) {
			s.valueLines[key]++
		}
	}
}

func formatWrongKey(i int) string { return fmt.Sprint("wrong ", i) }

// formatLocation returns FILE:LINE for key, with line 1 if key is missing.
func (s sourceMap) formatLocation(key string) string {
	return fmt.Sprintf("%s:%d", s.name, max(s.keyLines[key], 1))
}

func (s sourceMap) wrapError(key string, err error) error {
	return fmt.Errorf("%s: %w", s.formatLocation(key), err)
}

// padToLine prefixes text, the value of key, with empty lines, so that errors in it give line numbers of the lab file.
func (s sourceMap) padToLine(key, text string) []byte {
	return []byte(strings.Repeat("\n", max(s.valueLines[key]-1, 0)) + text)
}
