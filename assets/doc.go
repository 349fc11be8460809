// Package assets holds the data that is built into the program: textures, terrain presets
// and example circuits.
//
// To ship another preset or example, add a file to presets/ or examples/.
package assets
