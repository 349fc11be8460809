package export_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic/lab"
	"gatecraft/server/admin/export"
	"gatecraft/server/admin/livehistory"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
)

func TestExportHasOwnPlotAndNoCodeHash(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada", "Ben")
	loop := c.StartLoop(t)
	var builder world.BatchBuilder
	builder.Set(c.GetPlotCorner("Ada"), world.Block{Kind: world.Switch, Label: "first"})
	builder.Set(c.GetPlotCorner("Ben"), world.Block{Kind: world.Switch, Label: "second"})
	worldtest.RequireNoError(t, loop.ApplyEdit(t.Context(), engine.Edit{Batch: builder.Batch()}))
	exporter := export.Exporter{
		Class: c.Class, Store: c.Store, History: livehistory.New(c.Store, c.Generator, loop),
		GetCourse: func() lab.Course { return nil }, ReadRegions: loop.ReadRegions, ReadChunk: c.ReadChunk,
	}
	var output bytes.Buffer
	worldtest.RequireNoError(t, exporter.ExportPerson(t.Context(), &output, c.Players["Ada"]))
	archive, err := zip.NewReader(bytes.NewReader(output.Bytes()), int64(output.Len()))
	worldtest.RequireNoError(t, err)

	ada, err := c.Class.GetPerson(c.Players["Ada"])
	worldtest.RequireNoError(t, err)
	for _, file := range []struct{ name, expected, forbidden string }{
		{"record.json", `"Name": "Ada"`, ada.Code},
		{"plot.blueprint", "label=first", "label=second"},
		{"submissions.json", "[]", "null"},
	} {
		data, err := fs.ReadFile(archive, file.name)
		worldtest.RequireNoError(t, err)
		if text := string(data); !strings.Contains(text, file.expected) || strings.Contains(text, file.forbidden) {
			t.Errorf("%s must have %q and not %q, but is:\n%.500s", file.name, file.expected, file.forbidden, text)
		}
	}
}
