// Package dialog holds the stack of modal dialogs, and the widgets that dialogs share.
// The dialogs themselves belong to the packages whose state they edit.
package dialog

import (
	"slices"

	"gatecraft/client/desktop/ui"
)

// DefaultWidth is the width of most dialogs, in points.
const DefaultWidth = 440

// Dialog is a modal window.
type Dialog interface {
	// LayOut lays out one frame and handles its input. It may open other dialogs.
	LayOut(u *ui.UI) (closed bool)
}

// Stack holds the open dialogs. Only the top one is shown.
type Stack struct {
	ui      *ui.UI
	dialogs []Dialog
	onOpen  func()
}

// NewStack returns an empty stack that calls onOpen whenever a dialog opens.
func NewStack(u *ui.UI, onOpen func()) *Stack { return &Stack{ui: u, onOpen: onOpen} }

// IsOpen reports whether any dialog is open.
func (s *Stack) IsOpen() bool { return len(s.dialogs) > 0 }

// Open closes all dialogs, and then calls [Stack.Push].
func (s *Stack) Open(dialog Dialog, focus *ui.Field) {
	s.dialogs = nil
	s.Push(dialog, focus)
}

// Push shows dialog, which must be a pointer, until it closes. focus, unless it is nil, gets the keyboard focus.
func (s *Stack) Push(dialog Dialog, focus *ui.Field) {
	s.dialogs = append(s.dialogs, dialog)
	if focus != nil {
		s.ui.SetFocus(focus)
	}
	s.onOpen()
}

// LayOut lays out the top dialog and removes it if it closes. It reports whether that emptied the stack.
func (s *Stack) LayOut() (becameEmpty bool) {
	if !s.IsOpen() {
		return false
	}
	top := s.dialogs[len(s.dialogs)-1]
	closed := top.LayOut(s.ui)
	if closed {
		// The dialog may have pushed another, so it need not be on top any more.
		s.dialogs = slices.DeleteFunc(s.dialogs, func(dialog Dialog) bool { return dialog == top })
	}
	return !s.IsOpen()
}
