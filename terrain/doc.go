// Package terrain generates the blocks that nobody has edited, from a preset and a seed.
//
// [LoadPreset] turns a name or a file into text, and [New] turns that text into a [Generator].
// docs/terrain.md describes the presets' format.
//
// A column is made in three passes. The ground layers (ground.go) and then the structures
// (structure.go) paint a canvas, which is cut into chunks; the calculated layers (grid.go and
// blueprints.go) then set their blocks in those chunks. To add a kind of layer, start in preset.go.
//
// A busy circuit is drawn by rows.go on the circuitLayout of layout.go, and checked by busy.go.
package terrain
