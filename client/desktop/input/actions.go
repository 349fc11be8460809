// Package input maps the keyboard and the mouse to actions.
package input

import "github.com/hajimehoshi/ebiten/v2"

// Action is an operation that can be bound to a key or a mouse button. Its name is stored in the settings.
type Action uint8

// Slots is the number of actions from FirstSlot on, which choose from the hotbar.
const Slots = 10

// The actions.
const (
	Forward Action = iota
	Back
	Left
	Right
	Jump
	Sink
	Fly
	// In first person, Break and Place are the mouse's buttons. From above, the first uses the tool and the second erases.
	Break
	Place
	Flip
	// Against is held to build against a switch where Place would flip it.
	Against
	Turn
	Mirror
	Color
	Palette
	Select
	Eraser
	Pick
	Edit
	View
	ZoomIn
	ZoomOut
	Undo
	Redo
	Copy
	Cut
	Paste
	Stack
	Delete
	Pack
	Unpack
	Truth
	Save
	Load
	Probe
	Pause
	Step
	Slower
	Faster
	Labs
	Check
	HandIn
	Class
	Hand
	Home
	Chat
	Help
	Fullscreen
	Escape
	FirstSlot
	// ActionCount is the number of actions, which must stay within 64.
	ActionCount = FirstSlot + Slots
)

func bindKey(k ebiten.Key) Binding     { return Binding{Key: k} }
func bindCtrlKey(k ebiten.Key) Binding { return Binding{Key: k, Ctrl: true} }

// actionSpecs holds the name of each action and its default binding, which docs/playing.md lists.
var actionSpecs = [FirstSlot]struct {
	name    string
	binding Binding
}{
	Forward:    {"Forward", bindKey(ebiten.KeyW)},
	Back:       {"Back", bindKey(ebiten.KeyS)},
	Left:       {"Left", bindKey(ebiten.KeyA)},
	Right:      {"Right", bindKey(ebiten.KeyD)},
	Jump:       {"Jump, or up", bindKey(ebiten.KeySpace)},
	Sink:       {"Down", bindKey(ebiten.KeyShift)},
	Fly:        {"Fly", bindKey(ebiten.KeyF)},
	Break:      {"Break", Binding{Mouse: true, Button: ebiten.MouseButtonLeft}},
	Place:      {"Place", Binding{Mouse: true, Button: ebiten.MouseButtonRight}},
	Flip:       {"Flip a switch", bindKey(ebiten.KeyE)},
	Against:    {"Build against a switch", bindKey(ebiten.KeyControl)},
	Turn:       {"Turn", bindKey(ebiten.KeyR)},
	Mirror:     {"Mirror", bindKey(ebiten.KeyM)},
	Color:      {"Colour", bindKey(ebiten.KeyC)},
	Palette:    {"All parts", bindKey(ebiten.KeyTab)},
	Select:     {"Select", bindKey(ebiten.KeyQ)},
	Eraser:     {"Erase", bindKey(ebiten.KeyX)},
	Pick:       {"Pick", bindKey(ebiten.KeyI)},
	Edit:       {"Label and settings", bindKey(ebiten.KeyN)},
	View:       {"Change the view", bindKey(ebiten.KeyV)},
	ZoomIn:     {"Zoom in", bindKey(ebiten.KeyEqual)},
	ZoomOut:    {"Zoom out", bindKey(ebiten.KeyMinus)},
	Undo:       {"Undo", bindCtrlKey(ebiten.KeyZ)},
	Redo:       {"Redo", bindCtrlKey(ebiten.KeyY)},
	Copy:       {"Copy", bindCtrlKey(ebiten.KeyC)},
	Cut:        {"Cut", bindCtrlKey(ebiten.KeyX)},
	Paste:      {"Paste", bindCtrlKey(ebiten.KeyV)},
	Stack:      {"Stack", bindCtrlKey(ebiten.KeyD)},
	Delete:     {"Delete", bindKey(ebiten.KeyDelete)},
	Pack:       {"Make a chip", bindKey(ebiten.KeyG)},
	Unpack:     {"Unpack", bindKey(ebiten.KeyU)},
	Truth:      {"Truth table", bindKey(ebiten.KeyT)},
	Save:       {"Save", bindCtrlKey(ebiten.KeyS)},
	Load:       {"Open", bindCtrlKey(ebiten.KeyO)},
	Probe:      {"Probe", bindKey(ebiten.KeyP)},
	Pause:      {"Pause", bindKey(ebiten.KeyO)},
	Step:       {"Step", bindKey(ebiten.KeyPeriod)},
	Slower:     {"Slower", bindKey(ebiten.KeyBracketLeft)},
	Faster:     {"Faster", bindKey(ebiten.KeyBracketRight)},
	Labs:       {"Labs", bindKey(ebiten.KeyL)},
	Check:      {"Check my work", bindKey(ebiten.KeyK)},
	HandIn:     {"Hand in", bindKey(ebiten.KeyJ)},
	Class:      {"Class", bindKey(ebiten.KeyB)},
	Hand:       {"Ask for help", bindKey(ebiten.KeyF1)},
	Home:       {"Go to my plot", bindKey(ebiten.KeyHome)},
	Chat:       {"Chat", bindKey(ebiten.KeyEnter)},
	Help:       {"Controls", bindKey(ebiten.KeyH)},
	Fullscreen: {"Fullscreen", bindKey(ebiten.KeyF11)},
	Escape:     {"Back out", bindKey(ebiten.KeyEscape)},
}

// aliases are additional fixed bindings of an action. An alias is ignored if another action is bound to it.
var aliases = map[Action][]Binding{
	Forward: {bindKey(ebiten.KeyArrowUp)},
	Back:    {bindKey(ebiten.KeyArrowDown)},
	Left:    {bindKey(ebiten.KeyArrowLeft)},
	Right:   {bindKey(ebiten.KeyArrowRight)},
	Delete:  {bindKey(ebiten.KeyBackspace)},
	Edit:    {bindKey(ebiten.KeyF2)},
	Pick:    {{Mouse: true, Button: ebiten.MouseButtonMiddle}},
	Escape:  {bindKey(ebiten.KeyEscape)},
	Chat:    {bindKey(ebiten.KeyNumpadEnter)},
	ZoomIn:  {bindKey(ebiten.KeyNumpadAdd)},
	ZoomOut: {bindKey(ebiten.KeyNumpadSubtract)},
}

func (a Action) String() string {
	if a >= FirstSlot {
		return "Slot " + string(rune('0'+(a-FirstSlot+1)%10))
	}
	return actionSpecs[a].name
}

// Actions is a set of actions.
type Actions uint64

// SlotActions is the set of actions that select a slot of the hotbar.
const SlotActions Actions = (1<<Slots - 1) << FirstSlot

// Set returns the set that holds a alone.
func (a Action) Set() Actions { return 1 << a }

// Has reports whether a is in the set.
func (s Actions) Has(a Action) bool { return s&a.Set() != 0 }
