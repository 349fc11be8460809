package ecs_test

import (
	"testing"

	"gatecraft/ecs"
	"gatecraft/world"
)

func TestColumnStoreKeepsColumnUntilLastViewerLeaves(t *testing.T) {
	w := ecs.NewWorld()
	columns := w.Columns
	pos := world.ColumnPos{X: 3}
	terrain := &world.Column{}
	entity := columns.AddLocal(pos)
	if columns.IsLoaded(pos) || columns.IsVisible(pos) {
		t.Fatal("a requested column is loaded or visible, expected neither")
	}
	columns.MarkLoaded(entity, terrain)
	if !columns.IsLoaded(pos) || !columns.IsVisible(pos) || columns.GetTerrain(pos) != terrain {
		t.Fatal("a loaded column is not loaded, not visible or has lost its terrain")
	}
	columns.AddRemoteViewers(pos, 2)
	columns.RemoveLocal(entity)
	columns.AddRemoteViewers(pos, -1)
	_, isLocal := columns.FindLocal(pos)
	if isLocal || columns.IsLoaded(pos) || columns.GetTerrain(pos) != nil || !columns.IsVisible(pos) {
		t.Fatal("a column with one remote viewer has local state, or is not visible")
	}
	columns.AddRemoteViewers(pos, -1)
	if columns.IsVisible(pos) || w.Entities.Alive(entity) {
		t.Error("a column without viewers still exists")
	}
}
