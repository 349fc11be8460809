package speculation

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// The limits on a [CanonicalCircuit]. A construct that exceeds any of them is never speculated.
const (
	// maxCircuitWords bounds its signals, in words of 64.
	maxCircuitWords = 1 << 13
	// maxGraphBytes bounds its encoded graph, and maxDesignBytes the encoded designs of its chips.
	maxGraphBytes  = 4 << 20
	maxDesignBytes = 8 << 20
	// maxChipParts bounds the parts in all its chips.
	maxChipParts = 1 << 22
	// maxStateBytes bounds its encoded state.
	maxStateBytes = 1 << 20
)

// CircuitID is the SHA-256 of an encoded graph, which refers to designs by their own hashes.
type CircuitID [sha256.Size]byte

// CanonicalCircuit is the graph of a construct without its state. It is immutable, and any goroutine may use it.
type CanonicalCircuit struct {
	ID           CircuitID
	encodedGraph []byte
	designs      []*world.Design
	// encodeOnce returns the result of Bytes.
	encodeOnce func() []byte
	decoder    *kernel.StateDecoder
	// idleConstruct is a loaded copy that nobody is using, or nil.
	idleConstruct atomic.Pointer[kernel.EventDriven]
}

// NewCanonicalCircuit returns the circuit of g, which must be linked, or an error if g exceeds a limit.
func NewCanonicalCircuit(g *graph.Graph) (*CanonicalCircuit, error) {
	encodedGraph, designs := g.Encode()
	return newCircuit(g, encodedGraph, designs)
}

// newCircuit is [NewCanonicalCircuit] for a graph whose encoding is known.
func newCircuit(g *graph.Graph, encodedGraph []byte, designs []*world.Design) (*CanonicalCircuit, error) {
	c := &CanonicalCircuit{
		ID:           sha256.Sum256(encodedGraph),
		encodedGraph: encodedGraph,
		designs:      designs,
		decoder:      kernel.NewStateDecoder(g),
	}
	c.encodeOnce = sync.OnceValue(c.encodeCircuit)
	partCount := 0
	for chips := range g.ChipGroups {
		designParts, err := compile.CountParts(chips[0].Design)
		if err != nil {
			return nil, err
		}
		partCount += len(chips) * (designParts + len(chips[0].Design.Outputs))
	}
	for _, err := range []error{
		checkLimit("word count", kernel.CountEventDrivenWords(g), maxCircuitWords),
		checkLimit("graph size", len(encodedGraph), maxGraphBytes),
		checkLimit("part count", partCount, maxChipParts),
		checkLimit("state size", c.decoder.MaxBytes(), maxStateBytes),
		checkLimit("design size", world.DesignBytes(designs...), maxDesignBytes),
	} {
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

func checkLimit(quantity string, value, maximum int) error {
	if value > maximum {
		return fmt.Errorf("the construct is too large: %s %d exceeds maximum %d", quantity, value, maximum)
	}
	return nil
}

// Bytes returns the length-prefixed graph and then a batch that holds the designs. The caller must not modify it.
func (c *CanonicalCircuit) Bytes() []byte { return c.encodeOnce() }

func (c *CanonicalCircuit) encodeCircuit() []byte {
	var builder world.BatchBuilder
	for i, design := range c.designs {
		builder.Set(world.Pos{X: int32(i)}, design.Block(world.East))
	}
	return slices.Concat(codec.AppendBytes(nil, c.encodedGraph), builder.Batch().Pack())
}

// acquireConstruct returns a copy of c in an arena of its own, in an arbitrary state, until releaseConstruct.
func (c *CanonicalCircuit) acquireConstruct() *kernel.EventDriven {
	if construct := c.idleConstruct.Swap(nil); construct != nil {
		return construct
	}
	g, _, err := graph.Decode(c.encodedGraph, c.designs, 64*maxCircuitWords)
	if err != nil {
		panic(err) // newCircuit was given the same graph.
	}
	compile.LinkChips(g)
	construct, _ := kernel.NewArena().LoadEventDriven(g)
	return construct
}

func (c *CanonicalCircuit) releaseConstruct(construct *kernel.EventDriven) {
	c.idleConstruct.Store(construct)
}

// mustDecodeState decodes data, which has been encoded by this process or decoded before.
func (c *CanonicalCircuit) mustDecodeState(data []byte) kernel.State {
	state, err := c.decoder.Decode(data)
	if err != nil {
		panic(err)
	}
	return state
}
