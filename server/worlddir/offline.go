package worlddir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// classTerrain is the preset of a world that is created for a roster.
const classTerrain = "classroom"

// EnrollOffline adds students to the world in directory, and creates a classroom if there is no world.
// If a server has the world open, the error wraps [store.ErrInUse]: send the command there, by [ReadTeacherLink].
func EnrollOffline(
	ctx context.Context, directory string, students []classrules.Enrollment, dryRun bool,
) (cards []classrules.Card, err error) {
	if _, statErr := os.Stat(filepath.Join(directory, store.FileName)); statErr != nil {
		cards, err = classroom.PreviewEnrollment(students)
		if err != nil || dryRun {
			return cards, err
		}
	}
	file, _, err := store.Open(ctx, directory, Options{Directory: directory, Terrain: classTerrain}.NewSettings)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if file.Position() != (store.Position{}) && !dryRun {
		// The other nodes would know none of the codes.
		return nil, fmt.Errorf("%s is the folder of a cluster's node, which is not serving just now: "+
			"start it, or use another node's folder, and import again", directory)
	}
	generator, err := terrain.New(file.Settings().TerrainSettings())
	if err != nil {
		return nil, err
	}
	class, err := classroom.Open(ctx, file, generator.Plots())
	if err == nil && !dryRun {
		err = file.StartWriting(ctx)
	}
	if err != nil {
		return nil, err
	}
	return class.Enroll(students, dryRun)
}

// ExportOffline returns the blocks in box of the world in directory, and does not modify the world.
// If a server has the world open, the error wraps [store.ErrInUse]: export from it, by [ReadTeacherLink].
func ExportOffline(ctx context.Context, directory string, box world.Box) (blocks *world.Batch, err error) {
	w, err := openReadOnly(ctx, directory)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Store.Close()) }()
	region, err := w.Engine.SnapshotRegion(box)
	if err != nil {
		return nil, err
	}
	return region.Blocks(w.ReadChunk)
}

// FindOutcomeOffline reads the outcome of a command that a tool sent to the world in directory, and reports whether
// the command was stored. If a server has the world open, the error wraps [store.ErrInUse]: repeat the command there.
func FindOutcomeOffline(
	ctx context.Context, directory string, command classrules.Command,
) (outcome classrules.Outcome, found bool, err error) {
	key, err := classroom.NewCommandKey(world.SystemPlayerID, command)
	if err != nil {
		return outcome, false, err
	}
	file, _, err := store.Open(ctx, directory, nil)
	if err != nil {
		return outcome, false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	class, err := classroom.Open(ctx, file, classrules.Grid{}) // Outcomes do not depend on the plots.
	if err != nil {
		return outcome, false, err
	}
	return class.FindOutcome(key)
}

// Verify reads all of the world in directory. An error that wraps [store.ErrDamaged] describes the corruption.
func Verify(ctx context.Context, directory string) error {
	w, err := openReadOnly(ctx, directory)
	if err != nil {
		return err
	}
	return w.Store.Close()
}

// VerifyBackup is [Verify] for the backup file at path.
func VerifyBackup(ctx context.Context, path string) error {
	return worldcopy.CheckBackup(ctx, path, Verify)
}

func openReadOnly(ctx context.Context, directory string) (*World, error) {
	return Open(ctx, Options{Directory: directory}, nil, engine.Config{Workers: runtime.GOMAXPROCS(0)})
}
