package server_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/codec"
)

// findTraces returns those of some texts that are in the world's files, or in an edit or a chunk once it is unpacked.
func (r *fixture) findTraces(texts ...string) (found []string) {
	var all []byte
	for _, suffix := range []string{"", "-wal"} {
		data, _ := os.ReadFile(filepath.Join(r.config.World, store.FileName+suffix))
		all = append(all, data...)
	}
	rows, err := r.openDatabase().QueryContext(r.ctx, "SELECT data FROM batches UNION ALL SELECT data FROM chunks")
	r.must(err)
	defer func() { r.must(rows.Close()) }()
	for rows.Next() {
		var packed []byte
		r.must(rows.Scan(&packed))
		unpacked := codec.Unpack(packed, world.MaxBatchBytes)
		all = append(all, unpacked.Take(unpacked.Len())...)
	}
	r.must(rows.Err())
	for _, text := range texts {
		if bytes.Contains(all, []byte(text)) {
			found = append(found, text)
		}
	}
	return found
}

func (r *fixture) openDatabase() *sql.DB {
	db, err := sql.Open(
		"sqlite",
		"file:"+filepath.Join(r.config.World, store.FileName)+"?mode=ro&_pragma=busy_timeout(5000)",
	)
	r.must(err)
	db.SetMaxIdleConns(0)
	r.Cleanup(func() { r.must(db.Close()) })
	return db
}

// snapshotDuring returns worlds, not yet open, as kills at many moments of some work would have left them.
func (r *fixture) snapshotDuring(work func() error) (kills []*fixture) {
	done := make(chan error, 1)
	go func() { done <- work() }()
	db := r.openDatabase()
	seen := map[[sha256.Size]byte]bool{}
	dir := r.TempDir()
	for path := filepath.Join(dir, store.FileName); len(done) == 0; r.must(os.Remove(path)) {
		_, err := db.ExecContext(r.ctx, "VACUUM INTO ?", path)
		r.must(err)
		data, err := os.ReadFile(path)
		r.must(err)
		// The header counts the rebuilds.
		if sum := sha256.Sum256(data[100:]); !seen[sum] {
			seen[sum] = true
			kills = append(kills, r.copyWorld(dir))
		}
		time.Sleep(time.Millisecond)
	}
	r.must(<-done)
	return kills
}

func TestDeleteLeavesNoDataAfterCrash(t *testing.T) {
	t.Parallel()
	secrets := []string{"Quillfeather", "0090417", "her-own-sign", "her-shared-sign", "rolled-back-sign"}
	r := startClass(
		t,
		classrules.Enrollment{ID: secrets[1], Name: "Ada " + secrets[0]},
		classrules.Enrollment{ID: "b", Name: "Ben"},
	)
	ada := r.joinStudent(secrets[1])
	ben := r.joinStudent("b")
	sign := func(text string) world.Block { return world.Block{Kind: world.Sign, Facing: world.North, Label: text} }
	own := r.getPositionNearGate(ada)
	shared := r.getPositionNearGate(ben)
	hole := own.Step(world.Down)
	bens := shared.Step(world.East)
	r.must(ada.Place(own, sign(secrets[4])).Wait(r.ctx))
	r.must(ada.Place(hole, world.Block{}).Wait(r.ctx))
	rollback, err := r.History().RollBack(r.ctx, history.Target{Player: ada.ID(), Before: 1})
	r.must(err)
	_, err = r.History().RollBack(r.ctx, history.Target{Undo: rollback.Rollback.ID})
	r.must(err)
	r.must(ada.Place(own, sign(secrets[2])).Wait(r.ctx))
	r.runCommand(r.makeCommand(classrules.Pair, "b", secrets[1]))
	r.gatherClients(ben, ada)
	r.waitUntil(
		ada,
		"a place on the other plot",
		func() bool { return ada.Place(shared, sign(secrets[3])).Wait(r.ctx) == nil },
	)
	r.must(ben.Place(bens, sign("bens-sign")).Wait(r.ctx))
	if found := r.findTraces(secrets...); len(found) != len(secrets) {
		t.Fatalf("only %q can be found even before the deletion", found)
	}

	check := func(r *fixture) {
		if found := r.findTraces(secrets...); len(found) > 0 {
			t.Errorf("the files still hold %q", found)
		}
		tool := r.joinAsTool()
		if r.blockAt(tool, own).Kind != world.Air || r.blockAt(tool, hole).Kind != world.Grass ||
			r.blockAt(tool, shared) != sign("") ||
			r.blockAt(tool, bens) != sign("bens-sign") {
			t.Error("her plot should be as generated, and the shared one should only have lost her label")
		}
		for _, f := range []history.Filter{{Player: ada.ID()}, {Plot: 1}} {
			if page, err := r.History().List(r.ctx, f); err != nil || len(page.Entries) > 0 {
				t.Errorf("%+v lists %+v (%v)", f, page, err)
			}
		}
		_, err := r.History().RollBack(r.ctx, history.Target{Player: ben.ID(), Before: 1})
		r.must(err)
		if r.blockAt(tool, bens).Kind != world.Air || r.blockAt(tool, shared) != sign("") {
			t.Error("her partner's rollback took the wrong blocks")
		}
		r.must(r.Close())
		r.must(worlddir.Verify(r.ctx, r.config.World))
	}
	kills := r.snapshotDuring(func() error {
		_, err := r.Do(r.ctx, consolePrincipal, r.makeCommand(classrules.Delete, secrets[1]))
		return err
	})
	check(r.fixture)
	t.Log(len(kills), "kills")
	for _, killed := range kills {
		r.must(worlddir.Verify(r.ctx, killed.config.World))
		begun := len(killed.findTraces("erasure")) > 0
		killed.startServer()
		if begun {
			killed.waitUntil(nil, "the deletion to go on", func() bool {
				left, err := killed.History().ListUnfinishedErasures(r.ctx)
				return err == nil && len(left) == 0
			})
		}
		if _, err := killed.Class().GetPerson(ada.ID()); begun || err != nil {
			check(killed)
		}
	}
}

func TestDeleteWithoutPlotsRemovesBlocks(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	gone := r.join("Quillfeather")
	stays := r.join("Ben")
	at := stays.Body().Feet.Block().Add(world.Pos{X: 2, Y: 2})
	r.must(stays.Place(at, world.Block{Kind: world.Wire}).Wait(r.ctx))
	r.must(gone.Place(at, world.Block{Kind: world.Lamp, Label: "her-lamp"}).Wait(r.ctx))
	_, err := r.Do(r.ctx, consolePrincipal, classrules.Command{Action: classrules.Delete, Name: "Quillfeather"})
	r.must(err)
	found, b := r.findTraces("Quillfeather", "her-lamp"), r.blockAt(r.joinAsTool(), at)
	if len(found) > 0 ||
		b.Kind != world.Wire {
		t.Errorf("the files hold %q, and the cell %v", found, b.Kind)
	}
}
