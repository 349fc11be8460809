// Package constructs draws running constructs from a seed, each unlike the others, as loads for speculation.
package constructs

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gatecraft/world"
)

// baseHeight is above the players' heads on flat ground.
const baseHeight = 80

// Kind is a family of constructs.
type Kind struct {
	Name string
	// side is that of the square that one needs, with a gap around it.
	side int
	draw func(rng *rand.Rand, at world.Pos) (*world.Batch, error)
}

// Build returns the i-th of n constructs, which stand in a square around the origin.
func (k *Kind) Build(seed int64, i, n int) (*world.Batch, error) {
	across := int(math.Ceil(math.Sqrt(float64(n))))
	at := world.Pos{X: int32((i%across - across/2) * k.side), Y: baseHeight, Z: int32((i/across - across/2) * k.side)}
	return k.draw(rand.New(rand.NewPCG(uint64(seed), uint64(i))), at)
}

// chooseUnaryGate returns a buffer or a NOT gate at random.
func chooseUnaryGate(rng *rand.Rand, facing world.Dir) world.Block {
	return world.Block{Kind: []world.Kind{world.Not, world.Buffer}[rng.IntN(2)], Facing: facing}
}

// Combs are of exactly so many blocks, and repeat within 20 ticks: a clock on a wire, and from that rows of 13 gates
// that end in a lamp.
func Combs(blocks int) *Kind {
	const side = world.ChunkSize - 1
	return &Kind{
		Name: fmt.Sprint(blocks, " blocks"),
		side: world.ChunkSize,
		draw: func(rng *rand.Rand, at world.Pos) (*world.Batch, error) {
			var b world.BatchBuilder
			b.Set(at, world.Block{Kind: world.Clock, Every: 2 + rng.Uint32N(9)})
			for i := int32(1); i < int32(blocks); i++ {
				block := chooseUnaryGate(rng, world.East)
				switch i % side {
				case 0:
					block = world.Block{Kind: world.Wire}
				case side - 1:
					block = world.Block{Kind: world.Lamp}
				}
				b.Set(at.Add(world.Pos{X: i % side, Z: i / side % side, Y: i / side / side}), block)
			}
			return b.Batch(), nil
		},
	}
}

// Registers are shift registers with linear feedback, of about side × side gates that wind over a square, from a random
// state. Half of the gates switch on every tick, and every one of them is a block that shows it.
func Registers(side int) *Kind {
	return &Kind{
		Name: "register",
		side: side + world.ChunkSize,
		draw: func(rng *rand.Rand, at world.Pos) (*world.Batch, error) {
			var b world.BatchBuilder
			set := func(x, z int, block world.Block) { b.Set(at.Add(world.Pos{X: int32(x + 2), Z: int32(z + 1)}), block) }
			wire := func(color world.Color) world.Block { return world.Block{Kind: world.Wire, Color: color} }
			width := side - 4 + rng.IntN(9)
			rows := side &^ 1
			for z := range rows {
				facing, end := world.East, width+1
				if z%2 == 1 {
					facing, end = world.West, 0
				}
				for x := 1; x <= width; x++ {
					gate := chooseUnaryGate(rng, facing)
					gate.On = rng.IntN(2) == 0
					set(x, z, gate)
				}
				// Each turn has another colour than the turn that it touches.
				turn := wire([]world.Color{world.Red, world.Blue}[z/2%2])
				set(end, z, turn)
				set(end, z+1, turn)
			}
			// The end comes back to one side of an XOR, whose other side touches the second turn.
			for z := -1; z <= rows; z++ {
				set(-2, z, wire(world.Plain))
			}
			set(-1, rows, wire(world.Plain))
			set(-1, -1, wire(world.Plain))
			set(0, -1, wire(world.Plain))
			set(0, 0, world.Block{Kind: world.Xor, Facing: world.East})
			return b.Batch(), nil
		},
	}
}
