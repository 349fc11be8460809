package logic

import (
	"gatecraft/logic/graph"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// deviceStates reads the devices of one chunk. Each function takes the index of a device in the layout.
type deviceStates struct {
	// readModule is for number inputs and chips, and readDriver for the other devices.
	readModule func(index int) world.State
	readDriver func(index int, driver *graph.Driver)
	// readClockLevel returns the level on the clock input of a flip-flop. It follows readDriver.
	readClockLevel func(index int) bool
}

// applyTo returns a copy of chunk, whose devices are given, with the states of s.
func (s deviceStates) applyTo(chunk *world.Chunk, devices []layout.Device) *world.Chunk {
	chunk = chunk.Clone()
	var driver graph.Driver
	for index, device := range devices {
		block := chunk.Block(device.Cell)
		if role := device.Kind.Role(); role == world.RoleNumber || role == world.RoleChip {
			block.State = s.readModule(index)
		} else {
			driver = graph.Driver{Kind: device.Kind}
			s.readDriver(index, &driver)
			block.State = world.State{On: driver.On, LastClock: driver.LastClock, Elapsed: driver.Elapsed}
		}
		if block.LastClock != world.ClockUnsampled && block.LastClock == toClockSample(s.readClockLevel(index)) {
			block.LastClock = world.ClockUnsampled
		}
		chunk.Set(device.Cell, block)
	}
	return chunk
}

// CurrentChunk returns chunk, which was last given to [Sim.Rewire] for pos, with its state buffer brought up to date.
// If the result is placed again, it continues tick for tick as the original does.
func (s *Sim) CurrentChunk(pos world.ChunkPos, chunk *world.Chunk) *world.Chunk {
	region := s.wiring.Region(pos)
	if region == nil || len(region.Slots()) == 0 {
		return chunk
	}
	slots := region.Slots()
	states := deviceStates{
		readModule: func(index int) world.State {
			return s.constructs.ModuleState(slots[index].Owner, s.wiring.Module(region, index))
		},
		readDriver:     func(index int, driver *graph.Driver) { s.constructs.ReadDriverState(slots[index], driver) },
		readClockLevel: func(index int) bool { return s.constructs.readClockLevel(slots[index]) },
	}
	return states.applyTo(chunk, region.Layout().Devices())
}
