// Package export writes all that a world holds of one person as a zip file.
package export

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"gatecraft/engine"
	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// Exporter reads the data of an export from a running world. It is safe for concurrent use.
type Exporter struct {
	Class   *classroom.Class
	Store   *store.Store
	History *history.History
	// GetCourse returns the labs whose progress is exported, in addition to those that have submissions.
	GetCourse func() lab.Course
	// ReadRegions returns a snapshot of each of boxes, and ReadChunk their chunks that are not in memory.
	ReadRegions func(ctx context.Context, boxes ...world.Box) ([]*engine.RegionSnapshot, error)
	ReadChunk   engine.ChunkSource
}

// personRecord is the content of record.json.
type personRecord struct {
	classroom.Person
	Plot classrules.PlotNumber `json:"Plot,omitempty"`
}

// editRecord is one line of edits.jsonl.
type editRecord struct {
	Time         time.Time           `json:"Time"`
	Blocks       map[string]string   `json:"Blocks,omitempty"`
	Flips        []world.Flip        `json:"Flips,omitempty"`
	SpeedChanges []world.SpeedChange `json:"Speeds,omitempty"`
}

// ExportPerson writes to w a zip file with the record, the progress and the edits of player, and with their
// submissions and their plot as blueprints. The file has no hash of a code or of a key.
func (e Exporter) ExportPerson(ctx context.Context, w io.Writer, player world.PlayerID) error {
	person, err := e.Class.GetPerson(player)
	if err != nil {
		return err
	}
	person.Code = ""
	person.Device = ""
	person.MergedCodes = nil
	person.FormerDigests = nil
	record := personRecord{Person: person}
	// The copy is not nil, so that no submissions are encoded as [].
	submissions := append([]classroom.Submission{}, e.Class.ListSubmissions(player, "")...)

	output := archive{zip.NewWriter(w)}
	if err := e.addSubmittedWork(ctx, output, submissions); err != nil {
		return err
	}
	if plot := e.Class.GetPlot(player); plot != nil {
		record.Plot = plot.Number
		if err := e.addPlot(ctx, output, plot.Number); err != nil {
			return err
		}
	}
	if err := e.addEdits(ctx, output, player); err != nil {
		return err
	}
	return errors.Join(
		addJSON(output, "record.json", record),
		addJSON(output, "progress.json", e.collectProgress(player, submissions)),
		addJSON(output, "submissions.json", submissions),
		output.Close(),
	)
}

// collectProgress returns the progress of player by lab id, in the labs that were started or have submissions.
func (e Exporter) collectProgress(
	player world.PlayerID, submissions []classroom.Submission,
) map[string]labdata.Progress {
	progressByLab := map[string]labdata.Progress{}
	for _, entry := range e.GetCourse() {
		labID := entry.StudentView().ID
		if progress := e.Store.GetProgress(player, labID); progress != (labdata.Progress{}) {
			progressByLab[labID] = progress
		}
	}
	// The file of a submission's lab may have been deleted.
	for _, submission := range submissions {
		progressByLab[submission.Lab] = e.Store.GetProgress(player, submission.Lab)
	}
	return progressByLab
}

func (e Exporter) addSubmittedWork(ctx context.Context, output archive, submissions []classroom.Submission) error {
	for _, submission := range submissions {
		work, err := e.Class.LoadWork(ctx, submission.Number)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("submissions/%d-%s.blueprint", submission.Number, submission.Lab)
		if err := output.addBlueprint(name, work); err != nil {
			return err
		}
	}
	return nil
}

// addEdits adds a line of JSON for each edit that player made.
func (e Exporter) addEdits(ctx context.Context, output archive, player world.PlayerID) error {
	w, err := output.createFile("edits.jsonl")
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return e.History.ForEachEdit(ctx, player, func(edit store.LoggedBatch) error {
		blocks := map[string]string{}
		for pos, block := range edit.Batch.Blocks {
			blocks[pos.String()] = blueprint.FormatBlock(block)
		}
		return encoder.Encode(editRecord{edit.Time, blocks, edit.Batch.Flips, edit.Batch.SpeedChanges})
	})
}

// addPlot adds the blocks of plot from the ground up or, if there are parts under the ground, from the lowest part up.
func (e Exporter) addPlot(ctx context.Context, output archive, plot classrules.PlotNumber) error {
	grid := e.Class.Rules().Grid
	regions, err := e.ReadRegions(ctx, grid.Box(plot))
	if err != nil {
		return err
	}
	all, err := regions[0].Blocks(e.ReadChunk)
	if err != nil {
		return err
	}
	minY := grid.Ground
	for pos, block := range all.Blocks {
		if block.Kind.Role() != world.RoleNone {
			minY = min(minY, pos.Y)
		}
	}
	var selected world.BatchBuilder
	for pos, block := range all.Blocks {
		if pos.Y >= minY {
			selected.Set(pos, block)
		}
	}
	return output.addBlueprint("plot.blueprint", selected.Batch())
}
