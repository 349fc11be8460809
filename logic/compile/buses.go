package compile

import (
	"gatecraft/internal/unionfind"
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// bundleSet holds the bundles of one construct: the nets and the faces of taps that may carry more than one bit.
// Each bundle has 32 elements in forest. The bits that taps connect form one set, whose root indexes sources.
type bundleSet struct {
	forest  unionfind.Forest[int32]
	sources []graph.Source
	// nets lists the indexes in pendingSet.nets of the nets that have a bundle.
	nets []uint32
}

func (s *bundleSet) addBundle() (bundle int) {
	for range world.BusBits {
		s.forest.Add()
		s.sources = append(s.sources, 0)
	}
	return len(s.sources)/world.BusBits - 1
}

// sourceOf returns the variable that holds the source of one bit of bundle.
func (s *bundleSet) sourceOf(bundle, bit int) *graph.Source {
	return &s.sources[s.forest.FindRoot(int32(bundle*world.BusBits+bit))]
}

// mergeBits connects width bits of the bundle from, starting at firstBit, to the lowest bits of the bundle to.
func (s *bundleSet) mergeBits(from, firstBit, to, width int) {
	for bit := range width {
		s.forest.MergeInto(int32(from*world.BusBits+firstBit+bit), int32(to*world.BusBits+bit))
	}
}

// connectModules gives a bundle to each face of a tap and to each net on a bus pin of one of modules,
// and merges the bits that the taps connect.
func (s *bundleSet) connectModules(pending *pendingSet, modules []*pendingModule) {
	for _, module := range modules {
		isTap := module.block.Kind == world.Tap
		if isTap {
			module.tapBundles = [2]int{s.addBundle(), s.addBundle()}
			s.mergeBits(module.tapBundles[pinA], int(module.block.Bit), module.tapBundles[pinB], int(module.block.Width))
		}
		pins := module.block.Pins()
		busFaces := [...]world.Faces{pinA: pins.Bus & pins.A, pinOut: pins.Bus & pins.Out}
		for _, c := range pending.contactsOf(module.device) {
			if (isTap || busFaces[c.pin] != 0) && c.kind == toNet && pending.nets[c.target].bundle == 0 {
				pending.nets[c.target].bundle = int32(s.addBundle() + 1)
				s.nets = append(s.nets, c.target)
			}
		}
	}
	for _, module := range modules {
		if module.block.Kind != world.Tap {
			continue
		}
		for _, c := range pending.contactsOf(module.device) {
			other, _ := findBundle(pending, c)
			s.mergeBits(module.tapBundles[c.pin], 0, other, world.BusBits)
		}
	}
}

// findBundle returns the bundle of c, a contact with a net or a tap, and whether it has one.
func findBundle(pending *pendingSet, c contact) (int, bool) {
	if c.kind != toNet {
		return pending.moduleOf(c.target).tapBundles[c.kind-toTapBack], true
	}
	bundle := int(pending.nets[c.target].bundle)
	return bundle - 1, bundle != 0
}
