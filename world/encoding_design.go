package world

import (
	"crypto/sha256"
	"errors"
	"slices"

	"gatecraft/world/codec"
)

var internedDesigns internTable[Design]

// The bodies of a design.
const (
	bodyCircuit = iota
	bodyNetlist
	bodyMemory
	// bodySealed occurs only in messages to clients, never in a world file.
	bodySealed
	bodyPagedMemory
)

// encode returns the design's binary form, in which those that it holds are only their IDs: a byte for its body, and
// then
//
//	circuit: name, batch, input positions, output positions
//	netlist: name, format, text, input names, output names
//	memory:  see encodeMemory
func (d *Design) encode() []byte {
	switch {
	case d.Circuit != nil:
		encoder := designEncoder{}
		for _, inner := range d.innerDesigns {
			encoder[inner] = true
		}
		data := encoder.appendBatch(codec.AppendBytes([]byte{bodyCircuit}, d.Name), d.Circuit.Blocks)
		return AppendPositions(AppendPositions(data, d.Circuit.Inputs), d.Circuit.Outputs)
	case d.Netlist != nil:
		data := codec.AppendBytes(
			codec.AppendBytes(codec.AppendBytes([]byte{bodyNetlist}, d.Name), d.Netlist.Format),
			d.Netlist.Text,
		)
		return appendNames(appendNames(data, d.Inputs), d.Outputs)
	default:
		return encodeMemory(d.Kind, d.Memory)
	}
}

func appendNames(data []byte, names []string) []byte {
	data = codec.AppendUint(data, len(names))
	for _, name := range names {
		data = codec.AppendBytes(data, name)
	}
	return data
}

func readNames(r *codec.Reader) []string {
	names := make([]string, r.UintBelow(uint64(min(r.Len(), MaxChipPorts*BusBits))+1))
	for i := range names {
		names[i] = r.Text()
	}
	return names
}

// designEncoder is the set of designs that have been encoded so far. Each is encoded where it is first needed.
type designEncoder map[*Design]bool

// appendModule appends the width, the bit, the value and, for a chip: mirrored, the piece,
// the state, a list of the designs that it is the first to need, and the ID of its own.
func (w designEncoder) appendModule(data []byte, module moduleFields) []byte {
	data = codec.AppendUint(codec.AppendUint(append(data, module.width), module.bit), module.value)
	if module.design == nil {
		return data
	}
	data = codec.AppendUint(codec.AppendBool(data, module.mirrored), module.piece)
	data = codec.AppendBytes(data, module.chipState.Encode())
	newDesigns := module.design.appendUnseen(nil, w)
	data = codec.AppendUint(data, len(newDesigns))
	for _, design := range newDesigns {
		data = codec.AppendBytes(data, design.encoded)
	}
	return append(data, module.design.ID[:]...)
}

// designDecoder holds the designs that have been decoded from one message so far.
type designDecoder struct {
	decodedByID map[contentID]*Design
	// isNested is set inside a design, where other designs are referenced by ID and never encoded.
	isNested bool
}

var errInvalidDesign = errors.New("a chip's design is missing or damaged")

func (d *designDecoder) readModule(r *codec.Reader, kind Kind) moduleFields {
	module := moduleFields{width: r.Byte(), bit: uint16(r.UintBelow(1 << 16)), value: r.Uint32()}
	if kind.Role() != RoleChip {
		return module
	}
	module.mirrored = r.Bool()
	module.piece = uint16(r.UintBelow(1 << 16))
	module.chipState = readChipState(r)
	for remaining := r.Count(2); remaining > 0 && r.Err() == nil; remaining-- {
		r.Fail(d.addDesign(r.Bytes()))
	}
	var id contentID
	copy(id[:], r.Take(len(id)))
	module.design = d.decodedByID[id]
	if module.design == nil {
		r.Fail(errInvalidDesign)
	}
	return module
}

func (d *designDecoder) addDesign(data []byte) (err error) {
	if d.isNested || len(data) > MaxChipBytes {
		return errInvalidDesign
	}
	id := sha256.Sum256(data)
	isMissing := func(nested *Design) bool { return d.decodedByID[nested.ID] == nil }
	design := internedDesigns.find(id)
	if design == nil {
		if design, err = (&designDecoder{d.decodedByID, true}).readDesign(codec.NewReader(data)); err != nil {
			return err
		}
	} else if slices.ContainsFunc(design.innerDesigns, isMissing) {
		// A design from the table skips decoding. Its nested designs must still come from these bytes,
		// or a sender who knew only their IDs would obtain them.
		return errInvalidDesign
	}
	if d.decodedByID == nil {
		d.decodedByID = map[contentID]*Design{}
	}
	d.decodedByID[id] = design
	return nil
}

func (d *designDecoder) readDesign(r *codec.Reader) (*Design, error) {
	design := &Design{Kind: Chip}
	switch bodyTag := r.Byte(); bodyTag {
	case bodyCircuit:
		design.Name = r.Text()
		design.Circuit = &Circuit{d.readBatch(r), ReadPositions(r), ReadPositions(r)}
	case bodyNetlist:
		design.Name = r.Text()
		design.Netlist = &Netlist{r.Text(), r.Text()}
		design.Inputs = readNames(r)
		design.Outputs = readNames(r)
	case bodyMemory, bodyPagedMemory:
		return readMemoryDesign(r, bodyTag)
	case bodySealed:
		return readSealedDesign(r)
	default:
		return nil, errInvalidDesign
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	return design.finalize()
}
