package worlddir

import (
	"context"
	"errors"
	"fmt"

	"github.com/pbnjay/memory"

	"gatecraft/engine"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
)

const (
	// bytesPerCircuit is the approximate memory of one generated circuit.
	bytesPerCircuit = 4500
	// bytesPerPart is the approximate memory of one placed part.
	bytesPerPart = 256
)

// World is an open world file with its terrain generator and its engine. Its methods are safe for concurrent use.
type World struct {
	Store     *store.Store
	Generator *terrain.Generator
	Engine    *engine.Engine
	// Unsaved holds the chunks that are newer than those in Store. It is set only on a cluster's follower,
	// whose engine does not keep an edited chunk in memory until it is saved.
	Unsaved *Overlay
	// IsNew is set if [Open] created the world.
	IsNew bool
}

// Open reads the world in options.Directory and compiles its circuits. If there is no world and newSettings
// is not nil, it creates one with the result of newSettings. It writes nothing else.
func Open(
	ctx context.Context, options Options, newSettings func() (store.Settings, error), config engine.Config,
) (*World, error) {
	w := &World{}
	var createdSettings store.Settings
	var create func() (store.Settings, error)
	if newSettings != nil {
		// The engine starts before the file is created, so that a world which cannot start leaves no file.
		create = func() (_ store.Settings, err error) {
			createdSettings, err = newSettings()
			if err == nil {
				err = w.startEngine(ctx, createdSettings, engine.RecoveryState{}, config)
			}
			return createdSettings, err
		}
	}
	file, recovery, err := store.Open(ctx, options.Directory, create)
	if err != nil {
		return nil, err
	}
	if file.Settings() != createdSettings {
		return recoverWorld(ctx, options, file, recovery, config)
	}
	w.Store = file
	w.IsNew = true
	return w, nil
}

// Reopen is [Open] for an existing world whose file this process has already verified.
func Reopen(ctx context.Context, options Options, config engine.Config) (*World, error) {
	file, recovery, err := store.Reopen(ctx, options.Directory)
	if err != nil {
		return nil, err
	}
	return recoverWorld(ctx, options, file, recovery, config)
}

// recoverWorld starts the engine from recovery, which was read from file. It closes file if it fails.
func recoverWorld(
	ctx context.Context, options Options, file *store.Store, recovery engine.RecoveryState, config engine.Config,
) (*World, error) {
	w := &World{Store: file}
	recovery.Source = w.ReadChunk
	err := options.CheckSettings(file.Settings())
	if err == nil {
		err = w.startEngine(ctx, file.Settings(), recovery, config)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// startEngine sets w.Generator and w.Engine.
func (w *World) startEngine(
	ctx context.Context, settings store.Settings, recovery engine.RecoveryState, config engine.Config,
) (err error) {
	w.Generator, err = terrain.New(settings.TerrainSettings())
	if err != nil {
		return err
	}
	if err := checkCircuitMemory(settings); err != nil {
		return err
	}
	config.Plots = w.Generator.Plots()
	config.MaxWorldParts = int(GetMemoryShare() / bytesPerPart)
	recovery.GeneratedCircuits = w.Generator.CircuitChunks()
	if recovery.Source == nil {
		recovery.Source = func(pos world.ChunkPos) (*world.Chunk, error) { return w.Generator.Chunk(pos), nil }
	}
	// Millions of circuits take a minute to compile, and the cancellation of ctx must not wait for that.
	opened := make(chan error, 1)
	go func() {
		var err error
		w.Engine, err = engine.Open(config, recovery)
		opened <- err
	}()
	select {
	case err = <-opened:
	case <-ctx.Done():
		return ctx.Err()
	}
	if err != nil && w.Store != nil {
		return w.Store.WrapCorruption(err)
	}
	return err
}

// checkCircuitMemory returns an error if the generated circuits of settings exceed the machine's memory.
func checkCircuitMemory(settings store.Settings) error {
	circuitCount := settings.CircuitsX * settings.CircuitsZ * settings.CircuitLayers
	requiredBytes := uint64(circuitCount) * bytesPerCircuit
	totalBytes := memory.TotalMemory()
	if totalBytes == 0 || requiredBytes <= totalBytes {
		return nil
	}
	return fmt.Errorf("%d circuits need about %d GB of memory, and this machine has %d: "+
		"choose a smaller --circuit-area or fewer --circuit-layers", circuitCount, requiredBytes>>30, totalBytes>>30)
}

// GetMemoryShare returns the bytes that a world's placed parts may use, and likewise its chips.
// That is a quarter of the machine's memory, since the garbage collector may double each share.
func GetMemoryShare() int64 { return int64(memory.TotalMemory() / 4) }
