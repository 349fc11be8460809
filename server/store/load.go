package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gofrs/flock"

	"gatecraft/engine"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/terrain"
)

var errChecksum = errors.New("its checksum is wrong")

// checkMode selects how a file is checked while it is loaded.
type checkMode int

const (
	// checkSerially checks everything on one core, so that a backup leaves the other cores to the tick.
	checkSerially checkMode = iota
	// checkConcurrently runs SQLite's integrity check on a second core.
	checkConcurrently
	// checkRecentOnly skips the integrity check, and the batches that the checkpoint reflects.
	checkRecentOnly
)

// loadStore reads and checks the file of reader. The store owns reader and lock, and an error releases them.
func loadStore(
	ctx context.Context, reader *sqlitefile.Reader, lock *flock.Flock, mode checkMode,
) (*Store, engine.RecoveryState, error) {
	s := newStore(reader)
	s.lock = lock
	var recovery engine.RecoveryState
	err := s.checkAndLoad(ctx, mode, &recovery)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, worldfile.ErrNewerFormat):
		err = fmt.Errorf("%s: %w", reader.Path, err)
	case err != nil:
		err = s.WrapCorruption(err)
	default:
		return s, recovery, nil
	}
	return nil, engine.RecoveryState{}, errors.Join(err, s.Close())
}

func (s *Store) checkAndLoad(ctx context.Context, mode checkMode, recovery *engine.RecoveryState) error {
	if err := checkFormat(ctx, s.reader); err != nil {
		return err
	}
	loadCtx, cancelLoad := context.WithCancel(ctx)
	defer cancelLoad()
	integrityResult := make(chan error, 1)
	runIntegrityCheck := func() {
		err := checkIntegrity(ctx, s.reader)
		integrityResult <- err
		if err != nil {
			cancelLoad()
		}
	}
	switch mode {
	case checkSerially:
		runIntegrityCheck()
	case checkConcurrently:
		go runIntegrityCheck()
	case checkRecentOnly:
		integrityResult <- nil
	}
	loadErr := s.loadTables(loadCtx, mode, recovery)
	// A failed integrity check is the cause of any other error.
	return cmp.Or(<-integrityResult, loadErr)
}

func (s *Store) loadTables(ctx context.Context, mode checkMode, recovery *engine.RecoveryState) error {
	if err := s.loadPosition(ctx); err != nil {
		return err
	}
	if err := readMetaJSON(ctx, s.reader, "settings", &s.settings); err != nil {
		return err
	}
	// Any other generator would put different terrain around the edited chunks.
	if s.settings.Generator != terrain.Version {
		return fmt.Errorf("its terrain is of version %d, and this program makes only version %d; %w",
			s.settings.Generator, terrain.Version, worldfile.ErrNewerFormat)
	}
	if err := s.loadPlayers(ctx, s.reader); err != nil {
		return err
	}
	if err := s.loadProgress(ctx, s.reader); err != nil {
		return err
	}
	if err := s.checkRecords(ctx); err != nil {
		return err
	}
	if err := s.loadCheckpoint(ctx, recovery); err != nil {
		return err
	}
	return s.loadBatches(ctx, mode, recovery)
}

func checkFormat(ctx context.Context, reader *sqlitefile.Reader) error {
	const query = "SELECT * FROM pragma_application_id, pragma_user_version"
	var applicationID, version int
	if err := reader.QueryRowContext(ctx, query).Scan(&applicationID, &version); err != nil {
		return fmt.Errorf("it is cut short, or no SQLite file (%w)", err)
	}
	switch {
	case applicationID != worldfile.ApplicationID || version < 1:
		return errors.New("it is empty, or not a Gatecraft world")
	case version > FormatVersion:
		return fmt.Errorf("its format is version %d, and this program reads up to %d; %w",
			version, FormatVersion, worldfile.ErrNewerFormat)
	}
	return nil
}

func checkIntegrity(ctx context.Context, reader *sqlitefile.Reader) error {
	var report string
	if err := reader.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&report); err != nil || report == "ok" {
		return err
	}
	return fmt.Errorf("SQLite reports %q", strings.Join(strings.Fields(report), " "))
}

// readMeta checks the row of the meta table with the given name, and calls parse with its data.
func readMeta(ctx context.Context, reader *sqlitefile.Reader, name string, parse func([]byte) error) error {
	var data []byte
	var checksum int64
	err := reader.QueryRowContext(ctx, "SELECT data, checksum FROM meta WHERE name = ?", name).Scan(&data, &checksum)
	if err == nil && checksum != mutation.Checksum(data) {
		err = errChecksum
	}
	if err == nil {
		err = parse(data)
	}
	if err != nil {
		return fmt.Errorf("the record of its %s: %w", name, err)
	}
	return nil
}

func readMetaJSON[T any](ctx context.Context, reader *sqlitefile.Reader, name string, value *T) error {
	return readMeta(ctx, reader, name, func(data []byte) error { return json.Unmarshal(data, value) })
}
