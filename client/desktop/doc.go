// Package desktop is the window in which a person plays. It connects the packages below it and orders a frame.
// All of their state belongs to the window's goroutine; blocking work runs on a [gatecraft/client/task.Runner].
//
// Input: package input reads the keys and the mouse, and command maps each action to what it does.
// Package view moves the avatar and the cameras, and finds the block under the pointer.
//
// Features: package tool edits the world, library stores chips and blueprints, analysis derives truth tables,
// scope records probes, course runs the labs and the tutorial, and classroom sends class commands.
// Each registers its own commands, and lays out its own panels and dialogs.
//
// Widgets: package hud arranges the panels, dialog stacks the modal windows, and chat shows the log that notice keeps.
// Package ui has the widgets themselves. Package start is the screen before a game, menu leads back to it,
// and settings stores the player's preferences.
//
// Drawing: package scene keeps a mesh for each chunk, which mesh, shape and atlas build. Package overlay draws
// the scene with render or topdown, and adds what is anchored in it, such as the flaws that wiring finds.
package desktop
