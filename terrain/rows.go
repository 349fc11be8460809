package terrain

import "gatecraft/world"

// rowShape is how a row of a busy circuit is wired. Below, S is a switch, G a gate, and a and b
// are the signals from the row before. Each shape also comes mirrored.
type rowShape uint8

const (
	// S-G-a b-G-S
	twoLaneShape rowShape = iota
	// S-G--a--G-S, and b ends unread.
	forkShape
	// S-G-a-G-b-G-S, and the middle gate's output goes on in the place of a.
	mixShape
	// S-G-a-G-c-G-S, where c is the opposite of the middle gate's own output, and b ends unread.
	loopShape
)

// Offsets along a row, counted from the side on which a comes in. Signals enter a row through the
// gap south of it, and may run along that gap. These ranges keep them clear of gates' fronts.
const (
	lastX       = world.ChunkSize - 1
	outerGateLo = 2
	outerGateHi = 4
	middleX     = 7
	clockZ      = world.ChunkSize - 1
)

// laneColors keeps touching wires apart: it is indexed by a row's parity and by side.
var laneColors = [2][2]world.Color{{world.Red, world.Yellow}, {world.Blue, world.Green}}

// signal is an output that a row leaves for the next, at x in the gap between them.
type signal struct {
	source source
	x      int32
}

// row draws one row of gates.
type row struct {
	*circuitLayout
	z int32
	// near is 0 if a comes in on the west side, and 1 if on the east.
	near int32
}

// generate draws a random circuit, and reports whether it has the right number of every part.
func (b *circuitLayout) generate() bool {
	b.linkCount = 1
	b.remainingNotCount = busyNotCount
	for i, kind := range busyKinds {
		j := b.random.nextBelow(int32(i) + 1)
		b.gates[i].kind = b.gates[j].kind
		b.gates[j].kind = kind
	}
	shapes := chooseShapes(&b.random)
	signals := [2]signal{{fromClock, middleX - 1}, {fromClock, lastX - middleX + 1}}
	r := row{circuitLayout: b}
	for i, shape := range shapes {
		r.z = clockZ - 2 - 2*int32(i)
		// After a mix the sides stay, so that its middle gate is always read.
		if i == 0 || shapes[i-1] != mixShape {
			r.near = b.random.nextBelow(2)
		}
		signals[r.near], signals[1-r.near] = r.draw(shape, signals[r.near], signals[1-r.near])
	}
	return b.drawClock() && b.scatterNots()
}

// chooseShapes gives two rows a third gate, from south to north.
func chooseShapes(random *randomStream) (shapes [busyRowCount]rowShape) {
	for i := range shapes {
		if random.nextBelow(3) == 0 {
			shapes[i] = forkShape
		}
	}
	first := random.nextBelow(busyRowCount)
	for _, i := range [2]int32{first, (first + random.nextBetween(1, busyRowCount-1)) % busyRowCount} {
		// The first row has only the clock to mix, and the last has no gap for a loop's wire.
		if i == busyRowCount-1 || i > 0 && random.nextBelow(2) == 0 {
			shapes[i] = mixShape
		} else {
			shapes[i] = loopShape
		}
	}
	return shapes
}

// drawClock makes the clock's wire as long as it takes to bring the wires to their number.
func (b *circuitLayout) drawClock() bool {
	const west, east = middleX - 1, lastX - middleX + 1
	length := busyWireCount + busyNotCount - b.wireCount + 1
	if length < east-west+1 || length > lastX-1 {
		return false
	}
	from := middleX + 1 - length/2
	b.drawWire(from, from+length-1, clockZ, world.Plain)
	b.cells[getCellIndex(middleX, clockZ)] = layoutCell{kind: world.Clock}
	return true
}

// toChunkX converts offset, which is counted along the row, to an x coordinate of the chunk.
func (r row) toChunkX(offset int32) int32 {
	if r.near == 1 {
		return lastX - offset
	}
	return offset
}

func (r row) draw(shape rowShape, a, b signal) (nearOut, farOut signal) {
	nearX := r.toChunkX(r.random.nextBetween(outerGateLo, outerGateHi))
	farX := r.toChunkX(lastX - r.random.nextBetween(outerGateLo, outerGateHi))
	step, inward := getStepDirection(nearX, farX)
	colors := &laneColors[r.z/2%2]
	nearColor := colors[r.near]
	farColor := colors[1-r.near]
	middle := r.toChunkX(middleX)

	var nearIn, farIn wireJunction
	var third signal
	switch shape {
	case twoLaneShape:
		nearIn = r.connectInput(a, nearX+step, middle, nearColor)
		farIn = r.connectInput(b, middle+step, farX-step, farColor)
	case forkShape:
		nearIn = r.connectInput(a, nearX+step, farX-step, nearColor)
		farIn = nearIn
	case mixShape:
		nearIn = r.connectInput(a, nearX+step, middle-step, nearColor)
		farIn = r.connectInput(b, middle+step, farX-step, farColor)
		third = r.addGate(middle, r.linkToGate(nearIn, middle), r.linkToGate(farIn, middle))
	case loopShape:
		nearIn = r.connectInput(a, nearX+step, middle-step, nearColor)
		farIn = wireJunction{r.newLink(r.gateCount, 0), middle + 2*step}
		r.drawWire(middle, farIn.x, r.z-1, farColor)
		r.drawWire(middle+step, farX-step, r.z, farColor)
		r.insertNotGate(slot{getCellIndex(middle+step, r.z-1), inward, farIn.link})
		r.gates[r.gateCount].readsItself = true
		r.addGate(middle, r.linkToGate(nearIn, middle), r.linkToGate(farIn, middle))
	}
	nearOut = r.addGate(nearX, r.linkToGate(nearIn, nearX), r.addSwitch(r.toChunkX(0), nearX))
	farOut = r.addGate(farX, r.linkToGate(farIn, farX), r.addSwitch(r.toChunkX(lastX), farX))
	if shape == mixShape {
		nearOut = third
	}
	return nearOut, farOut
}

// wireJunction is the position at which a link joins the wire of a row.
type wireJunction struct {
	link linkID
	x    int32
}

// connectInput draws the wire of the row between the x coordinates from and to, and connects s to it through the
// gap.
func (r row) connectInput(s signal, from, to int32, color world.Color) wireJunction {
	t := wireJunction{r.newLink(s.source, 0), min(max(s.x, min(from, to)), max(from, to))}
	r.drawWire(from, to, r.z, color)
	r.drawWire(s.x, t.x, r.z+1, color)
	if s.x == t.x {
		r.addSlot(slot{getCellIndex(t.x, r.z+1), world.North, t.link})
	}
	r.addSlotRange(s.x, t.x, r.z+1, t.link)
	return t
}

// linkToGate returns the link from the junction t to the gate at x.
func (r row) linkToGate(t wireJunction, x int32) linkID {
	l := r.addBranch(t.link)
	r.addSlotRange(t.x, x, r.z, l)
	return l
}

// addSwitch wires a switch to the gate that is added next. Every switch is off, which costs a
// chunk no state buffer, so an AND gate gets it through a NOT to let its other input pass.
func (r row) addSwitch(x, gateX int32) linkID {
	step, facing := getStepDirection(x, gateX)
	l := r.newLink(fromSwitch, 0)
	r.cells[getCellIndex(x, r.z)] = layoutCell{kind: world.Switch}
	r.drawWire(x+step, gateX-step, r.z, world.White)
	if kind := r.gates[r.gateCount].kind; kind == world.And || kind == world.Xor && r.random.nextBelow(4) == 0 {
		r.insertNotGate(slot{getCellIndex(gateX-step, r.z), facing, l})
	}
	return l
}

func (r row) addGate(x int32, a, b linkID) signal {
	g := &r.gates[r.gateCount]
	g.inputs = [2]linkID{a, b}
	r.cells[getCellIndex(x, r.z)] = layoutCell{kind: g.kind, facing: world.North}
	r.gateCount++
	return signal{r.gateCount - 1, x}
}
