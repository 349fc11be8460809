package compile

import (
	"slices"

	"gatecraft/internal/unionfind"
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// pendingSet holds the devices that are to be compiled, and what they touch. Devices are identified by their index.
type pendingSet struct {
	wiring  *Wiring
	devices []pendingDevice
	// modules has an entry for each device that is a module.
	modules []*pendingModule
	// forest has one set for each construct. Its root is the first device of the construct.
	forest unionfind.Forest[uint32]

	// connectDevices fills these. netIndexes holds, for each netID, its index in nets plus 1, or 0.
	contacts   []contact
	nets       []pendingNet
	netIndexes []uint32

	// sortBuffer is the scratch space of components.
	sortBuffer []uint32
}

// pendingDevice is a device that is new, or whose construct is invalid.
type pendingDevice struct {
	ref     deviceRef
	account world.PlayerID
	// driver has the kind of every device, and the state of one that drives.
	driver graph.Driver
	// module is the index in pendingSet.modules, if the device is a module.
	module uint32
	// The contacts of the device end at contactEnd, and start where those of the previous device end.
	contactEnd uint32
	wasRunning bool
	// speed is valid only if hasSpeed is set: a new device takes the speed of the construct that it joins.
	speed    world.Speed
	hasSpeed bool
}

// pendingNet is a net that a pending device touches.
type pendingNet struct {
	id          netID
	firstDevice uint32
	// source is what the net carries, unless it has a bundle.
	source graph.Source
	// bundle is the index of its bundle plus 1, or 0.
	bundle int32
}

// addDevice adds the device of the given kind that has index device in the layout of r. The caller fills in the
// result, which is valid until the next call: that is measurably faster than copying a filled struct.
func (p *pendingSet) addDevice(r *Region, device int, kind world.Kind) *pendingDevice {
	index := p.forest.Add()
	r.slots[device] = newPendingSlot(index)
	p.devices = append(p.devices, pendingDevice{})
	added := &p.devices[index]
	added.ref = deviceRef{r.id, uint32(device)}
	added.driver.Kind = kind
	return added
}

// reserveDevices allocates the memory for about deviceCount more devices at once.
func (p *pendingSet) reserveDevices(deviceCount int) {
	p.devices = slices.Grow(p.devices, deviceCount)
	p.forest = slices.Grow(p.forest, deviceCount)
	p.contacts = slices.Grow(p.contacts, 2*deviceCount)
	p.nets = slices.Grow(p.nets, min(deviceCount, int(p.wiring.nets.lastID)))
	p.netIndexes = slices.Grow(p.netIndexes, int(p.wiring.nets.lastID)+1)
}

// addModule gives the device that was added last, which is a module, its block.
func (p *pendingSet) addModule(block *world.Block) {
	index := uint32(len(p.devices) - 1)
	p.devices[index].module = uint32(len(p.modules))
	p.modules = append(p.modules, &pendingModule{block: *block, device: index})
}

// addPlacedDevice is addDevice for a device that takes its state and its settings from edit.
func (p *pendingSet) addPlacedDevice(r *Region, device int, edit *Edit) *pendingDevice {
	block := edit.Chunk.Block(edit.Layout.Devices()[device].Cell)
	added := p.addDevice(r, device, block.Kind)
	added.account = edit.Account
	if edit.Accounts != nil {
		added.account = edit.Accounts[device]
	}
	if edit.Speeds != nil {
		added.speed = edit.Speeds[device]
		added.hasSpeed = true
	}
	added.driver.On = block.On
	added.driver.LastClock = block.LastClock
	added.driver.Every = block.Every
	added.driver.Elapsed = block.Elapsed
	if block.Kind.Role().IsModule() {
		p.addModule(&block)
	}
	return added
}

func (p *pendingSet) roleOf(device uint32) world.Role { return p.devices[device].driver.Kind.Role() }

func (p *pendingSet) moduleOf(device uint32) *pendingModule {
	return p.modules[p.devices[device].module]
}

func (p *pendingSet) keyOf(device uint32) DeviceKey {
	return p.wiring.regions.deviceKey(p.devices[device].ref)
}

// components yields the devices of each construct in ascending order. Call it after connectDevices.
func (p *pendingSet) components(yield func(devices []uint32) bool) {
	count := len(p.devices)
	p.sortBuffer = slices.Grow(p.sortBuffer[:0], 2*count)[:2*count]
	// This is a counting sort by root. ends holds the size of each set, then its start, and finally its end.
	sorted, ends := p.sortBuffer[:count], p.sortBuffer[count:]
	clear(ends)
	for device := range uint32(count) {
		ends[p.forest.FindRoot(device)]++
	}
	start := uint32(0)
	for root, size := range ends {
		ends[root] = start
		start += size
	}
	for device := range uint32(count) {
		end := &ends[p.forest.FindRoot(device)]
		sorted[*end] = device
		*end++
	}
	start = 0
	for _, end := range ends {
		if end <= start {
			continue
		}
		if !yield(sorted[start:end]) {
			return
		}
		start = end
	}
}

// chooseAccount returns the account of the construct that devices form. It prefers that of a running device, so that
// adding a part to the circuit of another player neither takes it over nor moves its cost.
func (p *pendingSet) chooseAccount(devices []uint32) (account world.PlayerID) {
	for _, index := range devices {
		if device := &p.devices[index]; device.account != 0 {
			account = device.account
			if device.wasRunning {
				break
			}
		}
	}
	return account
}

// chooseSpeed returns the lowest speed that any of devices has, or 0 if none has one.
func (p *pendingSet) chooseSpeed(devices []uint32) (speed world.Speed) {
	found := false
	for _, index := range devices {
		if device := &p.devices[index]; device.hasSpeed && (!found || device.speed < speed) {
			speed = device.speed
			found = true
		}
	}
	return speed
}

// reset empties p and keeps its capacity.
func (p *pendingSet) reset() {
	for _, n := range p.nets {
		p.netIndexes[n.id] = 0
	}
	p.devices = p.devices[:0]
	p.modules = nil
	p.forest = p.forest[:0]
	p.contacts = p.contacts[:0]
	p.nets = p.nets[:0]
}
