package graph

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// Encode returns the structure of g without its state, and the designs that the result refers to by their IDs.
//
// The encoding consists of varints, except for the IDs and the kinds:
//
//	the length-prefixed IDs of the designs;
//	the numbers of gates, other drivers, number bits, chips and joins;
//	the kind of each driver and, if it counts ticks, its period;
//	the index of the design of each chip;
//	the sources of each gate and of each chip, and the count and the sources of each join.
func (g *Graph) Encode() (data []byte, designs []*world.Design) {
	var ids, designIndexes []byte
	for chips := range g.ChipGroups {
		for range chips {
			designIndexes = codec.AppendUint(designIndexes, len(designs))
		}
		designs = append(designs, chips[0].Design)
		ids = append(ids, chips[0].Design.ID[:]...)
	}
	data = codec.AppendBytes(nil, ids)
	for _, count := range []int{g.GateCount, len(g.Drivers) - g.GateCount, len(g.NumberBits), len(g.Chips), len(g.Joins)} {
		data = codec.AppendUint(data, count)
	}
	for _, driver := range g.Drivers {
		data = append(data, byte(driver.Kind))
		if driver.Kind.Role().IsTimed() {
			data = codec.AppendUint(data, driver.Every)
		}
	}
	data = append(data, designIndexes...)
	for _, sources := range g.GateInputs {
		data = appendSources(data, sources[:])
	}
	for i := range g.Chips {
		data = appendSources(data, g.Chips[i].Inputs)
	}
	for _, sources := range g.Joins {
		data = appendSources(codec.AppendUint(data, len(sources)), sources)
	}
	return data, designs
}

func appendSources(data []byte, sources []Source) []byte {
	for _, source := range sources {
		data = codec.AppendUint(data, source)
	}
	return data
}

// Decode is the inverse of [Graph.Encode], for untrusted data. It returns an unlinked graph in which everything is
// off, and those of knownDesigns that data refers to. It refuses a graph with more than maxSignals lanes and joins.
func Decode(data []byte, knownDesigns []*world.Design, maxSignals int) (*Graph, []*world.Design, error) {
	d := decoder{reader: codec.NewReader(data), graph: &Graph{}, maxSignals: maxSignals}
	if err := d.readGraph(knownDesigns); err != nil {
		return nil, nil, fmt.Errorf("decode graph: %w", err)
	}
	return d.graph, d.designs, nil
}

type decoder struct {
	reader                *codec.Reader
	graph                 *Graph
	designs               []*world.Design
	joinCount, maxSignals int
}

func (d *decoder) readGraph(knownDesigns []*world.Design) error {
	if err := d.readDesigns(knownDesigns); err != nil {
		return err
	}
	gateCount := d.reader.Count(3)
	driverCount := gateCount + d.reader.Count(1)
	numberBitCount := int(d.reader.UintBelow(uint64(d.maxSignals)))
	chipCount := d.reader.Count(1)
	d.joinCount = d.reader.Count(1)
	if err := d.checkLaneCount(driverCount + numberBitCount); err != nil {
		return err
	}
	for lane := range driverCount {
		if err := d.readDriver(lane < gateCount); err != nil {
			return fmt.Errorf("lane %d: %w", lane, err)
		}
	}
	for range numberBitCount {
		d.graph.AddNumberBit(false)
	}
	if err := d.readChips(chipCount); err != nil {
		return err
	}
	d.readConnections()
	return d.reader.Close()
}

func (d *decoder) checkLaneCount(laneCount int) error {
	if count := laneCount + d.joinCount; count > d.maxSignals {
		return fmt.Errorf("signal count %d exceeds maximum %d", count, d.maxSignals)
	}
	return nil
}

func (d *decoder) readDesigns(knownDesigns []*world.Design) error {
	unused := map[string]*world.Design{}
	for _, design := range knownDesigns {
		unused[string(design.ID[:])] = design
	}
	for id := range slices.Chunk(d.reader.Bytes(), sha256.Size) {
		design := unused[string(id)]
		if design == nil {
			return fmt.Errorf("design %x is unknown or listed twice", id)
		}
		d.designs = append(d.designs, design)
		delete(unused, string(id))
	}
	return nil
}

func (d *decoder) readDriver(isGate bool) error {
	driver := Driver{Kind: world.Kind(d.reader.Byte())}
	role := driver.Kind.Role()
	if !role.Drives() || role.IsGate() != isGate {
		return fmt.Errorf("kind %d is not valid here", uint8(driver.Kind))
	}
	if role.IsTimed() {
		driver.Every = uint32(d.reader.UintBelow(world.MaxEvery + 1))
		if driver.Every == 0 {
			return fmt.Errorf("period is not between 1 and %d", world.MaxEvery)
		}
	}
	d.graph.AddDriver(driver)
	return nil
}

func (d *decoder) readChips(chipCount int) error {
	previousIndex := uint64(0)
	pinCount := 0
	for range chipCount {
		index := d.reader.UintBelow(uint64(len(d.designs)))
		if err := d.reader.Err(); err != nil {
			return err
		}
		if index < previousIndex {
			return fmt.Errorf("design index %d follows %d, expected ascending order", index, previousIndex)
		}
		// Each pin takes at least one byte, which bounds the memory that AddChip allocates.
		if pinCount > d.reader.Len() {
			return fmt.Errorf("input pin count %d exceeds the remaining %d bytes", pinCount, d.reader.Len())
		}
		previousIndex = index
		pinCount += len(d.graph.AddChip(d.designs[index]).Inputs)
		if err := d.checkLaneCount(d.graph.LaneCount); err != nil {
			return err
		}
	}
	return nil
}

var errUndrivenJoin = errors.New("a join has source 0")

// readConnections reads the sources of the gates, the chips and the joins.
func (d *decoder) readConnections() {
	g := d.graph
	g.GateInputs = make([][2]Source, g.GateCount)
	for i := range g.GateInputs {
		d.readSources(g.GateInputs[i][:], g.JoinSource(d.joinCount))
	}
	for i := range g.Chips {
		d.readSources(g.Chips[i].Inputs, g.JoinSource(d.joinCount))
	}
	g.Joins = make([][]Source, d.joinCount)
	for index := range g.Joins {
		g.Joins[index] = make([]Source, d.reader.Count(1))
		d.readSources(g.Joins[index], g.JoinSource(index))
		if slices.Contains(g.Joins[index], 0) {
			d.reader.Fail(errUndrivenJoin)
		}
	}
}

// readSources fills sources with values below limit.
func (d *decoder) readSources(sources []Source, limit Source) {
	for i := range sources {
		sources[i] = Source(d.reader.UintBelow(uint64(limit)))
	}
}
