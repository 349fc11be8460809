package logic

import (
	"errors"
	"slices"

	"gatecraft/logic/layout"
	"gatecraft/world"
	"gatecraft/world/codec"
)

var errStateMismatch = errors.New("the saved signals do not match the chunk's parts")

// RestoreEdit gives edit the state, the accounts and the speeds in data, which [Snapshot.Chunks] yielded for its chunk,
// and the chunk's entry of [Snapshot.Memories].
func RestoreEdit(edit *Edit, data []byte, memories ChunkMemories) error {
	if edit.Layout == nil {
		return errStateMismatch
	}
	reader := codec.NewReader(data)
	edit.Chunk = edit.Chunk.Clone()
	if !restoreAccounts(edit, reader) || !restoreDrivers(edit, reader) {
		return errStateMismatch
	}
	restoreModules(edit.Chunk, reader, memories)
	restoreSpeeds(edit, reader)
	edit.Chunk.Compact()
	if reader.Close() != nil {
		return errStateMismatch
	}
	return nil
}

func restoreAccounts(edit *Edit, reader *codec.Reader) (ok bool) {
	deviceCount := len(edit.Layout.Devices())
	edit.Accounts = nil
	for covered := 0; covered < deviceCount; {
		runLength := int(reader.UintBelow(uint64(deviceCount - covered + 1)))
		account := world.PlayerID(reader.Uint32())
		if runLength == 0 {
			return false
		}
		covered += runLength
		edit.Account = account
		if runLength < deviceCount {
			edit.Accounts = append(edit.Accounts, slices.Repeat([]world.PlayerID{account}, runLength)...)
		}
	}
	return true
}

func restoreDrivers(edit *Edit, reader *codec.Reader) (ok bool) {
	devices := edit.Layout.Devices()
	bits := reader.Take((countDriverBits(devices) + 7) / 8)
	if reader.Err() != nil {
		return false
	}
	bitIndex := -1
	readBit := func() bool {
		bitIndex++
		return bits[bitIndex>>3]>>(bitIndex&7)&1 != 0
	}
	for _, device := range devices {
		if !device.Kind.Role().Drives() {
			continue
		}
		block := edit.Chunk.Block(device.Cell)
		block.On = readBit()
		if device.Kind.Role() == world.RoleFlipFlop {
			block.LastClock = toClockSample(readBit())
		}
		if block.Every > 1 {
			block.Elapsed = uint32(reader.UintBelow(uint64(block.Every)))
		}
		edit.Chunk.Set(device.Cell, block)
	}
	return true
}

func countDriverBits(devices []layout.Device) (count int) {
	for _, device := range devices {
		if role := device.Kind.Role(); role == world.RoleFlipFlop {
			count += 2
		} else if role.Drives() {
			count++
		}
	}
	return count
}

func restoreModules(chunk *world.Chunk, reader *codec.Reader, memories ChunkMemories) {
	for cell := range memories {
		if chunk.Kind(cell).Role() != world.RoleChip {
			reader.Fail(errStateMismatch)
		}
	}
	for cell, block := range chunk.Modules {
		if role := block.Kind.Role(); role == world.RoleNumber {
			block.Value = reader.Uint32()
		} else if role == world.RoleChip {
			block.ChipState = world.NewChipState(reader.Text(), memories[cell])
		}
		reader.Fail(block.Check())
		chunk.Set(cell, block)
	}
}

func restoreSpeeds(edit *Edit, reader *codec.Reader) {
	edit.Speeds = nil
	if reader.Len() == 0 {
		return
	}
	for _, speed := range reader.Take(len(edit.Layout.Devices())) {
		reader.Fail(world.Speed(speed).Check())
		edit.Speeds = append(edit.Speeds, world.Speed(speed))
	}
}
