package editor

import (
	"errors"

	"gatecraft/world"
)

// Endpoint is where a drag starts or stops.
type Endpoint struct {
	Pos world.Pos
	// Edge is the side of the block that the cursor is near, if it is near one.
	Edge world.Faces
}

// port is one face of an existing block.
type port struct {
	pos  world.Pos
	face world.Dir
}

// terminal is the set of ports that a new wire may connect to at one of its ends.
type terminal struct {
	// pos is where the cursor was.
	pos     world.Pos
	ports   []port
	portSet map[port]bool
	// isInput is true for an unconnected input pin, and isBus if the terminal carries a number.
	isInput, isBus bool
}

// maxNetCells limits how far a net is traced for branch points. The rest of it is treated as another net.
const maxNetCells = 4096

var horizontalDirs = [4]world.Dir{world.East, world.South, world.West, world.North}

const horizontalFaces = world.AllFaces &^ (1<<world.Up | 1<<world.Down)

func (t *terminal) addPort(p port) bool {
	if t.portSet[p] {
		return false
	}
	if t.portSet == nil {
		t.portSet = map[port]bool{}
	}
	t.ports = append(t.ports, p)
	t.portSet[p] = true
	return true
}

// connectsTo reports whether b would connect to the conductor c on face.
func connectsTo(b world.Block, face world.Dir, c world.Conductor) bool {
	if b.Kind.Role().Conducts() {
		return b.Conductor().Joins(c)
	}
	pins := b.Pins()
	return (pins.A | pins.B | pins.Out).Has(face) && c.ServesFace(pins.Bus.Has(face))
}

// isConnected reports whether the block at p is connected to its neighbor on face.
func (v *View) isConnected(p world.Pos, face world.Dir) bool {
	return v.Block(p).Joins(face, v.Block(p.Step(face)))
}

// addNet adds the ports of every conductor in the net that passes through face of the block at p.
func (t *terminal) addNet(v *View, p world.Pos, face world.Dir) {
	for queue := []port{{p, face}}; len(queue) > 0 && len(t.ports) < 6*maxNetCells; queue = queue[1:] {
		at := queue[0]
		b := v.Block(at.pos)
		for _, d := range world.Dirs {
			if b.Kind == world.Bridge && d.Axis() != at.face.Axis() || !t.addPort(port{at.pos, d}) {
				continue
			}
			if next := v.Block(at.pos.Step(d)); next.Kind.Role().Conducts() && next.Conductor().Joins(b.Conductor()) {
				queue = append(queue, port{at.pos.Step(d), d})
			}
		}
	}
}

func (t *terminal) addPins(v *View, p world.Pos, faces world.Faces) {
	b := v.Block(p)
	t.isInput = faces&b.Pins().Out == 0 && b.Kind != world.Tap
	t.isBus = faces&b.Pins().Bus != 0
	for _, d := range horizontalDirs {
		if !faces.Has(d) {
			continue
		}
		// A lamp does not connect the nets on its faces to each other.
		t.addPort(port{p, d})
		if b.Kind != world.Lamp && v.Block(p.Step(d)).Kind.Role().Conducts() && v.isConnected(p, d) {
			// A connected input represents its whole net.
			t.addNet(v, p.Step(d), d)
			t.isInput = false
		}
	}
}

// findFreeInputs returns the faces of the unconnected inputs of the part at p. For a flip-flop it returns the clock
// only if the data input is connected.
func (v *View) findFreeInputs(p world.Pos) (faces world.Faces) {
	b := v.Block(p)
	for _, input := range [2]world.Faces{b.Pins().A, b.Pins().B} {
		for _, d := range world.Dirs {
			if input.Has(d) && v.isConnected(p, d) {
				input = 0
			}
		}
		faces |= input
		if faces != 0 && b.Kind == world.DFF {
			break
		}
	}
	return faces
}

func firstHorizontal(choices ...world.Faces) world.Faces {
	for _, faces := range choices {
		if faces&horizontalFaces != 0 {
			return faces & horizontalFaces
		}
	}
	return 0
}

// getPointedPin returns the pin of b that the cursor is near, or 0 if b has no front.
func getPointedPin(b world.Block, end Endpoint) world.Faces {
	if pins := b.Pins(); b.Kind.Role().HasFront() {
		return (pins.A | pins.B | pins.Out) & end.Edge
	}
	return 0
}

// Lane returns the face that selects the lane if end is on a bridge.
func (end Endpoint) Lane() world.Dir {
	if end.Edge.Has(world.North) || end.Edge.Has(world.South) {
		return world.South
	}
	return world.East
}

var (
	errNoPin           = errors.New("there is no pin there: drag from a part or a wire, or over open ground")
	errInputsConnected = errors.New("its inputs are all taken: to join one anyway, end at that pin")
	errNeedsTap        = errors.New("a wire and a bus do not join: put a tap between them")
)

// findSource returns the terminal at the start of a drag: a part's output, unless the cursor is near another pin.
func (v *View) findSource(end Endpoint, heldBlock world.Block) (t terminal, err error) {
	b := v.Block(end.Pos)
	t.pos = end.Pos
	switch pins := b.Pins(); {
	case b.Kind == world.Air:
		t.isBus = heldBlock.Kind == world.Bus
	case b.Kind.Role().Conducts():
		t.addNet(v, end.Pos, end.Lane())
		for _, p := range t.ports {
			t.isBus = t.isBus || v.Block(p.pos).Kind == world.Bus
		}
	case firstHorizontal(pins.A, pins.Out) == 0:
		return t, errNoPin
	default:
		t.addPins(v, end.Pos, firstHorizontal(getPointedPin(b, end), pins.Out, v.findFreeInputs(end.Pos)&pins.B, pins.A))
	}
	return t, nil
}

// findTarget returns the terminal at the end of a drag: a free input or, if from is an input, an output.
func (v *View) findTarget(end Endpoint, from terminal) (t terminal, err error) {
	b := v.Block(end.Pos)
	t.pos = end.Pos
	t.isBus = from.isBus
	pins := b.Pins()
	compatibleFaces := pins.Bus
	if !from.isBus {
		compatibleFaces = ^compatibleFaces
	}
	inputs := (pins.A | pins.B) & compatibleFaces
	free := v.findFreeInputs(end.Pos) & compatibleFaces
	switch {
	case b.Kind == world.Air:
	case b.Kind.Role().Conducts() && !b.Conductor().ServesFace(from.isBus):
		return t, errNeedsTap
	case b.Kind.Role().Conducts():
		t.addNet(v, end.Pos, end.Lane())
	case firstHorizontal(pins.A, pins.Out) == 0:
		return t, errNoPin
	case getPointedPin(b, end)&compatibleFaces != 0:
		t.addPins(v, end.Pos, getPointedPin(b, end))
	case firstHorizontal(inputs, pins.Out&compatibleFaces) == 0,
		!from.isInput && firstHorizontal(inputs) == 0 && firstHorizontal(pins.A) != 0:
		return t, errNeedsTap
	case from.isInput || firstHorizontal(inputs) == 0:
		t.addPins(v, end.Pos, firstHorizontal(pins.Out&compatibleFaces, inputs))
	case firstHorizontal(free) == 0 && b.Kind.Role().IsGate():
		return t, errInputsConnected
	default:
		t.addPins(v, end.Pos, firstHorizontal(free, inputs))
	}
	return t, nil
}
