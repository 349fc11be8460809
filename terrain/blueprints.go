package terrain

import (
	"fmt"
	"slices"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// The most blocks and chunks that a preset's blueprints may set in all. More are refused.
const (
	maxPastedBlocks = 1 << 20
	maxPastedChunks = 1 << 13
)

// blueprintLayer is the blocks of a preset's blueprints, sorted into chunks.
type blueprintLayer struct {
	// patches are in the order of their layers.
	patches    map[world.ChunkPos][]patch
	blockCount int
}

type patch struct {
	edits   []world.Edit
	palette []world.Block
}

func (p *preset) readBlueprint(t *table) {
	name, text := p.readBlueprintText(t)
	at := world.Pos{X: t.readNumber("x", -world.Extent, world.Extent), Z: t.readNumber("z", -world.Extent, world.Extent)}
	top, _ := p.ground.computeSurface(new(heightMap), at.X, at.Z)
	at.Y = t.readNumberOr("y", 1, world.Height-1, top+1)
	if !t.isValid() {
		return
	}
	plan, err := blueprint.Parse(name, text)
	if err != nil {
		key := "blueprint"
		if t.findIndex(key) < 0 {
			key = "text"
		}
		t.recordError(key, err.Error())
		return
	}
	if at.Y+plan.Bounds().Min.Y < 1 {
		t.recordError(
			"y",
			fmt.Sprintf("the blueprint would reach y = %d, and y = 0 is the floor: set a higher y", at.Y+plan.Bounds().Min.Y),
		)
		return
	}
	batch, err := plan.Batch(at)
	if err != nil {
		t.recordError("", "move the blueprint: "+err.Error())
		return
	}
	p.blueprints.add(batch)
	if p.blueprints.blockCount > maxPastedBlocks || len(p.blueprints.patches) > maxPastedChunks {
		t.recordError(
			"",
			fmt.Sprintf(
				"a preset's blueprints may set at most %d blocks in %d chunks: paste larger circuits into the running world",
				maxPastedBlocks,
				maxPastedChunks,
			),
		)
	}
}

// readBlueprintText returns a layer's blueprint and what to call it in errors.
func (p *preset) readBlueprintText(t *table) (name string, text []byte) {
	name, named := t.readText("blueprint")
	inline, inlined := t.readText("text")
	switch {
	case named && inlined:
		t.recordError("text", "give either blueprint or text, not both")
	case inlined:
		return "text", []byte(inline)
	case !named:
		t.requireKey("blueprint", "the name of an example or the path of a file")
	case p.inliner == nil:
		t.recordError(
			"blueprint",
			"a stored preset cannot name a blueprint: pass it through LoadPreset, which copies the blueprint in",
		)
	default:
		e, _ := t.find("blueprint")
		var err error
		if text, err = p.inliner.inline(e); err != nil {
			t.recordError("blueprint", err.Error())
		}
	}
	return name, text
}

func (p *blueprintLayer) add(batch *world.Batch) {
	if p.patches == nil {
		p.patches = map[world.ChunkPos][]patch{}
	}
	for _, each := range batch.Patches {
		p.patches[each.Chunk] = append(p.patches[each.Chunk], patch{each.Edits, batch.Palette})
		p.blockCount += len(each.Edits)
	}
}

// applyTo returns a chunk with the blueprints' blocks set in it. It leaves base as it is.
func (p *blueprintLayer) applyTo(base *world.Chunk, pos world.ChunkPos) *world.Chunk {
	patches := p.patches[pos]
	if patches == nil {
		return base
	}
	chunk := base.Clone()
	for _, each := range patches {
		for _, e := range each.edits {
			chunk.Set(e.Cell, each.palette[e.Block])
		}
	}
	chunk.Compact()
	if kind, uniform := chunk.Uniform(); uniform && kind.Role() == world.RoleNone && !hasLabels(chunk) {
		return world.UniformChunk(kind)
	}
	return chunk
}

func hasLabels(c *world.Chunk) bool {
	for range c.Labels {
		return true
	}
	return false
}

// listCircuitChunks lists the chunks in which a blueprint sets a part, in any order.
func (p *blueprintLayer) listCircuitChunks() []world.ChunkPos {
	var list []world.ChunkPos
	for pos, patches := range p.patches {
		if slices.ContainsFunc(patches, patch.hasPart) {
			list = append(list, pos)
		}
	}
	return list
}

func (p patch) hasPart() bool {
	return slices.ContainsFunc(
		p.edits,
		func(e world.Edit) bool { return p.palette[e.Block].Kind.Role() != world.RoleNone },
	)
}
