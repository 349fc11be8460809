package library

import (
	"slices"
	"strings"
	"time"

	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/dialog"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

// synonyms holds other words by which a beginner might search for a kind of block.
var synonyms = map[world.Kind]string{
	world.DFF:      "d flip-flop flipflop register memory",
	world.Not:      "inverter",
	world.Lamp:     "led light output",
	world.Switch:   "input lever",
	world.Segments: "7 seven-segment digit",
	world.Tap:      "splitter",
	world.Number:   "input constant",
	world.RAM:      "memory",
	world.ROM:      "memory program",
}

// SearchBlocks returns the placeable blocks that match query, best match first. Among equal matches chips come
// first, then parts, then terrain. logicInterval is as for [builder.NewBlock].
func SearchBlocks(query string, chips []*world.Design, logicInterval time.Duration) (blocks []world.Block) {
	for _, design := range chips {
		blocks = append(blocks, design.Block(world.East))
	}
	for _, listsTerrain := range []bool{false, true} {
		for kind := world.Air + 1; kind < world.KindCount; kind++ {
			isTerrain := kind.Role() == world.RoleNone
			if kind != world.Chip && !kind.Spec().Unbreakable && isTerrain == listsTerrain {
				blocks = append(blocks, builder.NewBlock(kind, logicInterval))
			}
		}
	}
	blocks = slices.DeleteFunc(blocks, func(block world.Block) bool { return rankMatch(block, query) < 0 })
	slices.SortStableFunc(blocks, func(a, b world.Block) int { return rankMatch(a, query) - rankMatch(b, query) })
	return blocks
}

// rankMatch returns 0 for the best kind of match, more for weaker ones, and -1 if block does not match query.
func rankMatch(block world.Block, query string) int {
	name := wording.FormatBlockName(block)
	return slices.Index([]bool{
		strings.EqualFold(name, strings.TrimSpace(query)),
		dialog.MatchesQuery(name, query),
		dialog.MatchesQuery(name+" "+synonyms[block.Kind], query),
		dialog.MatchesQuery(block.Kind.Spec().Help, query),
	}, true)
}
