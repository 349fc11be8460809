package classroom

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gatecraft/server/store"
	"gatecraft/world/classrules"
)

// PlotReplica is an immutable copy of the plots, for a cluster node that has no [Class].
type PlotReplica map[classrules.PlotNumber]*classrules.Plot

// LoadPlotReplica reads the plots from the world file.
func LoadPlotReplica(ctx context.Context, file *store.Store) (PlotReplica, error) {
	plots := PlotReplica{}
	err := store.ScanJSONRecords(ctx, file, kindPlot, func(plot *classrules.Plot) { plots[plot.Number] = plot })
	return plots, err
}

// ApplyRecords returns a copy of plots with the plot records among records applied, or nil if there are none.
// Unchanged plots keep their pointers.
func (plots PlotReplica) ApplyRecords(records []store.Record) (PlotReplica, error) {
	if !slices.ContainsFunc(records, func(record store.Record) bool { return record.Kind == kindPlot }) {
		return nil, nil
	}
	updated := maps.Clone(plots)
	for _, record := range records {
		switch number := classrules.PlotNumber(record.Key); {
		case record.Kind != kindPlot:
		case record.Data == nil:
			delete(updated, number)
		default:
			updated[number] = new(classrules.Plot)
			if err := json.Unmarshal(record.Data, updated[number]); err != nil {
				return nil, fmt.Errorf("decode the record of plot %d: %w", number, err)
			}
		}
	}
	return updated, nil
}
