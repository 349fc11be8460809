package compile

import "gatecraft/logic/kernel"

// publishConstruct records in wiring the signals of devices, which r has just resolved, and of their nets.
func publishConstruct(wiring *Wiring, r *resolver, devices []uint32, placement kernel.Placement) {
	id := placement.ID
	published := constructWiring{devices: make([]DeviceKey, len(devices))}
	for i, device := range devices {
		ref := r.pending.devices[device].ref
		region := wiring.regions.byID[ref.region]
		published.devices[i] = region.deviceKey(int(ref.device))
		region.slots[ref.device] = Slot{placement.Signal(r.deviceSources[device]), id}
		for _, c := range r.pending.contactsOf(device) {
			if c.kind == toNet && r.pending.nets[c.target].firstDevice == device {
				signal := placement.Signal(*r.carriedSource(c, 0))
				*wiring.nets.getNet(r.pending.nets[c.target].id) = net{signal: signal, owner: id}
			}
		}
	}
	if len(r.modules) > 0 {
		published.modules = newModuleTable(r, placement)
		for index, netIndex := range r.bundles.nets {
			wiring.nets.getNet(r.pending.nets[netIndex].id).busIndex = uint32(index + 1)
		}
	}
	wiring.setConstruct(id, published)
}
