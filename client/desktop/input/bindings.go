package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Binding is a key, identified by its position on a US keyboard, or a mouse button.
type Binding struct {
	Key    ebiten.Key
	Button ebiten.MouseButton
	Mouse  bool
	// Ctrl is set if Control or Command must be held too.
	Ctrl bool
}

var buttonNames = map[ebiten.MouseButton]string{
	ebiten.MouseButtonLeft: "Left click", ebiten.MouseButtonMiddle: "Middle click", ebiten.MouseButtonRight: "Right click",
	ebiten.MouseButton3: "Back click", ebiten.MouseButton4: "Forward click",
}

// String is the form that [ParseBinding] reads.
func (b Binding) String() string {
	switch {
	case b.Mouse:
		return buttonNames[b.Button]
	case b.Ctrl:
		return "Ctrl+" + b.Key.String()
	}
	return b.Key.String()
}

// ParseBinding parses the name of a key or a mouse button, ignoring case.
func ParseBinding(text string) (b Binding, err error) {
	for button, name := range buttonNames {
		if strings.EqualFold(text, name) {
			return Binding{Mouse: true, Button: button}, nil
		}
	}
	name, withCtrl := strings.CutPrefix(strings.ToLower(text), "ctrl+")
	b.Ctrl = withCtrl
	if b.Key.UnmarshalText([]byte(name)) != nil {
		return b, fmt.Errorf(`%q is no key: write one such as "W", "Space", "ArrowUp", "Ctrl+Z" or "Right click"`, text)
	}
	return b, nil
}

// Bindings holds the binding of each action.
type Bindings [ActionCount]Binding

// DefaultBindings returns the keys that docs/playing.md lists. keyName is as for [Bindings.KeyLabels].
// A shortcut such as Ctrl+Z follows its letter, wherever the keyboard has that.
func DefaultBindings(keyName func(ebiten.Key) string) (b Bindings) {
	keysByLetter := map[string]ebiten.Key{}
	for k := ebiten.KeyA; k <= ebiten.KeyZ; k++ {
		keysByLetter[strings.ToUpper(keyName(k))] = k
	}
	for action, a := range actionSpecs {
		b[action] = a.binding
		if a.binding.Ctrl {
			if k, found := keysByLetter[a.binding.Key.String()]; found {
				b[action].Key = k
			}
		}
	}
	for slot := range Action(Slots) {
		b[FirstSlot+slot].Key = ebiten.KeyDigit0 + ebiten.Key((slot+1)%10)
	}
	return b
}

// Bind sets the binding of a. If another action had that binding, the two are swapped and the other is returned.
// Otherwise a is returned.
func (b *Bindings) Bind(a Action, to Binding) (swapped Action) {
	swapped = a
	if other := slices.Index(b[:], to); other >= 0 {
		swapped = Action(other)
		b[other] = b[a]
	}
	b[a] = to
	return swapped
}

// KeyLabels holds what is printed on the key of each action.
type KeyLabels [ActionCount]string

// KeyLabels returns the label of each binding. keyName is [ebiten.KeyName], which queries the window system for each
// key, so the caller should cache the result.
func (b *Bindings) KeyLabels(keyName func(ebiten.Key) string) (labels KeyLabels) {
	short := strings.NewReplacer(
		"Digit",
		"",
		"Control",
		"Ctrl",
		"Escape",
		"Esc",
		"Delete",
		"Del",
		"Equal",
		"=",
		"Minus",
		"-",
		"Period",
		".",
		"BracketLeft",
		"[",
		"BracketRight",
		"]",
	)
	for action, binding := range b {
		// On AZERTY, keyName returns the unshifted symbol of a digit key, although the digit is printed on it too.
		digit := binding.Key >= ebiten.KeyDigit0 && binding.Key <= ebiten.KeyDigit9
		switch name := strings.TrimSpace(keyName(binding.Key)); {
		case binding.Mouse:
			labels[action] = buttonNames[binding.Button]
		case name == "" || digit:
			labels[action] = short.Replace(binding.Key.String())
		default:
			labels[action] = strings.ToUpper(name)
		}
		if binding.Ctrl {
			labels[action] = "Ctrl+" + labels[action]
		}
	}
	return labels
}
