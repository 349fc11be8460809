package layout

import "gatecraft/world"

// Device is any part but a wire, a bus or a bridge.
type Device struct {
	Cell world.Cell
	Kind world.Kind
	// orientation holds the facing in its low three bits, and the sockets above them.
	orientation uint8
}

func newDevice(chunk *world.Chunk, cell world.Cell, kind world.Kind) Device {
	return Device{cell, kind, uint8(chunk.Facing(cell)) | uint8(chunk.Sockets(cell))<<3}
}

// Pins returns the faces that the device reads and drives.
func (d Device) Pins() world.Pins { return pinTable[d.Kind.Role()][d.orientation&127] }

var pinTable = func() (table [world.RoleCount][128]world.Pins) {
	for role := range world.RoleCount {
		for orientation := range table[role] {
			facing := min(world.Dir(orientation&7), world.North)
			table[role][orientation] = role.Pins(facing, world.Sockets(orientation>>3))
		}
	}
	return table
}()

// Port is a face of a segment that lies on the border of the chunk.
type Port struct {
	Cell      world.Cell
	Dir       world.Dir
	Conductor world.Conductor
}
