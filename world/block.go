package world

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxLabelBytes is the longest label. A longer one is refused.
	MaxLabelBytes = 256
	// MaxEvery is the slowest clock, in ticks between flips. A slower one is refused.
	MaxEvery = 1_000_000_000
	// BusBits is the number of bits that a bus carries.
	BusBits = 32
)

// Block is everything that one cell holds. Fields that do not apply to its kind are zero.
type Block struct {
	Kind   Kind
	Facing Dir
	Color  Color
	// Width is the number of bits of a tap, a number input or a display. Bit is the lowest that a tap takes from
	// its bus. For the other two it is the number of their first pin, so that several can form one wider number.
	Width uint8
	Bit   uint16
	// A chip is a row of blocks with one Design. Piece is this block's index in the row, which runs to the right of its
	// front or, if it is Mirrored, to the left.
	Mirrored bool
	Piece    uint16
	Design   *Design
	State
	// Every is the number of ticks between a clock's flips, or for which a button stays on. It is at least 1.
	Every uint32
	Label string
}

// State is the part of a block that running a circuit changes.
type State struct {
	On        bool
	LastClock ClockSample
	// Elapsed counts the ticks since a clock last flipped or was placed, or since a button was pressed; it stays below
	// Every.
	Elapsed uint32
	// Value is the value of a number input.
	Value uint32
	// ChipState is kept by the first block of a chip's row.
	ChipState ChipState
}

// ClockSample is the level that a flip-flop's clock had at its previous tick.
type ClockSample uint8

// The values of LastClock.
const (
	// ClockUnsampled stands for whatever level the clock has once the flip-flop is placed.
	ClockUnsampled ClockSample = iota
	ClockWasOff
	ClockWasOn
)

// Check returns an error that says what to change if b is no block that the world can hold.
func (b Block) Check() error {
	if b.Kind >= KindCount || b.Facing > North || b.Color >= ColorCount || b.LastClock > ClockWasOn {
		return errors.New("the block is of a kind that this version does not know")
	}
	role := b.Kind.Role()
	switch {
	case b.Facing != 0 && !role.HasFront():
		return fmt.Errorf("%v has no front, so it takes no facing", b.Kind)
	case role.Upright() && b.Facing.Axis() == 1:
		return fmt.Errorf("%v stands upright: let it face north, east, south or west", b.Kind)
	case b.Color != Plain && !role.HasColor():
		return fmt.Errorf("%v has no color: only wires and buses have one", b.Kind)
	case b.On && !role.Drives():
		return fmt.Errorf("%v has no state of its own, so it cannot be on", b.Kind)
	case b.LastClock != ClockUnsampled && role != RoleFlipFlop:
		return fmt.Errorf("%v has no clock input, so it takes no seen", b.Kind)
	case !role.IsTimed() && (b.Every != 0 || b.Elapsed != 0):
		return fmt.Errorf("%v is no clock, so it takes no every or elapsed", b.Kind)
	case role.IsTimed() && (b.Every < 1 || b.Every > MaxEvery):
		return fmt.Errorf("a %v's every must be from 1 to %d", b.Kind, MaxEvery)
	case role.IsTimed() && b.Elapsed >= b.Every:
		return fmt.Errorf("a %v's elapsed must be less than its every, %d", b.Kind, b.Every)
	case b.Label != "" && b.Kind == Air:
		return errors.New("air takes no label")
	}
	return cmp.Or(b.checkBits(), b.checkPiece(), CheckText("a label", b.Label, MaxLabelBytes))
}

func (b Block) checkBits() error {
	switch {
	case !b.Kind.HasWidth() && (b.Width != 0 || b.Bit != 0), b.Kind != Number && b.Value != 0:
		return fmt.Errorf("%v has a width, a bit or a value that does not apply to it", b.Kind)
	case b.Kind.HasWidth() && (b.Width < 1 || b.Width > BusBits):
		return fmt.Errorf("a %v's width must be from 1 to %d", b.Kind, BusBits)
	case b.Kind == Tap && int(b.Bit)+int(b.Width) > BusBits:
		return fmt.Errorf("a bus ends at bit %d, so a tap of width %d starts at bit "+
			"%d at the most", BusBits-1, b.Width, BusBits-b.Width)
	case b.Value>>b.Width != 0:
		return fmt.Errorf("%d does not fit a number of %d bits", b.Value, b.Width)
	}
	return nil
}

func (b Block) checkPiece() error {
	switch {
	case b.Kind.Role() != RoleChip && (b.Design != nil || b.Piece != 0 || b.Mirrored || !b.ChipState.IsZero()):
		return fmt.Errorf("%v is no chip", b.Kind)
	case b.Kind.Role() != RoleChip:
		return nil
	case b.Design == nil || b.Design.Kind != b.Kind:
		return fmt.Errorf("the %v has no design", b.Kind)
	case int(b.Piece) >= b.Design.Length():
		return fmt.Errorf("%s is %d blocks long, so it has no piece %d", b.Design.Name, b.Design.Length(), b.Piece)
	case !b.ChipState.IsZero() && b.Piece != 0:
		return errors.New("only the first block of a chip has its state")
	}
	return b.ChipState.check()
}

// CheckText returns an error if text is longer than maxBytes or is not one line of UTF-8. subject names the text in
// the error, as in "a label".
func CheckText(subject, text string, maxBytes int) error {
	switch {
	case len(text) > maxBytes:
		return fmt.Errorf("%s may be at most %d bytes long, and this one has %d", subject, maxBytes, len(text))
	case !utf8.ValidString(text):
		return fmt.Errorf("%s must be UTF-8 text", subject)
	case strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("%s cannot hold tabs, line breaks or other control characters", subject)
	}
	return nil
}
