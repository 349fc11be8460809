package yosys

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// document is the output of Yosys's write_json. The nets of each module are numbered separately.
type document struct {
	Modules members[module] `json:"modules"`
	// sourceName replaces [standardInputName] in source positions.
	sourceName string
	// unresolvedNames has the hierarchical names of which Yosys has made unconnected wires.
	unresolvedNames map[string]bool
}

type module struct {
	Attributes attributes                `json:"attributes"`
	Ports      members[port]             `json:"ports"`
	Cells      members[cellDefinition]   `json:"cells"`
	Memories   members[memoryDefinition] `json:"memories"`
	Wires      members[wire]             `json:"netnames"`
}

type attributes struct {
	Source   constant `json:"src"`
	Initial  constant `json:"init"`
	Top      constant `json:"top"`
	BlackBox constant `json:"blackbox"`
	WiredAnd constant `json:"wand"`
	WiredOr  constant `json:"wor"`
}

type direction string

const (
	directionInput  direction = "input"
	directionOutput direction = "output"
	directionInout  direction = "inout"
)

type port struct {
	Direction direction `json:"direction"`
	Bits      signal    `json:"bits"`
}

type cellDefinition struct {
	Type        string          `json:"type"`
	Parameters  parameters      `json:"parameters"`
	Attributes  attributes      `json:"attributes"`
	Connections members[signal] `json:"connections"`
}

type memoryDefinition struct {
	Attributes attributes `json:"attributes"`
	Width      int        `json:"width"`
	Offset     int        `json:"start_offset"`
	Depth      int        `json:"size"`
}

type wire struct {
	Bits       signal     `json:"bits"`
	Attributes attributes `json:"attributes"`
}

func parseDocument(content []byte) (*document, error) {
	parsed := &document{sourceName: standardInputName}
	err := json.Unmarshal(content, parsed, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return nil, fmt.Errorf("expected a netlist from Yosys's write_json: %w", err)
	}
	if len(parsed.Modules) == 0 {
		return nil, errors.New("the file has no module: expected Verilog, or a netlist from Yosys's write_json")
	}
	return parsed, nil
}

type member[T any] struct {
	name  string
	value T
}

// members is a JSON object in the order of its text, which for ports is the order of their declaration.
type members[T any] []member[T]

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (m *members[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != '{' {
		return fmt.Errorf("found %s, expected an object", token.Kind())
	}
	for decoder.PeekKind() != '}' {
		if token, err = decoder.ReadToken(); err != nil {
			return err
		}
		if len(*m) == 2*maxCellCount {
			return fmt.Errorf("the object has more than the limit of %d members", len(*m))
		}
		*m = append(*m, member[T]{name: token.String()})
		if err := json.UnmarshalDecode(decoder, &(*m)[len(*m)-1].value); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

func (m members[T]) findValue(name string) (value T, exists bool) {
	for index := range m {
		if m[index].name == name {
			return m[index].value, true
		}
	}
	return value, false
}

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (n *net) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	if len(value) == len(`"0"`) && value.Kind() == '"' {
		if index := strings.IndexByte(constantDigits, value[1]); index >= 0 {
			*n = net(index)
			return nil
		}
	}
	number, err := strconv.Atoi(string(value))
	if err != nil || number < 0 || number > math.MaxInt32-int(firstVariableNet) {
		return fmt.Errorf(`found the bit %.40s, expected the number of a net, "0", "1", "x" or "z"`, value)
	}
	*n = firstVariableNet + net(number)
	return nil
}

// constant is the value of a parameter or attribute: text, or the digits 0, 1, x and z with the highest bit first.
type constant string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom]. A JSON number becomes 32 digits.
func (c *constant) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		*c = constant(token.String())
		return err
	}
	var number int64
	err := json.UnmarshalDecode(decoder, &number)
	*c = constant(fmt.Sprintf("%032b", uint32(number)))
	return err
}

func (c constant) isTrue() bool { return strings.Contains(string(c), "1") }

// hasBit reports whether the bit at index, counted from the lowest, is 1.
func (c constant) hasBit(index int) bool {
	return index >= 0 && index < len(c) && c[len(c)-1-index] == '1'
}

// sliceBits returns at most width bits from the one at offset on. Neither is negative.
func (c constant) sliceBits(offset, width int) constant {
	end := max(len(c)-offset, 0)
	return c[max(end-width, 0):end]
}

// toInt returns the low 32 bits in two's complement.
func (c constant) toInt() int {
	var value int32
	for index := range 32 {
		if c.hasBit(index) {
			value |= 1 << index
		}
	}
	return int(value)
}

// toSignal returns the low width bits, with 0 for each x or z.
func (c constant) toSignal(width int) signal {
	bits := make(signal, width)
	for index := range bits {
		if c.hasBit(index) {
			bits[index] = netOne
		}
	}
	return bits
}

type parameters = members[constant]
