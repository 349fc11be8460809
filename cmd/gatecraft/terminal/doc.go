// Package terminal manages the console window that Windows creates for a program that is started from Explorer
// or a shortcut. Its functions do nothing on other systems, or when the program was started from a shell.
package terminal
