package blueprint

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gatecraft/world"
	"gatecraft/world/hexfile"
)

// attribute is one thing that a legend line can say about a block.
type attribute struct {
	name string
	// isFlag is set for an attribute that is written without a value.
	isFlag bool
	// kindNames names, for messages, the kinds for which appliesTo is true.
	kindNames string
	appliesTo func(world.Kind) bool
	parse     func(part *part, value string) error
	// format returns the value, and whether it differs from what leaving it out means.
	format func(part part) (string, bool)
}

const directionNames = "north, east, south, west, up or down"

// The values of kindNames that several attributes share.
const (
	sizedKindNames  = "taps, numbers and displays"
	timedKindNames  = "clocks and buttons"
	chipKindNames   = "chips, RAM and ROM"
	memoryKindNames = "RAM and ROM"
)

func isTimed(kind world.Kind) bool  { return kind.Role().IsTimed() }
func isPin(kind world.Kind) bool    { return kind.Role().IsInput() || kind.Role().IsOutput() }
func isChip(kind world.Kind) bool   { return kind.Role() == world.RoleChip }
func isMemory(kind world.Kind) bool { return kind == world.RAM || kind == world.ROM }

var clockSampleNames = [...]string{world.ClockWasOff: "off", world.ClockWasOn: "on"}

// attributes are in the order in which they are written.
var attributes = [...]attribute{
	newTextAttribute("name", "chips", func(kind world.Kind) bool { return kind == world.Chip },
		func(p *part) *string { return &p.source.section }),
	newNumberAttribute("address", memoryKindNames, isMemory, 1, world.MaxAddressBits,
		func(p *part) *int { return &p.source.addressBits }),
	newNumberAttribute("data", memoryKindNames, isMemory, 1, world.BusBits,
		func(p *part) *int { return &p.source.dataBits }),
	{
		name: "facing", kindNames: "parts that have a front",
		appliesTo: func(kind world.Kind) bool { return kind.Role().HasFront() },
		parse: func(p *part, value string) error {
			var ok bool
			p.Facing, ok = world.ParseDir(value)
			if !ok {
				return fmt.Errorf("%s is not a direction: after facing= write %s", quoteTruncated(value), directionNames)
			}
			return nil
		},
		format: func(p part) (string, bool) { return p.Facing.String(), true },
	},
	{
		name: "color", kindNames: "wires and buses", appliesTo: func(kind world.Kind) bool { return kind.Role().HasColor() },
		parse: func(p *part, value string) error {
			var ok bool
			p.Color, ok = world.ParseColor(value)
			if !ok {
				return fmt.Errorf("%s is not a colour: after color= write one of %s", quoteTruncated(value), world.ColorNames())
			}
			return nil
		},
		format: func(p part) (string, bool) { return p.Color.String(), p.Color != world.Plain },
	},
	newTextAttribute("label", "blocks other than air", func(kind world.Kind) bool { return kind != world.Air },
		func(p *part) *string { return &p.Label }),
	newFlagAttribute("inner", "inputs and outputs", isPin, func(p *part) *bool { return &p.isInner }),
	newNumberAttribute("bit", sizedKindNames, world.Kind.HasWidth, 0, math.MaxUint16,
		func(p *part) *uint16 { return &p.Bit }),
	newNumberAttribute("width", sizedKindNames, world.Kind.HasWidth, 1, world.BusBits,
		func(p *part) *uint8 { return &p.Width }),
	newNumberAttribute("value", "numbers", newRolePredicate(world.RoleNumber), 0, math.MaxUint32,
		func(p *part) *uint32 { return &p.Value }),
	newNumberAttribute("every", timedKindNames, isTimed, 1, world.MaxEvery, func(p *part) *uint32 { return &p.Every }),
	newNumberAttribute("elapsed", timedKindNames, isTimed, 0, world.MaxEvery-1,
		func(p *part) *uint32 { return &p.Elapsed }),
	{
		name: "seen", kindNames: "flip-flops", appliesTo: newRolePredicate(world.RoleFlipFlop),
		parse: func(p *part, value string) error {
			for _, p.LastClock = range []world.ClockSample{world.ClockWasOff, world.ClockWasOn} {
				if strings.EqualFold(value, clockSampleNames[p.LastClock]) {
					return nil
				}
			}
			return fmt.Errorf("%s is not a level: write seen=off or seen=on", quoteTruncated(value))
		},
		format: func(p part) (string, bool) { return clockSampleNames[p.LastClock], p.LastClock != world.ClockUnsampled },
	},
	newFlagAttribute("on", "switches, buttons, clocks, gates and flip-flops",
		func(kind world.Kind) bool { return kind.Role().Drives() }, func(p *part) *bool { return &p.On }),
	newFlagAttribute("mirrored", chipKindNames, isChip, func(p *part) *bool { return &p.Mirrored }),
	newNumberAttribute("piece", chipKindNames, isChip, 0, 2*world.MaxChipPorts, func(p *part) *int { return &p.piece }),
	newTextAttribute("words", memoryKindNames, isMemory, func(p *part) *string { return &p.source.words }),
	newTextAttribute("contents", memoryKindNames, isMemory, func(p *part) *string { return &p.source.section }),
	newTextAttribute("file", chipKindNames, isChip, func(p *part) *string { return &p.source.file }),
	newTextAttribute("top", "chips", func(kind world.Kind) bool { return kind == world.Chip },
		func(p *part) *string { return &p.source.top }),
	{
		name: "order", kindNames: memoryKindNames, appliesTo: isMemory,
		parse: func(p *part, value string) error {
			p.source.byteOrder = hexfile.ByteOrder(slices.Index(hexfile.ByteOrderNames[:], strings.ToLower(value)))
			if p.source.byteOrder <= hexfile.UnspecifiedOrder {
				return fmt.Errorf("%s is not a byte order: after order= write little, big or byte", quoteTruncated(value))
			}
			return nil
		},
		// An export lists words, which have no byte order.
		format: func(part) (string, bool) { return "", false },
	},
	{
		name: "state", kindNames: chipKindNames, appliesTo: isChip,
		parse: func(p *part, value string) error {
			data, err := base64.StdEncoding.DecodeString(value)
			if err == nil {
				p.ChipState, err = world.DecodeChipState(data)
			}
			if err != nil {
				return fmt.Errorf("%s is not a state as an export writes it: remove state= to start afresh", quoteTruncated(value))
			}
			return nil
		},
		format: func(p part) (string, bool) {
			return base64.StdEncoding.EncodeToString(p.ChipState.Encode()), !p.ChipState.IsZero()
		},
	},
}

func newRolePredicate(role world.Role) func(world.Kind) bool {
	return func(kind world.Kind) bool { return kind.Role() == role }
}

// newNumberAttribute returns an attribute that is a whole number, in decimal or after 0x or 0b. It is written unless it
// is what a new part has.
func newNumberAttribute[T uint8 | uint16 | uint32 | int](
	name, kindNames string,
	appliesTo func(world.Kind) bool,
	minValue, maxValue uint64,
	field func(*part) *T,
) attribute {
	return attribute{
		name: name, kindNames: kindNames, appliesTo: appliesTo,
		parse: func(p *part, value string) error {
			base := 10
			if prefix := strings.ToLower(value); strings.HasPrefix(prefix, "0x") || strings.HasPrefix(prefix, "0b") {
				base = 0
			}
			parsed, err := strconv.ParseUint(value, base, 32)
			if err != nil || parsed < minValue || parsed > maxValue {
				return fmt.Errorf("%s is not valid here: after %s= write a whole number from %d to %d",
					quoteTruncated(value), name, minValue, maxValue)
			}
			*field(p) = T(parsed)
			return nil
		},
		format: func(p part) (string, bool) {
			defaults := newPart(p.Kind)
			return fmt.Sprint(*field(&p)), *field(&p) != *field(&defaults)
		},
	}
}

// newTextAttribute returns an attribute that is any text, and is written unless it is empty.
func newTextAttribute(name, kindNames string, appliesTo func(world.Kind) bool, field func(*part) *string) attribute {
	return attribute{
		name: name, kindNames: kindNames, appliesTo: appliesTo,
		parse: func(p *part, value string) error {
			*field(p) = strings.Clone(value)
			return nil
		},
		format: func(p part) (string, bool) { return *field(&p), *field(&p) != "" },
	}
}

func newFlagAttribute(name, kindNames string, appliesTo func(world.Kind) bool, field func(*part) *bool) attribute {
	return attribute{
		name: name, isFlag: true, kindNames: kindNames, appliesTo: appliesTo,
		parse: func(p *part, _ string) error {
			*field(p) = true
			return nil
		},
		format: func(p part) (string, bool) { return "", *field(&p) },
	}
}
