package terrain

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"gatecraft/world/textfile"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTables splits TOML into its tables, starting with the keys above the first heading.
// It uses the library's parser because the decoder does not tell on which line a value stood.
func parseTables(file string, text []byte) ([]*table, error) {
	if err := textfile.CheckKeys(file, text); err != nil {
		return nil, err
	}
	tables := []*table{{file: file, line: 1}}
	var parser unstable.Parser
	parser.Reset(text)
	line := 1
	counted := uint32(0)
	for parser.NextExpression() {
		node := parser.Expression()
		key, offset := readKey(node)
		line += bytes.Count(text[counted:offset], []byte("\n"))
		counted = offset
		switch node.Kind {
		case unstable.Table:
			tables = append(tables, &table{file: file, line: line, heading: "[" + key + "]"})
		case unstable.ArrayTable:
			tables = append(tables, &table{file: file, line: line, heading: "[[" + key + "]]"})
		default:
			t := tables[len(tables)-1]
			value := node.Value()
			t.entries = append(
				t.entries,
				entry{key, string(value.Data), value.Kind, line, offset, node.Raw.Offset + node.Raw.Length},
			)
		}
	}
	// The decoder reports what stopped the parser, and also keys and tables that appear twice.
	if err := toml.Unmarshal(text, &struct{}{}); err != nil {
		return nil, newSyntaxError(file, text, err)
	}
	return tables, nil
}

func newSyntaxError(file string, text []byte, err error) error {
	decodeError, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", file, err)
	}
	line, column := decodeError.Position()
	// Word processors and web pages bring curly quotes and no-break spaces, which look right.
	rest := bytes.SplitN(text, []byte("\n"), line)[line-1][column-1:]
	switch r, size := utf8.DecodeRune(rest); {
	case size > 1:
		return fmt.Errorf(
			"%s:%d: TOML does not allow %#U here: retype the line with plain quotes, spaces and signs",
			file,
			line,
			r,
		)
	case size == 1 && r == utf8.RuneError:
		return fmt.Errorf("%s:%d: this line is not UTF-8 text: save the file as UTF-8", file, line)
	}
	return fmt.Errorf(
		`%s:%d: %s (write TOML, with lines such as [[layer]], block = "stone" and to = 63, and each key once in a table)`,
		file,
		line,
		strings.TrimPrefix(decodeError.Error(), "toml: "),
	)
}

// readKey returns the key of a heading or an entry, and where it starts.
func readKey(node *unstable.Node) (key string, offset uint32) {
	var parts []string
	for it := node.Key(); it.Next(); {
		if parts == nil {
			offset = it.Node().Raw.Offset
		}
		parts = append(parts, string(it.Node().Data))
	}
	return strings.Join(parts, "."), offset
}

// formatTextEntry returns the entry that gives the key text a value. It takes one line, so that
// the lines after it keep their numbers.
func formatTextEntry(value []byte) (string, error) {
	line, err := toml.Marshal(map[string]string{"text": string(value)})
	return strings.TrimSuffix(string(line), "\n"), err
}
