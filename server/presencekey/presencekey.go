// Package presencekey stores the settings of the presence API, and keeps the key in force equal to the stored one.
package presencekey

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"gatecraft/internal/fileutil"
	"gatecraft/server/presence"
	"gatecraft/server/revocation"
	"gatecraft/server/store"
)

// RecordKind is the kind of the record, with key 0, that holds the [presence.Settings] as JSON.
const RecordKind = "presence"

// Gate enforces an access. [presence.API] implements it.
type Gate interface {
	SetAccess(presence.Access)
	Access() presence.Access
}

// Manager applies a world's presence settings to the API and to the key file. It is safe for concurrent use.
type Manager struct {
	store   *store.Store
	keyPath string
	gate    Gate

	// mu guards settings, and orders the calls of gate.Allow and the writes of the key file.
	mu sync.Mutex
	// settings are those in force, or nil before the first [Manager.Reload].
	settings *presence.Settings
}

// New returns the manager of the world in directory, whose file is file.
// Call [Manager.Reload] before any other method.
func New(file *store.Store, directory string, gate Gate) *Manager {
	return &Manager{store: file, keyPath: filepath.Join(directory, presence.KeyFile), gate: gate}
}

// GetAccess returns the key in force, and what it allows. It does not wait for a call of [Manager.Update].
func (m *Manager) GetAccess() presence.Access { return m.gate.Access() }

// Reload puts the stored settings in force, if they differ from those in force.
func (m *Manager) Reload(ctx context.Context) error {
	settings, err := loadSettings(ctx, m.store)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.settings != nil && *m.settings == settings {
		return nil
	}
	return m.applySettings(settings)
}

// Update calls change on the settings, and returns once the result is saved. The result is in force
// even if it cannot be saved. In a cluster, only the owner may call it.
func (m *Manager) Update(ctx context.Context, change func(*presence.Settings)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	settings := *m.settings
	change(&settings)
	if err := queueSettings(m.store, settings); err != nil {
		return err
	}
	return errors.Join(m.applySettings(settings), m.store.WaitUntilSaved(ctx))
}

// applySettings puts settings in force, and writes or removes the key file. m.mu must be held.
func (m *Manager) applySettings(settings presence.Settings) error {
	m.settings = &settings
	access := settings.Access(m.store.Settings().TeacherCode)
	m.gate.SetAccess(access)
	if access.Key == "" {
		return fileutil.RemoveIfExists(m.keyPath)
	}
	return fileutil.WriteSecret(m.keyPath, []byte(access.Key+"\n"))
}

// Rotate queues a write that invalidates the presence key in file. A withdrawn key stays withdrawn.
func Rotate(ctx context.Context, file *store.Store) error {
	settings, err := loadSettings(ctx, file)
	if err != nil {
		return err
	}
	settings.Salt = rand.Text()
	return queueSettings(file, settings)
}

func loadSettings(ctx context.Context, file *store.Store) (settings presence.Settings, err error) {
	data, err := file.ReadRecord(ctx, RecordKind, 0)
	if err == nil && data != nil {
		err = json.Unmarshal(data, &settings)
	}
	if err != nil {
		return settings, fmt.Errorf("cannot read the settings of the presence API: %w", err)
	}
	return settings, nil
}

// queueSettings queues settings together with their entry in the revocation list.
func queueSettings(file *store.Store, settings presence.Settings) error {
	data, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	file.PutRecords(store.Record{Kind: RecordKind, Data: data}, revocation.NewRecord(revocation.Entry{Presence: data}))
	return nil
}
