package chip

import "gatecraft/logic/rtl"

// NewNetlistMacro returns netlist as a word-level design, in which gates take no time.
//
// The first registers of the design are those of listRegisterNets, and those of the netlist's own macros follow.
func NewNetlistMacro(netlist *Def) *Macro {
	macro := NewMacro(lowerNetlist(netlist))
	macro.Netlist = netlist
	macro.gateCount = netlist.Gates()
	// The definition of the macro counts the pins again.
	macro.weight = max(netlist.Weight()-netlist.Inputs-len(netlist.Outputs), 0)
	return macro
}

// listRegisterNets returns the flip-flops of a netlist, and the nets at which its loops are cut, in ascending order.
func (d *Def) listRegisterNets() (nets []Net) {
	isCut := map[Net]bool{}
	for _, edge := range d.analyze().topology.backEdges {
		if d.Parts[edge.source].Op == MacroInstance {
			isCut[edge.reader] = true
		} else {
			isCut[edge.source] = true
		}
	}
	for net := range Net(len(d.Parts)) {
		if d.Parts[net].Op.IsFlipFlop() || isCut[net] {
			nets = append(nets, net)
		}
	}
	return nets
}

func lowerNetlist(netlist *Def) *rtl.Design {
	l := newLowering(netlist)
	start := netlist.Start()
	for pin := range netlist.Inputs {
		l.nodes[pin] = l.AddInput(netlist.Parts[pin].Name).Bit()
	}
	isRegister := make([]bool, len(netlist.Parts))
	for _, net := range netlist.listRegisterNets() {
		kind := rtl.Feedback
		if netlist.Parts[net].Op.IsFlipFlop() {
			kind = rtl.FlipFlop
		}
		l.addRegister(net, kind, start.On[net])
		isRegister[net] = true
	}
	for index, instance := range netlist.Macros {
		l.instances[index] = l.AddInstance(instance.Macro.Design, start.Macros[index])
	}

	feedbackValues := map[Net]rtl.NodeID{}
	setNode := func(net Net, node rtl.NodeID) {
		if isRegister[net] {
			feedbackValues[net] = node
		} else {
			l.nodes[net] = node
		}
	}
	for _, net := range netlist.topology.order {
		if part := &netlist.Parts[net]; part.Op.isGate() || part.Op.Instant() {
			setNode(net, l.lowerGate(part, l.nodes))
		} else if part.Op == MacroInstance {
			for pin, node := range l.lowerMacroOutputs(net) {
				setNode(net+1+Net(pin), node)
			}
		}
	}

	for _, r := range l.registers {
		if value, isFeedback := feedbackValues[r.net]; isFeedback {
			l.ConnectRegister(r.register, rtl.NewBit(value), rtl.One)
		} else {
			l.connectFlipFlop(r, l.nodes)
		}
	}
	for index, instance := range netlist.Macros {
		inputs := gatherNodes(l.nodes, netlist.Parts[instance.Net].In)
		l.ConnectInstance(l.instances[index], inputs, inputs)
	}
	l.addOutputPins()
	return l.Finish()
}
