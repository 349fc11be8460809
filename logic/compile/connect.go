package compile

import (
	"math/bits"
	"slices"

	"gatecraft/world"
)

// contact is what one face of a pending device reads or drives.
type contact struct {
	// target is an index into pendingSet.nets or pendingSet.devices, according to kind.
	target uint32
	kind   contactKind
	pin    pin
}

type contactKind uint8

const (
	toNet contactKind = iota
	// toDriver is a contact with the device that drives the face.
	toDriver
	// toTapBack and toTapFront are contacts with a face of a tap. Their order is that of pinA and pinB.
	toTapBack
	toTapFront
)

type pin uint8

const (
	pinA pin = iota
	pinB
	pinOut
)

// connectDevices finds the contacts of every device, and merges the devices of each construct in p.forest.
func (p *pendingSet) connectDevices() {
	for index := range uint32(len(p.devices)) {
		ref := p.devices[index].ref
		r := p.wiring.regions.byID[ref.region]
		device := r.layout.Devices()[ref.device]
		pins := device.Pins()
		for pinIndex, faces := range [...]world.Faces{pinA: pins.A, pinB: pins.B, pinOut: pins.Out} {
			for ; faces != 0; faces &= faces - 1 {
				face := world.Dir(bits.TrailingZeros8(uint8(faces)))
				p.connectFace(index, r, device.Cell, face, pin(pinIndex), pins.Bus.Has(face))
			}
		}
		if device.Kind.Role() == world.RoleChip {
			p.connectChipRow(index, r, device.Cell)
		}
		p.devices[index].contactEnd = uint32(len(p.contacts))
	}
}

// connectFace adds the contact, if any, on face of device, which is in cell of r and has facePin on that face.
func (p *pendingSet) connectFace(device uint32, r *Region, cell world.Cell, face world.Dir, facePin pin, isBus bool) {
	r, signal, ok := r.findAdjacent(cell, face)
	if !ok {
		return
	}
	if signal >= len(r.slots) {
		if isBus || r.layout.HasNumbers() {
			if next, _ := cell.Step(face); !r.chunk.Conductor(next).ServesFace(isBus) {
				return
			}
		}
		netIndex := p.attachToNet(device, p.wiring.nets.findOrTraceNet(r, signal-len(r.slots)))
		p.contacts = append(p.contacts, contact{netIndex, toNet, facePin})
		return
	}
	other := r.layout.Devices()[signal]
	otherFace := face.Opposite()
	added := contact{r.slots[signal].pendingIndex(), toDriver, facePin}
	switch pins := other.Pins(); {
	case pins.Bus.Has(otherFace) != isBus:
		return
	case other.Kind == world.Tap && pins.A.Has(otherFace):
		added.kind = toTapBack
	case other.Kind == world.Tap && pins.B.Has(otherFace):
		added.kind = toTapFront
	case facePin == pinOut || !pins.Out.Has(otherFace) || p.devices[device].driver.Kind == world.Tap:
		// The contact between a tap and its driver belongs to the driver.
		return
	}
	p.forest.MergeToLowest(device, added.target)
	p.contacts = append(p.contacts, added)
}

// attachToNet merges device with the other devices on the net id, and returns the index of that net in p.nets.
func (p *pendingSet) attachToNet(device uint32, id netID) uint32 {
	if missing := int(id) + 1 - len(p.netIndexes); missing > 0 {
		p.netIndexes = slices.Grow(p.netIndexes, missing)[:id+1]
	}
	if index := p.netIndexes[id]; index != 0 {
		p.forest.MergeToLowest(device, p.nets[index-1].firstDevice)
		return index - 1
	}
	p.nets = append(p.nets, pendingNet{id: id, firstDevice: device})
	p.netIndexes[id] = uint32(len(p.nets))
	return uint32(len(p.nets) - 1)
}

// connectChipRow links device, a block of a chip in cell of r, to the previous block of its row.
func (p *pendingSet) connectChipRow(device uint32, r *Region, cell world.Cell) {
	module := p.moduleOf(device)
	r, signal, ok := r.findAdjacent(cell, module.block.RowDirection().Opposite())
	if ok && signal < len(r.slots) && module.block.ContinuesRow(r.chunk.Block(r.layout.Devices()[signal].Cell)) {
		previous := r.slots[signal].pendingIndex()
		p.forest.MergeToLowest(device, previous)
		p.moduleOf(previous).next = module
	}
}

func (p *pendingSet) contactsOf(device uint32) []contact {
	start := uint32(0)
	if device > 0 {
		start = p.devices[device-1].contactEnd
	}
	return p.contacts[start:p.devices[device].contactEnd]
}
