package world

// The kinds of block. Their numbers are stored in world files: add new ones at the end.
const (
	Air Kind = iota
	Floor
	Stone
	Dirt
	Grass
	Wood
	Leaves
	Sand
	Glass
	Ore
	Wire
	Bridge
	Switch
	Clock
	Lamp
	Not
	Buffer
	And
	Or
	Xor
	Nand
	Nor
	Xnor
	DFF
	Bus
	Tap
	Button
	Number
	Display
	Segments
	Sign
	Chip
	RAM
	ROM
)

// catalog is the one place that says what each kind of block is and does.
var catalog = [...]Spec{
	Air: {Name: "air", Help: "Empty space."},
	Floor: {
		Name:        "floor",
		Solid:       true,
		Unbreakable: true,
		Texture:     "floor",
		Help:        "The bottom of the world. It cannot be broken.",
	},
	Stone:  {Name: "stone", Solid: true, Texture: "stone", Help: "Plain stone."},
	Dirt:   {Name: "dirt", Solid: true, Texture: "dirt", Help: "Plain dirt."},
	Grass:  {Name: "grass", Solid: true, Texture: "grass", Help: "Dirt with grass on top."},
	Wood:   {Name: "wood", Solid: true, Texture: "wood", Help: "A piece of a tree's trunk."},
	Leaves: {Name: "leaves", Solid: true, Texture: "leaves", Help: "A piece of a tree's crown."},
	Sand:   {Name: "sand", Solid: true, Texture: "sand", Help: "Plain sand."},
	Glass:  {Name: "glass", Solid: true, SeeThrough: true, Texture: "glass", Help: "A wall that you can see through."},
	Ore:    {Name: "ore", Solid: true, Texture: "ore", Help: "Stone with copper in it."},

	Wire:   {Name: "wire", Role: RoleWire, Help: "Joins the wires that it touches, unless they have another colour."},
	Bridge: {Name: "bridge", Role: RoleBridge, Help: "Lets wires and buses cross without joining."},
	Switch: {Name: "switch", Role: RoleSwitch, Help: "Flip it to turn everything that it touches on or off."},
	Clock:  {Name: "clock", Role: RoleClock, Help: "Turns itself on and off at a steady rate."},
	Lamp:   {Name: "lamp", Role: RoleLamp, Solid: true, Help: "Lit while any face is on."},

	Not: {
		Name:   "not",
		Role:   RoleUnary,
		Truth:  0b0101,
		Symbol: SymbolTriangle,
		Tint:   0xb5473c,
		Help:   "On while its back is off.",
	},
	Buffer: {
		Name:   "buffer",
		Role:   RoleUnary,
		Truth:  0b1010,
		Symbol: SymbolTriangle,
		Tint:   0x5d6b7d,
		Help:   "Copies its back to its front, one tick later.",
	},
	And: {
		Name:   "and",
		Role:   RoleBinary,
		Truth:  0b1000,
		Symbol: SymbolAnd,
		Tint:   0x2f6bc0,
		Help:   "On while both sides are on.",
	},
	Or: {
		Name:   "or",
		Role:   RoleBinary,
		Truth:  0b1110,
		Symbol: SymbolOr,
		Tint:   0x1f8a70,
		Help:   "On while either side is on.",
	},
	Xor: {
		Name:   "xor",
		Role:   RoleBinary,
		Truth:  0b0110,
		Symbol: SymbolXor,
		Tint:   0x8450c0,
		Help:   "On while exactly one side is on.",
	},
	Nand: {
		Name:   "nand",
		Role:   RoleBinary,
		Truth:  0b0111,
		Symbol: SymbolAnd,
		Tint:   0x27477f,
		Help:   "Off only while both sides are on.",
	},
	Nor: {
		Name:   "nor",
		Role:   RoleBinary,
		Truth:  0b0001,
		Symbol: SymbolOr,
		Tint:   0x185a55,
		Help:   "On only while both sides are off.",
	},
	Xnor: {
		Name:   "xnor",
		Role:   RoleBinary,
		Truth:  0b1001,
		Symbol: SymbolXor,
		Tint:   0x583580,
		Help:   "On while both sides are the same.",
	},
	DFF: {
		Name:   "dff",
		Role:   RoleFlipFlop,
		Symbol: SymbolBox,
		Tint:   0xa8621c,
		Help:   "Remembers its back at the moment when a side turns on.",
	},

	Bus: {
		Name: "bus",
		Role: RoleBus,
		Help: "Carries a number of up to 32 bits. Joins the buses that it touches, unless they have another colour.",
	},
	Tap: {
		Name: "tap",
		Role: RoleTap,
		Help: "Joins some bits of the bus at its back to its front, both ways and at once.",
	},
	Button:  {Name: "button", Role: RoleButton, Help: "A switch that turns itself off again."},
	Number:  {Name: "number", Role: RoleNumber, Help: "Puts the number that you choose on every bus that it touches."},
	Display: {Name: "display", Role: RoleDisplay, Solid: true, Help: "Shows the number on the buses that it touches."},
	Segments: {
		Name:  "segments",
		Role:  RoleDisplay,
		Solid: true,
		Help:  "A seven-segment digit. Bits 0 to 6 of a bus light the segments a to g, and bit 7 the point.",
	},
	Sign: {Name: "sign", Role: RoleSign, Help: "Shows its label."},
	Chip: {Name: "chip", Role: RoleChip, Tint: 0x2a2f3a, Help: "A packed circuit, which settles within one tick."},
	RAM: {
		Name: "ram",
		Role: RoleChip,
		Tint: 0x1f6a4a,
		Help: "Gives the word at its address. While write is on, it stores its data there as its clock turns on.",
	},
	ROM: {
		Name: "rom",
		Role: RoleChip,
		Tint: 0x6a2f5a,
		Help: "Gives the word at its address, from contents that never change.",
	},
}

// Spec is one row of the catalog.
type Spec struct {
	Name string
	Help string
	Role Role
	// Truth is a gate's rule: bit a+2b is its output for the inputs a and b.
	Truth uint8
	// Solid blocks fill their cell and stop players. Players walk through the others.
	Solid       bool
	SeeThrough  bool
	Unbreakable bool
	// Texture names a terrain block's pictures in package assets. A part's appearance follows from its Role.
	Texture string
	// Symbol is drawn on a gate, with a bubble if the gate is on while all its inputs are off.
	Symbol Symbol
	// Tint is the colour of a gate's casing, as 0xRRGGBB.
	Tint uint32
}

// Symbol is the outline that stands for a gate in a circuit diagram.
type Symbol uint8

// The symbols. SymbolBox suits any gate that has no outline of its own.
const (
	SymbolBox Symbol = iota
	SymbolTriangle
	SymbolAnd
	SymbolOr
	SymbolXor
)
