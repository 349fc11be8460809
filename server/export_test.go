package server_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"gatecraft/server/history"
	"gatecraft/world"
)

func TestPersonExportContainsOnlyOwnEdits(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Ben")...)
	ada := r.joinStudent("Ada")
	ben := r.joinStudent("Ben")
	at := r.getPositionNearGate(ada)
	r.must(ada.Place(at, world.Block{Kind: world.Switch, Label: "hers"}).Wait(r.ctx))
	r.must(ben.Place(r.getPositionNearGate(ben), world.Block{Kind: world.Switch, Label: "his"}).Wait(r.ctx))
	r.must(ada.Set(at, true).Wait(r.ctx))
	_, err := r.History().RollBack(r.ctx, history.Target{Player: ada.ID(), Before: 1})
	r.must(err)

	var data bytes.Buffer
	r.must(r.ExportPerson(r.ctx, &data, ada.ID()))
	file, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	r.must(err)
	text, err := fs.ReadFile(file, "edits.jsonl")
	r.must(err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], fmt.Sprintf(`{"%v":"switch label=hers"}`, at)) ||
		!strings.Contains(lines[1], `"On":true`) {
		t.Errorf("the edits are\n%s", text)
	}
}
