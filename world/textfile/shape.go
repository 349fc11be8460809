package textfile

import (
	"bytes"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// The limits on shape, for libraries whose time or memory a file of modest size could otherwise exhaust. One past them
// is refused.
const (
	// MaxKeys is the most keys and headings of a TOML file. Each part of a dotted one counts.
	MaxKeys = 4096
	// MaxColumns is the most cells on a line of a CSV file. It leaves room for every bit of the widest chip.
	MaxColumns = 1 << 18
)

// CheckKeys refuses TOML that has more than [MaxKeys]. It leaves all other errors to the decoder, which compares each
// key with all before it.
func CheckKeys(name string, text []byte) error {
	var parser unstable.Parser
	parser.Reset(text)
	keyCount := 0
	var walk func(*unstable.Node) error
	walk = func(node *unstable.Node) (err error) {
		if node.Kind == unstable.Key {
			keyCount++
			if keyCount > MaxKeys {
				return fmt.Errorf("%s:%d: a file may have at most %d keys and headings",
					name, parser.Shape(node.Raw).Start.Line, MaxKeys)
			}
		}
		for children := node.Children(); err == nil && children.Next(); {
			err = walk(children.Node())
		}
		return err
	}
	for parser.NextExpression() {
		if err := walk(parser.Expression()); err != nil {
			return err
		}
	}
	return nil
}

// CheckColumns refuses CSV with a line that any of the separators would cut into more than [MaxColumns].
func CheckColumns(name string, text []byte, separators string) error {
	lineNumber := 0
	for line := range bytes.Lines(text) {
		lineNumber++
		if len(line) < MaxColumns {
			continue
		}
		for _, separator := range []byte(separators) {
			if bytes.Count(line, []byte{separator}) >= MaxColumns {
				return fmt.Errorf("%s:%d: a row may have at most %d cells: delete the columns "+
					"that you do not use", name, lineNumber, MaxColumns)
			}
		}
	}
	return nil
}
