package compile

import (
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

// resolver builds the graph of one construct at a time from connected pending devices.
type resolver struct {
	pending *pendingSet
	graph   graph.Graph
	// driverDevices holds the device of each of graph.Drivers.
	driverDevices []uint32
	// deviceSources holds, for each device, the source of its own signal.
	deviceSources []graph.Source

	// modules lists all modules of the construct, and numbers its number inputs in lane order.
	// chips holds the first block of each of graph.Chips.
	modules, numbers, chips []*pendingModule
	bundles                 bundleSet
}

// resolveConstruct returns the unlinked graph of devices. It and the fields of r are valid until the next call.
func (r *resolver) resolveConstruct(devices []uint32) *graph.Graph {
	r.reset()
	r.driverDevices = slices.Grow(r.driverDevices, len(devices))
	r.classifyDevices(devices)
	if len(r.modules) > 0 {
		r.selectModules()
		r.sortSourcesByChipPin()
	}
	r.graph.Drivers = slices.Grow(r.graph.Drivers, len(r.driverDevices))
	r.graph.GateInputs = slices.Grow(r.graph.GateInputs, len(r.driverDevices))
	for _, device := range r.driverDevices {
		r.deviceSources[device] = r.graph.AddDriver(r.pending.devices[device].driver)
	}
	r.addModuleLanes()
	r.bundles.connectModules(r.pending, r.modules)
	r.resolveNets()
	r.resolveGateAndLampInputs(devices)
	r.resolveModuleInputs()
	return &r.graph
}

func (r *resolver) reset() {
	deviceCount := len(r.pending.devices)
	r.graph.Reset()
	r.driverDevices = r.driverDevices[:0]
	r.deviceSources = slices.Grow(r.deviceSources[:0], deviceCount)[:deviceCount]
	r.modules = nil
	r.numbers = nil
	r.chips = nil
	r.bundles = bundleSet{}
}

// classifyDevices fills r.driverDevices, gates first, and r.modules.
func (r *resolver) classifyDevices(devices []uint32) {
	for _, device := range devices {
		r.deviceSources[device] = 0
		if r.pending.roleOf(device).IsGate() {
			r.driverDevices = append(r.driverDevices, device)
		}
	}
	for _, device := range devices {
		if role := r.pending.roleOf(device); role.Drives() && !role.IsGate() {
			r.driverDevices = append(r.driverDevices, device)
		} else if role.IsModule() {
			r.modules = append(r.modules, r.pending.moduleOf(device))
		}
	}
}

// resolveNets gives each net and bundle the OR of the outputs that drive it.
func (r *resolver) resolveNets() {
	driveContacts := func(device uint32, outputs ...graph.Source) {
		for _, c := range r.pending.contactsOf(device) {
			for bit := 0; c.pin == pinOut && bit < len(outputs); bit++ {
				sum := r.carriedSource(c, bit)
				*sum = r.graph.Or(*sum, outputs[bit], 0)
			}
		}
	}
	for _, device := range r.driverDevices {
		driveContacts(device, r.deviceSources[device])
	}
	for _, module := range r.modules {
		driveContacts(module.device, module.outputs...)
	}
}

// carriedSource returns the variable that holds the source of one bit of c, a contact with a net or a tap.
func (r *resolver) carriedSource(c contact, bit int) *graph.Source {
	if bundle, ok := findBundle(r.pending, c); ok {
		return r.bundles.sourceOf(bundle, bit)
	}
	return &r.pending.nets[c.target].source
}

// resolveInput returns the source of one bit on input of device: the OR of everything that the input touches.
func (r *resolver) resolveInput(device uint32, input pin, bit int) (sum graph.Source) {
	firstOwnedJoin := len(r.graph.Joins)
	for _, c := range r.pending.contactsOf(device) {
		switch {
		case c.pin != input:
		case c.kind != toDriver:
			sum = r.graph.Or(sum, *r.carriedSource(c, bit), firstOwnedJoin)
		case !r.pending.roleOf(c.target).IsModule():
			sum = r.graph.Or(sum, r.deviceSources[c.target], firstOwnedJoin)
		case bit < len(r.pending.moduleOf(c.target).outputs):
			sum = r.graph.Or(sum, r.pending.moduleOf(c.target).outputs[bit], firstOwnedJoin)
		}
	}
	return sum
}

func (r *resolver) resolveGateAndLampInputs(devices []uint32) {
	for _, device := range devices {
		if role := r.pending.roleOf(device); role == world.RoleLamp {
			r.deviceSources[device] = r.resolveInput(device, pinA, 0)
		} else if role.IsGate() {
			inputs := [2]graph.Source{r.resolveInput(device, pinA, 0), r.resolveInput(device, pinB, 0)}
			r.graph.GateInputs = append(r.graph.GateInputs, inputs)
		}
	}
}
