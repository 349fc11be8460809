// Package hideconsole replaces the module of the same path, which Ebitengine imports, and is intentionally empty.
//
// The original closes the program's Windows console in an init function, before the command is known, so serve
// and every other terminal command would lose its output and Ctrl+C. The play command calls
// terminal.CloseOwnConsole instead.
package hideconsole
