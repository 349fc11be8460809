package labdata

import "gatecraft/world"

const (
	// PinLayer is the height of the pins above a plot's corner. The floor is the layer below it.
	PinLayer = 1
	// MaxSide is the maximum length of any side of a plot, in blocks, so that all of it is in reach from its center.
	MaxSide = 64
	// MaxPins is the maximum number of inputs, and of outputs: as many as fit the largest plot.
	MaxPins = (MaxSide-1-2*pinMargin)/minPinPitch + 1

	// minPinPitch is the minimum distance between pins.
	minPinPitch = 4
	// pinMargin is the minimum number of rows beyond the outermost pins.
	pinMargin = 2
)

// Box returns the region that is checked, for a plot with its lowest north-west block at corner.
func (v StudentView) Box(corner world.Pos) world.Box {
	return world.Box{Min: corner, Max: corner.Add(v.Size).Sub(world.Pos{X: 1, Y: 1, Z: 1})}
}

// MinDepth returns the number of rows, from north to south, that the pins need.
func (v StudentView) MinDepth() int32 {
	return minPinPitch*int32(max(len(v.Inputs), len(v.Outputs))-1) + 1 + 2*pinMargin
}

// Start returns the starting plot with its corner at 0,0,0. It sets every cell of [StudentView.Box]:
// a floor at y = 0, the pins at y = [PinLayer], and air in all the others.
func (v StudentView) Start() *world.Batch {
	var builder world.BatchBuilder
	floor := builder.Index(world.Block{Kind: world.Stone})
	air := builder.Index(world.Block{})
	for pos := range v.Box(world.Pos{}).Positions {
		if pos.Y < PinLayer {
			builder.SetIndex(pos, floor)
		} else {
			builder.SetIndex(pos, air)
		}
	}
	if v.Template != nil {
		builder.SetAll(v.Template, world.Pos{})
	} else {
		v.placePins(&builder, 1, v.Inputs, Pin.InputBlock)
		v.placePins(&builder, v.Size.X-2, v.Outputs, Pin.OutputBlock)
	}
	return builder.Batch()
}

// placePins spaces pins evenly from north to south at x.
func (v StudentView) placePins(builder *world.BatchBuilder, x int32, pins []Pin, toBlock func(Pin) world.Block) {
	pinCount := int32(len(pins))
	pitch := max(minPinPitch, v.Size.Z/(pinCount+1))
	z := (v.Size.Z - 1 - pitch*(pinCount-1)) / 2
	for _, pin := range pins {
		builder.Set(world.Pos{X: x, Y: PinLayer, Z: z}, toBlock(pin))
		z += pitch
	}
}

// IsObstacle reports whether placing a starting plot would destroy a block of kind at height above the plot's corner.
// In the floor layer only grass may be replaced, since stone is the floor of another lab.
func IsObstacle(kind world.Kind, height int32) bool {
	return kind != world.Air && (height >= PinLayer || kind != world.Grass)
}
