package world

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"gatecraft/world/codec"
)

// maxSealedGrowthBytes is the most by which a sealed design with port names may exceed the size of its original.
// One label can name 32 ports, so without this bound sealing could take a chunk far past [MaxChunkChipBytes].
const maxSealedGrowthBytes = 1024

// Seal returns a design with the kind, the name and the ports of d, and without its body. Nothing in the result,
// its ID included, depends on d's circuit, netlist or memory contents. It can be drawn but not run or stored.
func (d *Design) Seal() *Design {
	if d.Sealed {
		return d
	}
	if cached := d.sealedDesign.Load(); cached != nil {
		return cached
	}
	data := d.encodeSealed(true)
	if len(data) > len(d.encoded)+maxSealedGrowthBytes {
		data = d.encodeSealed(false)
	}
	sealed, err := readSealedDesign(codec.NewReader(data[1:]))
	if err != nil {
		panic(fmt.Sprintf("seal design %q: %v", d.Name, err)) // Every valid design has valid ports.
	}
	d.sealedDesign.Store(sealed)
	return sealed
}

// CheckUnsealed returns an error if d is sealed, and so cannot be placed, run or saved.
func (d *Design) CheckUnsealed() error {
	if d.Sealed {
		return fmt.Errorf("the inside of chip %s is hidden: ask its owner to share the plot, then copy it", d.Name)
	}
	return nil
}

// encodeSealed returns the binary form of d's sealed design: the body tag, the kind, the name, and the lists of
// back and front ports. Without includePortNames every port has an empty name.
func (d *Design) encodeSealed(includePortNames bool) []byte {
	data := codec.AppendBytes([]byte{bodySealed, byte(d.Kind)}, d.Name)
	for _, side := range [][]Port{d.Back, d.Front} {
		data = codec.AppendUint(data, len(side))
		for _, port := range side {
			if !includePortNames {
				port.Name = ""
			}
			data = codec.AppendBytes(data, port.Name)
			data = codec.AppendBool(data, port.Bus)
			data = codec.AppendUint(data, port.Low)
			data = codec.AppendUint(data, len(port.Pins))
		}
	}
	return data
}

// readSealedDesign decodes what follows the body tag in the result of encodeSealed, and interns the design.
func readSealedDesign(r *codec.Reader) (*Design, error) {
	design := &Design{Sealed: true, Kind: Kind(r.UintBelow(uint64(KindCount))), Name: r.Text()}
	design.Back = readSealedPorts(r)
	design.Front = readSealedPorts(r)
	r.Fail(design.checkName())
	if design.Kind.Role() != RoleChip || len(design.Front) == 0 {
		r.Fail(errInvalidDesign)
	}
	if err := r.Close(); err != nil {
		return nil, err
	}
	design.encoded = design.encodeSealed(true)
	design.ID = sha256.Sum256(design.encoded)
	return internedDesigns.intern(design.ID, design), nil
}

// sealedPins backs [Port.Pins] in sealed designs, where only the length has a meaning.
var sealedPins [BusBits]int

func readSealedPorts(r *codec.Reader) []Port {
	ports := make([]Port, r.UintBelow(uint64(min(r.Len(), MaxChipPorts))+1))
	for i := range ports {
		ports[i] = Port{Name: r.Text(), Bus: r.Bool(), Low: int(r.UintBelow(MaxChipPorts * BusBits))}
		ports[i].Pins = slices.Clip(sealedPins[:r.UintBelow(BusBits+1)])
		r.Fail(CheckText("a port's name", ports[i].Name, MaxLabelBytes+len("[65535]")))
	}
	return ports
}

// SealChip returns b with a sealed design and without chip state. It returns any other kind of block unchanged.
func (b Block) SealChip() Block {
	if b.Design != nil {
		b.Design = b.Design.Seal()
		b.ChipState = ChipState{}
	}
	return b
}

// SealChips returns c with [Block.SealChip] applied to every block, or c itself if it has no chip.
// The version and the numbering of signals are unchanged.
func (c *Chunk) SealChips() *Chunk {
	sealed := c
	for cell, block := range c.Modules {
		if block.Design == nil {
			continue
		}
		if sealed == c {
			sealed = c.Clone()
		}
		sealed.Set(cell, block.SealChip())
	}
	return sealed
}

// SealChips returns a batch with the edits of b, and [Block.SealChip] applied to its palette.
func (b *Batch) SealChips() *Batch {
	sealed := *b
	sealed.Palette = make([]Block, len(b.Palette))
	for i, block := range b.Palette {
		sealed.Palette[i] = block.SealChip()
	}
	return &sealed
}
