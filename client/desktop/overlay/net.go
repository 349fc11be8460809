package overlay

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/desktop/wording"
	"gatecraft/client/editor"
	"gatecraft/world"
)

// maxOutlinedConductors limits the outlines of a net in first person. The nearest conductors are outlined.
const maxOutlinedConductors = 64

var (
	conductorColor = color.RGBA{24, 62, 96, 130}
	driverColor    = color.RGBA{110, 70, 10, 150}
)

// NetHighlight is the net under the pointer, with the nearest conductors first.
type NetHighlight struct {
	wiring.Net
	analyzer *wiring.Analyzer
	// tracedKey is the key for which Net was traced.
	tracedKey netKey
}

type netKey struct {
	end           editor.Endpoint
	sceneRevision int
}

// NewNetHighlight returns an empty highlight that traces with analyzer.
func NewNetHighlight(analyzer *wiring.Analyzer) *NetHighlight {
	return &NetHighlight{analyzer: analyzer}
}

// Update traces the net again if pointer or sceneRevision has changed.
func (h *NetHighlight) Update(pointer view.Pointer, sceneRevision int) {
	var key netKey
	if pointer.HasTarget && pointer.Block.Kind.Role().Conducts() {
		key = netKey{pointer.WireEnd(), sceneRevision}
	}
	if key == h.tracedKey {
		return
	}
	h.tracedKey = key
	if key == (netKey{}) {
		h.Net = wiring.Net{}
		return
	}
	h.Net = h.analyzer.Trace(key.end.Pos, key.end.Lane())
	getDistance := func(c wiring.Conductor) float64 { return c.Pos.Center().Sub(key.end.Pos.Center()).Length() }
	slices.SortFunc(h.Conductors, func(a, b wiring.Conductor) int { return cmp.Compare(getDistance(a), getDistance(b)) })
}

// DescribeDrivers returns a sentence that names the drivers of the net, or "" if no net is under the pointer.
func (h *NetHighlight) DescribeDrivers(blocks builder.Blocks) string {
	const maxNames = 3
	if len(h.Conductors) == 0 {
		return ""
	}
	if len(h.Drivers) == 0 {
		return "Nothing drives it" + wording.TextIf(h.Partial, " as far as you can see") + "."
	}
	var names []string
	for _, pos := range h.Drivers[:min(len(h.Drivers), maxNames)] {
		block := blocks(pos)
		name := wording.FormatBlockName(block)
		if _, outputPort := block.Ports(); outputPort != nil {
			name = outputPort.Title() + " of " + name
		} else if block.Label != "" {
			name += " “" + block.Label + "”"
		}
		names = append(names, name)
	}
	if len(h.Drivers) > maxNames {
		names = append(names, fmt.Sprintf("%d more", len(h.Drivers)-maxNames))
	}
	return "Driven by " + strings.Join(names, " and ") + "."
}

// appendAreas appends a filled area for each conductor and driver in visibleBox.
func (h *NetHighlight) appendAreas(areas []topdown.Area, visibleBox world.Box) []topdown.Area {
	appendArea := func(pos world.Pos, fill color.RGBA) {
		if visibleBox.Contains(pos) {
			areas = append(areas, topdown.Area{Box: world.BoxOf(pos, pos), Color: fill, Filled: true})
		}
	}
	for _, conductor := range h.Conductors {
		appendArea(conductor.Pos, conductorColor)
	}
	for _, pos := range h.Drivers {
		appendArea(pos, driverColor)
	}
	return areas
}

// appendOutlines appends an outline for each driver and conductor, except the one at target, which already has one.
func (h *NetHighlight) appendOutlines(
	props []render.Prop, blocks builder.Blocks, target world.Pos, eye world.Vec,
) []render.Prop {
	appendOutline := func(pos world.Pos) {
		if block := blocks(pos); block.Kind != world.Air && pos != target {
			props = append(props, render.NewOutline(pos, shape.At(pos, block, blocks), eye))
		}
	}
	for _, pos := range h.Drivers[:min(len(h.Drivers), maxOutlinedConductors)] {
		appendOutline(pos)
	}
	for _, conductor := range h.Conductors[:min(len(h.Conductors), maxOutlinedConductors)] {
		appendOutline(conductor.Pos)
	}
	return props
}
