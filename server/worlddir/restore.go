package worlddir

import (
	"context"
	"errors"
	"path/filepath"

	"gatecraft/server/presencekey"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
)

// RevocationSource is a further location in which [Restore] looks for the world's revocation list.
type RevocationSource struct {
	// Path is a list file, or a directory with a subdirectory of them, such as a world's.
	Path string
	// IsFallback makes the source optional. It is then used only if the target directory has no list of its own.
	IsFallback bool
}

// RestoreReport says what [Restore] has done.
type RestoreReport struct {
	// ReplacedDirectory holds the files that were replaced. It is empty if there were none.
	ReplacedDirectory string
	// ListPaths are the files whose revocations have been applied. If there are none, nothing is known of
	// what happened after the backup, and the presence key has been replaced as a precaution.
	ListPaths []string
	RevocationCounts
	// Names are those of the people in the restored world.
	Names []string
}

// Restore verifies the backup at backupPath and makes it the world in directory, which no server has open.
// People who were deleted after the backup stay deleted, and codes and keys that were replaced stay replaced,
// as far as a revocation list in directory, beside the backup or in sources knows of them.
func Restore(ctx context.Context, backupPath, directory string, sources ...RevocationSource) (RestoreReport, error) {
	var report RestoreReport
	edit := func(ctx context.Context, draftDirectory string) error {
		draft, err := store.Inspect(ctx, filepath.Join(draftDirectory, store.FileName))
		if err != nil {
			return err
		}
		collector := &revocationCollector{settings: draft.Settings()}
		if err := errors.Join(draft.Close(), collector.collect(ctx, backupPath, directory, sources)); err != nil {
			return err
		}
		report.ListPaths = collector.paths
		// The world file that is about to be replaced may be the only one that has some of the entries.
		if len(collector.list) > 0 {
			if err := revocation.Locate(directory, collector.settings).Add(collector.list); err != nil {
				return err
			}
		}
		report.RevocationCounts, err = ApplyRevocations(ctx, draftDirectory, collector.list)
		if err != nil {
			return err
		}
		return editOffline(ctx, draftDirectory, store.OpenDraft, func(ctx context.Context, w *offlineWorld) error {
			for _, person := range w.class.ListPeople() {
				report.Names = append(report.Names, person.Name)
			}
			if len(report.ListPaths) > 0 {
				return nil
			}
			return presencekey.Rotate(ctx, w.Store)
		})
	}
	replacedDirectory, err := worldcopy.Restore(ctx, backupPath, directory, Verify, edit)
	report.ReplacedDirectory = replacedDirectory
	return report, err
}
