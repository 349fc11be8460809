package world

import "strings"

// Kind is a block's type: an index into the catalog.
type Kind uint8

// KindCount is the number of kinds; valid kinds are below it.
const KindCount = Kind(len(catalog))

// ParseKind reads a kind's name in any case.
func ParseKind(name string) (Kind, bool) {
	for kind := range KindCount {
		if strings.EqualFold(catalog[kind].Name, name) {
			return kind, true
		}
	}
	return Air, false
}

// KindNames lists the name of every kind, for messages.
func KindNames() string {
	names := make([]string, KindCount)
	for kind := range KindCount {
		names[kind] = kind.String()
	}
	return strings.Join(names, ", ")
}

// Spec returns the kind's row of the catalog, which the caller must not change.
func (k Kind) Spec() *Spec { return &catalog[k] }

func (k Kind) String() string { return catalog[k].Name }

// Role says how the kind takes part in circuits.
func (k Kind) Role() Role { return rolesByKind[k] }

// rolesByKind is the catalog's hottest column, packed so that scanning a chunk stays in the cache.
var rolesByKind = func() (table [256]Role) {
	for kind := range KindCount {
		table[kind] = catalog[kind].Role
	}
	return table
}()

// Role is the way in which a kind of block takes part in circuits.
type Role uint8

// The roles. All but RoleNone are parts.
const (
	RoleNone Role = iota
	RoleWire
	RoleBus
	RoleBridge
	RoleSign
	RoleTap
	RoleDisplay
	RoleNumber
	RoleChip
	RoleLamp
	RoleSwitch
	RoleButton
	RoleClock
	RoleUnary
	RoleBinary
	RoleFlipFlop
	// RoleCount is the number of roles.
	RoleCount
)

// Conducts reports whether parts of this role form nets.
func (r Role) Conducts() bool { return r >= RoleWire && r <= RoleBridge }

// IsModule reports whether parts of this role can deal in more than one bit: taps, displays, number inputs and chips.
func (r Role) IsModule() bool { return r >= RoleTap && r <= RoleChip }

// Drives reports whether parts of this role have an output of one bit, which is their [State.On].
func (r Role) Drives() bool { return r >= RoleSwitch }

// IsGate reports whether the role is that of a gate or a flip-flop.
func (r Role) IsGate() bool { return r >= RoleUnary }

// HasFront reports whether parts of this role have a [Block.Facing].
func (r Role) HasFront() bool { return r.IsGate() || r == RoleTap || r.Upright() }

// Upright reports whether parts of this role have a front that must be horizontal.
func (r Role) Upright() bool { return r == RoleChip || r == RoleSign }

// HasColor reports whether parts of this role have a [Block.Color].
func (r Role) HasColor() bool { return r == RoleWire || r == RoleBus }

// IsTimed reports whether parts of this role count ticks, up to their [Block.Every].
func (r Role) IsTimed() bool { return r == RoleClock || r == RoleButton }

// IsInput reports whether a player sets parts of this role, so that a labelled one is an input pin.
func (r Role) IsInput() bool { return r == RoleSwitch || r == RoleButton || r == RoleNumber }

// IsOutput reports whether a labelled part of this role is an output pin.
func (r Role) IsOutput() bool { return r == RoleLamp || r == RoleDisplay }

// HasWidth reports whether blocks of a kind have a [Block.Width].
func (k Kind) HasWidth() bool { return k == Tap || k == Number || k == Display }
