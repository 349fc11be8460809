//go:build !windows

package terminal

// CloseOwnConsole does nothing: only Windows creates a console for a program.
func CloseOwnConsole() {}

// WaitBeforeExit does nothing: only Windows creates a console for a program.
func WaitBeforeExit(<-chan struct{}) {}
