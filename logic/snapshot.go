package logic

import (
	"encoding/binary"
	"math"
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// Snapshot is the state of every construct at one moment. Taking it copies two words for every
// 64 signals; the rest of the work is left to its reader, on any goroutine.
type Snapshot struct {
	state   *frozenState
	regions []compile.FrozenRegion
	// finish calls state.finishState once.
	finish func()
}

// Snapshot returns the present state. It saves the state of every chip at once: see [Recompiler.TakeSnapshot].
func (s *Sim) Snapshot() *Snapshot {
	snapshot, _ := takeSnapshot(s, math.MaxInt)
	return snapshot
}

// Finish computes what is still missing, such as the state of the constructs that were being replayed.
// [Snapshot.Chunks] calls it if necessary.
func (s *Snapshot) Finish() { s.finish() }

// getModuleState returns the state of the number input or chip block with the given index in the layout of region.
func (s *Snapshot) getModuleState(region compile.FrozenRegion, device int) world.State {
	owner := region.Slots[device].Owner
	key := region.DeviceKey(region.Layout.Devices()[device].Cell)
	return s.state.ModuleState(owner, s.state.byID[owner].modules.FindModule(key))
}

// Chunks yields the state of each chunk that has any, in the order of [world.ChunkPos.Compare].
// The bytes are valid until the next chunk is yielded.
//
// They are part of the format of the world file. First come the accounts of the devices, in cell order, as runs:
// a varint each for the length and the account. Then for each driver there is a bit for its output and, if it is
// a flip-flop, one for its last clock level; the bits fill bytes from the lowest. Then comes a varint for each clock
// or button slower than the tick: its elapsed ticks. Then come the value of each number input and the length-prefixed
// state of each block of a chip. Last, if any construct in the chunk has a speed, comes a byte for that of each device.
func (s *Snapshot) Chunks(yield func(world.ChunkPos, []byte) bool) {
	s.Finish()
	slices.SortFunc(s.regions, func(a, b compile.FrozenRegion) int { return a.Pos.Compare(b.Pos) })
	var data, timers []byte
	for _, region := range s.regions {
		data = s.appendAccounts(data[:0], region.Slots)
		data, timers = s.appendDrivers(data, timers[:0], region)
		data = append(data, timers...)
		data = s.appendModules(data, region)
		data = s.appendSpeeds(data, region.Slots)
		if !yield(region.Pos, data) {
			return
		}
	}
}

func (s *Snapshot) appendAccounts(data []byte, slots []compile.Slot) []byte {
	for len(slots) > 0 {
		runLength := 1
		account := s.state.accountIDs[slots[0].Owner]
		for runLength < len(slots) && s.state.accountIDs[slots[runLength].Owner] == account {
			runLength++
		}
		data = codec.AppendUint(data, runLength)
		data = codec.AppendUint(data, account)
		slots = slots[runLength:]
	}
	return data
}

// appendDrivers appends the bits of the drivers of region to data, and their elapsed ticks to timers.
func (s *Snapshot) appendDrivers(data, timers []byte, region compile.FrozenRegion) (newData, newTimers []byte) {
	var buffer, bitCount uint64
	for i, device := range region.Layout.Devices() {
		role := device.Kind.Role()
		signal := region.Slots[i].Signal
		if !role.Drives() {
			continue
		}
		buffer |= s.state.words[signal.WordIndex()].on >> (signal & 63) & 1 << bitCount
		bitCount++
		switch role {
		case world.RoleFlipFlop:
			buffer |= s.state.words[signal.WordIndex()].lastClock >> (signal & 63) & 1 << bitCount
			bitCount++
		case world.RoleClock, world.RoleButton:
			if timer, isSlow := s.state.timers[signal]; isSlow {
				timers = binary.AppendUvarint(timers, uint64(timer.Elapsed))
			}
		}
		if bitCount >= 32 {
			data = binary.LittleEndian.AppendUint32(data, uint32(buffer))
			buffer >>= 32
			bitCount -= 32
		}
	}
	for shift := uint64(0); shift < bitCount; shift += 8 {
		data = append(data, byte(buffer>>shift))
	}
	return data, timers
}

func (s *Snapshot) appendModules(data []byte, region compile.FrozenRegion) []byte {
	for index, device := range region.Layout.Devices() {
		if role := device.Kind.Role(); role == world.RoleNumber {
			data = codec.AppendUint(data, s.getModuleState(region, index).Value)
		} else if role == world.RoleChip {
			data = codec.AppendBytes(data, s.getModuleState(region, index).ChipState.Bits)
		}
	}
	return data
}

func (s *Snapshot) appendSpeeds(data []byte, slots []compile.Slot) []byte {
	hasSpeed := func(slot compile.Slot) bool { return s.state.getSpeed(slot.Owner) != 0 }
	if s.state.hasSpeeds && slices.ContainsFunc(slots, hasSpeed) {
		for _, slot := range slots {
			data = append(data, byte(s.state.getSpeed(slot.Owner)))
		}
	}
	return data
}
