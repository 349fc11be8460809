package history

import (
	"context"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// plotLabel is a label's text anywhere on one plot.
type plotLabel struct {
	plot classrules.PlotNumber
	text string
}

// labelOrigin is the first edit that put a label at a position.
type labelOrigin struct {
	edit uint32
	// isPaste is set if that edit wrote other blocks in the chunk too.
	isPaste bool
}

// findTypedLabels returns every label that the erased person typed, at each position that it has had.
//
// The log does not tell typing from pasting, so a text is attributed to whoever first wrote it on the plot.
// Moving or copying a label therefore does not change whose it is. The labels of labs are nobody's.
func (e *eraser) findTypedLabels(ctx context.Context, plan *changePlan) map[positionedLabel]bool {
	origins := map[positionedLabel]labelOrigin{}
	firstEdits := map[plotLabel]uint32{}
	for pos := range e.findLabelChunks() {
		plot := e.index.findPlot(pos.Origin())
		blockCounts := map[uint32]int{}
		chunkOrigins := map[positionedLabel]uint32{}
		plan.forEachWrite(ctx, pos, func(edit uint32, cell world.Cell, block *world.Block) {
			blockCounts[edit]++
			if block.Label != "" {
				chunkOrigins[positionedLabel{pos.At(cell), block.Label}] = edit // The oldest write comes last.
			}
		})
		for label, edit := range chunkOrigins {
			origins[label] = labelOrigin{edit: edit, isPaste: blockCounts[edit] > 1}
			key := plotLabel{plot, label.text}
			if first, found := firstEdits[key]; !found || edit < first {
				firstEdits[key] = edit
			}
		}
	}
	isByPlayer := func(edit uint32) bool { return e.index.authors[edit-1] == e.player }
	typed := map[positionedLabel]bool{}
	for label, origin := range origins {
		first := firstEdits[plotLabel{e.index.findPlot(label.pos.Chunk().Origin()), label.text}]
		// On the commons, strangers' pastes with the same text are unrelated.
		isByPartner := slices.Contains(e.partners, e.index.authors[origin.edit-1])
		isCopy := origin.isPaste && (isByPartner || e.index.findPlot(label.pos) != classrules.Commons)
		if isByPlayer(first) && (isByPlayer(origin.edit) || isCopy) && !slices.Contains(e.labLabels, label.text) {
			typed[label] = true
		}
	}
	return typed
}

// findLabelChunks returns the chunks in which the person or one of e.partners has built,
// and all edited chunks of the same plots.
func (e *eraser) findLabelChunks() map[world.ChunkPos]bool {
	chunks := map[world.ChunkPos]bool{}
	plots := map[classrules.PlotNumber]bool{}
	for _, pos := range e.index.listEditedChunks(e.player, 0, 0) {
		chunks[pos] = true
		plots[e.index.findPlot(pos.Origin())] = true
	}
	for _, partner := range e.partners {
		for _, pos := range e.index.listEditedChunks(partner, 0, 0) {
			chunks[pos] = true
		}
	}
	delete(plots, classrules.Commons)
	for plot := range plots {
		for _, pos := range e.index.listEditedChunks(0, plot, 0) {
			chunks[pos] = true
		}
	}
	return chunks
}
