package server_test

import (
	"bytes"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/codec"
)

const (
	deletedID    = "0090417"
	deletedName  = "Ada Quillfeather"
	deletedLabel = "her-own-sign"
	keptLabel    = "bens-sign"
)

var (
	deletedTexts = []string{deletedID, "Quillfeather", deletedLabel}
	twoStudents  = []classrules.Enrollment{{ID: deletedID, Name: deletedName}, {ID: "b", Name: "Ben"}}
)

func makeSign(label string) world.Block {
	return world.Block{Kind: world.Sign, Facing: world.North, Label: label}
}

// readUnpackedRows returns the decompressed edits, chunks and submissions of the world file at path.
func readUnpackedRows(r *fixture, path string) (content []byte) {
	db, err := sql.Open("sqlite", "file:"+path+"?mode=ro&_pragma=busy_timeout(5000)")
	r.must(err)
	defer func() { r.must(db.Close()) }()
	const query = "SELECT data FROM batches UNION ALL SELECT data FROM chunks " +
		"UNION ALL SELECT data FROM records WHERE kind = 'work'"
	rows, err := db.QueryContext(r.ctx, query)
	if err != nil {
		return nil // The file is damaged or has no class, and only its raw bytes are searched.
	}
	defer func() { r.must(rows.Close()) }()
	for rows.Next() {
		var packed []byte
		r.must(rows.Scan(&packed))
		unpacked := codec.Unpack(packed, world.MaxBatchBytes)
		content = append(content, unpacked.Take(unpacked.Len())...)
	}
	r.must(rows.Err())
	return content
}

// searchDirectory returns "FILE: TEXT" for each of texts in the raw bytes or the unpacked rows of a file in directory.
func searchDirectory(r *fixture, directory string, texts ...string) (matches []string) {
	r.must(fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, walkErr error) error {
		// A directory has no content, and a temporary file may be gone.
		content, _ := os.ReadFile(filepath.Join(directory, name))
		if walkErr == nil && filepath.Ext(entry.Name()) == ".db" {
			content = append(content, readUnpackedRows(r, filepath.Join(directory, name))...)
		}
		for _, text := range texts {
			if bytes.Contains(content, []byte(text)) {
				matches = append(matches, name+": "+text)
			}
		}
		return nil
	}))
	return matches
}

func assertNoTraces(r *fixture, directory string, texts ...string) {
	r.Helper()
	if matches := searchDirectory(r, directory, texts...); len(matches) > 0 {
		r.Errorf("%s still holds %q", directory, matches)
	}
}

// placeSigns has both of twoStudents join and place a sign, and returns the position of the one that is to stay.
func placeSigns(r *classFixture) (keptPosition world.Pos) {
	ada := r.joinStudent(deletedID)
	ben := r.joinStudent("b")
	r.must(ada.Place(r.getPositionNearGate(ada), makeSign(deletedLabel)).Wait(r.ctx))
	r.must(ben.Place(r.getPositionNearGate(ben), makeSign(keptLabel)).Wait(r.ctx))
	return r.getPositionNearGate(ben)
}

func takeBackup(r *fixture) (path string) {
	backup, err := r.Backup(r.ctx)
	r.must(err)
	return worldcopy.BackupPath(r.config.World, backup.Name)
}

func takeExternalBackup(r *fixture) (path string) {
	path = filepath.Join(r.TempDir(), "external.db")
	r.must(worldcopy.BackUpTo(r.ctx, r.config.World, path))
	return path
}

// waitUntilScrubbed waits until the server of directory has recorded its first deletion as complete.
func waitUntilScrubbed(r *fixture, directory string) {
	r.Helper()
	r.waitUntil(nil, "the copies to be scrubbed", func() bool {
		paths, err := filepath.Glob(filepath.Join(directory, "revocations", "*.scrubbed"))
		return err == nil && len(paths) > 0
	})
}

func TestDeleteScrubsBackupsAndReplacedWorlds(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	directory := r.config.World
	keptPosition := placeSigns(r)
	renamedPath := worldcopy.BackupPath(directory, "end of term.sqlite.db")
	r.must(os.Rename(takeBackup(r.fixture), renamedPath))
	backupPath := takeBackup(r.fixture)
	// A copy of a running world's directory has its last edits in the write-ahead log, as after a crash.
	r.fixture = r.copyWorld(directory)
	directory = r.config.World
	renamedPath = worldcopy.BackupPath(directory, filepath.Base(renamedPath))
	backupPath = worldcopy.BackupPath(directory, filepath.Base(backupPath))
	report, err := worlddir.Restore(r.ctx, backupPath, directory)
	r.must(err)
	replacedPath := filepath.Join(report.ReplacedDirectory, store.FileName)
	content, err := os.ReadFile(backupPath)
	r.must(err)
	notesPath := worldcopy.BackupPath(directory, "notes.txt")
	for path, data := range map[string][]byte{
		filepath.Join(directory, "replaced-damaged", store.FileName): content[100:],
		worldcopy.BackupPath(directory, ".draft-1/world.db"):         content,
		notesPath: []byte("notes"),
	} {
		r.must(os.MkdirAll(filepath.Dir(path), 0o700))
		r.must(os.WriteFile(path, data, 0o600))
	}
	r.startServer()
	r.joinStudent(deletedID)
	if matches := searchDirectory(r.fixture, directory, deletedLabel); len(matches) < 5 {
		t.Fatalf("before the deletion, only %q match", matches)
	}

	r.runCommand(r.makeCommand(classrules.Delete, deletedID))

	assertNoTraces(r.fixture, directory, deletedTexts...)
	_, err = os.Stat(notesPath)
	r.must(err)
	for _, path := range []string{backupPath, renamedPath, replacedPath} {
		r.must(worlddir.VerifyBackup(r.ctx, path))
		restored := r.copyWorld(t.TempDir())
		report, err := worlddir.Restore(r.ctx, path, restored.config.World)
		r.must(err)
		restored.startServer()
		if block := restored.blockAt(restored.joinAsTool(), keptPosition); block.Label != keptLabel {
			t.Errorf("%s has the block %+v, expected the other student's sign", path, block)
		}
		if !slices.Equal(report.Names, []string{"Ben"}) || report.DeletedPeople != 0 {
			t.Errorf("restoring %s reports %+v, expected only Ben and no further deletion", path, report)
		}
	}
}

func TestDeleteOfOnlinePlayerSavesNoPosition(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	ada := r.joinStudent(deletedID)
	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	r.must(r.Close())
	var bodyBytes int
	r.must(
		r.openDatabase().QueryRowContext(r.ctx, "SELECT length(body) FROM players WHERE id = ?", ada.ID()).Scan(&bodyBytes),
	)
	if bodyBytes != 0 {
		t.Errorf("the deleted player's position has %d bytes, expected 0", bodyBytes)
	}
}

func TestScrubbingResumesAtStart(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	placeSigns(r)
	backupPath := takeBackup(r.fixture)
	original, err := os.ReadFile(backupPath)
	r.must(err)
	snapshots := r.snapshotDuring(func() error {
		_, err := r.Do(r.ctx, consolePrincipal, r.makeCommand(classrules.Delete, deletedID))
		return err
	})
	resumedCount := 0
	for _, crashed := range snapshots {
		var entryCount int
		query := "SELECT count(*) FROM records WHERE kind = 'revocation'"
		r.must(crashed.openDatabase().QueryRowContext(r.ctx, query).Scan(&entryCount))
		if entryCount == 0 {
			continue
		}
		resumedCount++
		path := worldcopy.BackupPath(crashed.config.World, filepath.Base(backupPath))
		r.must(os.MkdirAll(filepath.Dir(path), 0o700))
		r.must(os.WriteFile(path, original, 0o600))
		crashed.startServer()
		waitUntilScrubbed(crashed, crashed.config.World)
		r.must(crashed.Close())
		assertNoTraces(crashed, crashed.config.World, deletedTexts...)
		r.must(worlddir.VerifyBackup(r.ctx, path))
	}
	if resumedCount == 0 {
		t.Error("no snapshot was taken after the deletion began")
	}
}

func TestDeleteRecognizesPersonAcrossRestores(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ben")...)
	backupPath := takeBackup(r.fixture)
	lostCards := r.runCommand(classrules.Command{Action: classrules.Enroll, Students: []classrules.Enrollment{
		{ID: "7", Name: "Cy Bystander"}, twoStudents[0],
	}}).Cards
	r.must(r.Close())
	report, err := worlddir.Restore(r.ctx, backupPath, r.config.World)
	r.must(err)
	r.startServer()
	card := r.runCommand(classrules.Command{Action: classrules.Enroll, Students: twoStudents[:1]}).Cards[0]
	if card.Player != lostCards[0].Player {
		t.Fatalf("the new player is %d, expected the reused id %d", card.Player, lostCards[0].Player)
	}

	r.runCommand(classrules.Command{Action: classrules.Delete, People: []world.PlayerID{card.Player}})

	assertNoTraces(r.fixture, r.config.World, deletedTexts...)
	if len(searchDirectory(r.fixture, report.ReplacedDirectory, "Bystander")) == 0 {
		t.Error("another student with the same player id was deleted from the replaced world")
	}
}

func TestDeleteScrubsMergedEntryFromBackups(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents[0], classrules.Enrollment{ID: "second-id", Name: "Duplicate Entry"})
	takeBackup(r.fixture)
	r.runCommand(r.makeCommand(classrules.Merge, deletedID, "second-id"))
	r.must(r.Close())
	r.startServer()
	takeBackup(r.fixture)
	if len(searchDirectory(r.fixture, r.config.World, "Duplicate Entry")) == 0 {
		t.Fatal("the merge alone removed the entry from the backups")
	}
	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	assertNoTraces(r.fixture, r.config.World, append([]string{"Duplicate Entry", "second-id"}, deletedTexts...)...)
}

func TestDeleteScrubsEveryNodeAndTheBroker(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, 3, server.Config{Terrain: "classroom"})
	r := &classFixture{cluster.fixture, map[string]classrules.Card{}}
	for _, card := range r.runCommand(classrules.Command{Action: classrules.Enroll, Students: twoStudents}).Cards {
		r.cards[card.ID] = card
	}
	placeSigns(r)
	cluster.waitForEqualHashes()
	var directories []string
	for _, member := range cluster.nodes {
		takeBackup(cluster.getNodeFixture(member))
		directories = append(directories, member.dir)
	}
	var oldKey []byte
	r.must(r.openDatabase().QueryRowContext(r.ctx, "SELECT data FROM records WHERE kind = 'journal key'").Scan(&oldKey))
	absent := cluster.nodes[2]
	cluster.removeNode(absent)

	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	cluster.addNode(absent.dir)

	// Without the old key, the journal's earlier entries cannot be decrypted.
	texts := append([]string{string(oldKey)}, deletedTexts...)
	for _, directory := range directories {
		waitUntilScrubbed(r.fixture, directory)
		assertNoTraces(r.fixture, directory, texts...)
	}
	assertNoTraces(r.fixture, cluster.broker.Directory(), texts...)
	if len(searchDirectory(r.fixture, cluster.broker.Directory(), "Gatecraft-Journal")) == 0 {
		t.Error("the search does not reach the journal's files")
	}
	cluster.removeNode(cluster.nodes[0])
	owner := cluster.getNodeFixture(cluster.waitForOwner())
	_, err := owner.Do(r.ctx, consolePrincipal, classrules.Command{Action: classrules.Freeze})
	r.must(err)
	cluster.waitForEqualHashes()
}

func listLabels(blocks *world.Batch) (labels []string) {
	for _, block := range blocks.Blocks {
		if block.Label != "" {
			labels = append(labels, block.Label)
		}
	}
	slices.Sort(labels)
	return labels
}

// moveBox cuts the parts in box and pastes them at an offset, as author.
func moveBox(r *classFixture, author *client.Client, box world.Box, offset world.Pos) {
	blocks, err := author.Export(r.ctx, box)
	r.must(err)
	var cut, paste world.BatchBuilder
	for pos, block := range blocks.Blocks {
		if pos.Y > box.Min.Y && block.Kind != world.Air {
			cut.Set(pos, world.Block{})
			paste.Set(pos.Add(offset), block)
		}
	}
	r.must(author.Apply(cut.Batch()).Wait(r.ctx))
	r.must(author.Apply(paste.Batch()).Wait(r.ctx))
}

func TestDeleteInPairRemovesOnlyTypedLabels(t *testing.T) {
	t.Parallel()
	for _, isUnpaired := range []bool{false, true} {
		r := startClass(t, classrules.Enrollment{ID: deletedID, Name: deletedName, Pair: "x"},
			classrules.Enrollment{ID: "b", Name: "Ben", Pair: "x"})
		r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
		ada := r.joinStudent(deletedID)
		ben := r.joinStudent("b")
		box, gate := solveNotLab(r, ada, world.Block{Kind: world.Not, Facing: world.East})
		r.must(ada.Place(gate.Add(world.Pos{Z: 3}), makeSign(deletedLabel)).Wait(r.ctx))
		r.must(ben.Place(gate.Add(world.Pos{Z: -3}), makeSign(keptLabel)).Wait(r.ctx))
		moveBox(r, ada, box, world.Pos{Z: 1})
		moveBox(r, ben, box, world.Pos{Y: 1})
		moveBox(r, ada, box, world.Pos{Z: -1})
		_, err := ada.SubmitLab(r.ctx, "not", box)
		r.must(err)
		submission := r.Class().ListSubmissions(ben.ID(), "not")[0]
		work, err := r.Class().LoadWork(r.ctx, submission.Number)
		r.must(err)
		expected := slices.DeleteFunc(listLabels(work), func(label string) bool { return label == deletedLabel })
		if isUnpaired {
			r.runCommand(r.makeCommand(classrules.Unpair, "b"))
		}
		takeBackup(r.fixture)

		r.runCommand(r.makeCommand(classrules.Delete, deletedID))

		assertNoTraces(r.fixture, r.config.World, deletedTexts...)
		work, err = r.Class().LoadWork(r.ctx, submission.Number)
		r.must(err)
		if actual := listLabels(work); !slices.Equal(actual, expected) || len(expected) != 3 {
			t.Errorf("the submission has the labels %q, expected %q: two pins and one sign", actual, expected)
		}
		if report, err := r.Labs().Find("not").Check(r.ctx, work); err != nil || !report.Passed {
			t.Errorf("the partner's submission no longer passes: %+v, %v", report, err)
		}
		if isUnpaired {
			continue
		}
		built, err := r.joinAsTool().Export(r.ctx, box)
		r.must(err)
		if actual := listLabels(built); !slices.Equal(actual, expected) {
			t.Errorf("the plot has the labels %q, expected %q", actual, expected)
		}
	}
}

// convertToLegacyDeletion leaves the closed world as the release without revocations did
// after deleting player: with an empty player row and no revocation.
func convertToLegacyDeletion(r *fixture, player world.PlayerID) {
	checksum := crc32.Checksum(binary.LittleEndian.AppendUint64(nil, uint64(player)), crc32.MakeTable(crc32.Castagnoli))
	db, err := sql.Open("sqlite", filepath.Join(r.config.World, store.FileName))
	r.must(err)
	_, err = db.ExecContext(r.ctx, "UPDATE players SET secret = x'', checksum = ? WHERE id = ?", checksum, player)
	r.must(err)
	_, err = db.ExecContext(r.ctx, "DELETE FROM records WHERE kind = 'revocation'")
	r.must(errors.Join(err, db.Close(), os.RemoveAll(filepath.Join(r.config.World, "revocations"))))
}

func TestStartScrubsPersonDeletedByEarlierRelease(t *testing.T) {
	t.Parallel()
	r := startClass(t, twoStudents...)
	directory := r.config.World
	placeSigns(r)
	backupPath := takeExternalBackup(r.fixture)
	r.runCommand(r.makeCommand(classrules.Delete, deletedID))
	r.must(r.Close())
	convertToLegacyDeletion(r.fixture, r.cards[deletedID].Player)
	r.must(os.CopyFS(worldcopy.BackupPath(directory, ""), os.DirFS(filepath.Dir(backupPath))))
	r.must(os.CopyFS(filepath.Join(directory, ".draft-1"), os.DirFS(filepath.Dir(backupPath))))

	r.startServer()

	waitUntilScrubbed(r.fixture, directory)
	assertNoTraces(r.fixture, directory, deletedTexts...)
	if len(searchDirectory(r.fixture, worldcopy.BackupPath(directory, ""), keptLabel)) == 0 {
		t.Error("the backup has lost the other student's work")
	}
}

func TestStartScrubsPersonDeletedByEarlierReleaseAfterRestore(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ben")...)
	directory := r.config.World
	firstBackupPath := takeBackup(r.fixture)
	enroll := classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("Cy Bystander")}
	bystander := r.runCommand(enroll).Cards[0]
	r.must(r.Close())
	report, err := worlddir.Restore(r.ctx, firstBackupPath, directory)
	r.must(err)
	r.startServer()
	player := r.runCommand(classrules.Command{Action: classrules.Enroll, Students: twoStudents[:1]}).Cards[0].Player
	if player != bystander.Player {
		t.Fatalf("the new player is %d, expected the reused id %d", player, bystander.Player)
	}
	backupPath := takeBackup(r.fixture)
	original, err := os.ReadFile(backupPath)
	r.must(err)
	r.runCommand(classrules.Command{Action: classrules.Delete, People: []world.PlayerID{player}})
	r.must(r.Close())
	convertToLegacyDeletion(r.fixture, player)
	r.must(os.WriteFile(backupPath, original, 0o600))

	r.startServer()

	waitUntilScrubbed(r.fixture, directory)
	assertNoTraces(r.fixture, directory, deletedTexts...)
	if len(searchDirectory(r.fixture, report.ReplacedDirectory, "Bystander")) == 0 {
		t.Error("another student with the same player id was deleted from the replaced world")
	}
}
