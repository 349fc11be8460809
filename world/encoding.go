package world

import (
	"encoding/binary"
	"errors"

	"gatecraft/world/codec"
)

// The binary forms in this file and in encoding_batch.go are part of both the protocol and the world file.

const (
	// MaxChunkChipBytes bounds the designs and the states of the chips in one chunk, their running memories aside.
	// An edit that would pass it is refused.
	MaxChunkChipBytes = 8 << 20
	// MaxChunkBytes is more than a chunk takes with those and the longest label on every block.
	MaxChunkBytes = ChunkCells*(MaxLabelBytes+96) + MaxChunkChipBytes
)

var errInvalidChunk = errors.New("a chunk holds a block that this version does not know")

// AppendPos appends three signed varints.
func AppendPos(data []byte, pos Pos) []byte { return codec.AppendInts(data, pos.X, pos.Y, pos.Z) }

// ReadPos reads what [AppendPos] wrote.
func ReadPos(r *codec.Reader) Pos { return Pos{r.Int32(), r.Int32(), r.Int32()} }

// AppendPositions appends a count, and then each position.
func AppendPositions(data []byte, list []Pos) []byte {
	data = codec.AppendUint(data, len(list))
	for _, pos := range list {
		data = AppendPos(data, pos)
	}
	return data
}

// ReadPositions reads what [AppendPositions] wrote.
func ReadPositions(r *codec.Reader) []Pos {
	list := make([]Pos, r.Count(3))
	for i := range list {
		list[i] = ReadPos(r)
	}
	return list
}

// ReadChunkPos reads a chunk's position that [AppendPos] wrote, and fails outside the world.
func ReadChunkPos(r *codec.Reader) ChunkPos {
	chunkPos := ChunkPos(ReadPos(r))
	if !chunkPos.InBounds() {
		r.Fail(errors.New("a chunk lies outside the world"))
		return ChunkPos{}
	}
	return chunkPos
}

// AppendLook appends the yaw and the pitch, two bytes each.
func AppendLook(data []byte, look Look) []byte {
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, look.Yaw), uint16(look.Pitch))
}

// ReadLook reads what [AppendLook] wrote.
func ReadLook(r *codec.Reader) Look { return Look{r.Uint16(), int16(r.Uint16())} }

// AppendBody appends the feet and the rise as signed varints, the look, OnGround, and a varint with
// Flying in bit 0 and TeleportCount above it. A stored body that has a boolean there reads as never teleported.
func AppendBody(data []byte, body Body) []byte {
	data = AppendLook(codec.AppendInts(data, body.Feet.X, body.Feet.Y, body.Feet.Z, body.Rise), body.Look)
	packed := uint32(body.TeleportCount) << 1
	if body.Flying {
		packed |= 1
	}
	return codec.AppendUint(codec.AppendBool(data, body.OnGround), packed)
}

// ReadBody reads what [AppendBody] wrote.
func ReadBody(r *codec.Reader) Body {
	body := Body{Feet: Point(ReadPos(r)), Rise: r.Int32(), Look: ReadLook(r), OnGround: r.Bool()}
	packed := r.UintBelow(1 << 17)
	body.Flying = packed&1 != 0
	body.TeleportCount = uint16(packed >> 1)
	return body
}

// PackChunks returns some chunks in compressed form. Each is its version, its three
// buffers, and a count of details with the cell, every, elapsed and label of each, and a module's own fields.
//
// A chip state that has memories is left out. Clients do not need it, and a checkpoint saves it apart from the chunk.
func PackChunks(chunks ...*Chunk) []byte {
	var data []byte
	encoder := designEncoder{}
	for _, chunk := range chunks {
		data = codec.AppendUint(data, chunk.Version)
		data = appendGrid(appendGrid(appendGrid(data, &chunk.Kinds), &chunk.states), &chunk.directions)
		data = codec.AppendUint(data, len(chunk.details))
		for _, detail := range chunk.details {
			data = codec.AppendUint(codec.AppendUint(codec.AppendUint(data, detail.cell), detail.every), detail.elapsed)
			data = codec.AppendBytes(data, detail.label)
			if detail.module != nil {
				module := *detail.module
				if module.chipState.memories != nil {
					module.chipState = ChipState{}
				}
				data = encoder.appendModule(data, module)
			}
		}
	}
	return codec.Pack(data)
}

// UnpackChunks fills chunks from what [PackChunks] returned for as many.
func UnpackChunks(packed []byte, chunks []*Chunk) error {
	r := codec.Unpack(packed, len(chunks)*MaxChunkBytes)
	var decoder designDecoder
	for i := range chunks {
		chunks[i] = decoder.readChunk(r)
	}
	return r.Close()
}

func (d *designDecoder) readChunk(r *codec.Reader) *Chunk {
	chunk := Chunk{Version: r.Uint32()}
	readGrid(r, &chunk.Kinds, validKinds)
	readGrid(r, &chunk.states, validStates)
	readGrid(r, &chunk.directions, validDirections)
	if r.Err() != nil {
		return nil
	}
	moduleCount := chunk.countModules()
	for i := range r.Count(4) {
		detail := cellDetail{Cell(r.UintBelow(ChunkCells)), r.Uint32(), r.Uint32(), r.Text(), nil}
		if kind := chunk.Kind(detail.cell); kind.Role().IsModule() {
			detail.module = new(d.readModule(r, kind))
			moduleCount--
		}
		if i > 0 && detail.cell <= chunk.details[i-1].cell {
			r.Fail(errInvalidChunk)
		}
		chunk.details = append(chunk.details, detail)
		r.Fail(chunk.Block(detail.cell).Check())
		if r.Err() != nil {
			break
		}
	}
	if moduleCount != 0 {
		r.Fail(errInvalidChunk)
	}
	if kind, ok := chunk.Uniform(); ok && r.Err() == nil && chunk.Version == 0 && kind.Role() == RoleNone &&
		len(chunk.details) == 0 {
		return UniformChunk(kind)
	}
	unshared := chunk
	return &unshared
}

func (c *Chunk) countModules() (count int) {
	for y := range ChunkSize {
		layer, fill := c.Kinds.Layer(y)
		if fill.Role().IsModule() {
			count += LayerCells
		}
		for i := 0; layer != nil && i < LayerCells; i++ {
			if layer[i].Role().IsModule() {
				count++
			}
		}
	}
	return count
}

// byteSet marks the byte values that a buffer may hold.
type byteSet [256]bool

func newByteSet(valid func(uint8) bool) *byteSet {
	var table byteSet
	for value := range table {
		table[value] = valid(uint8(value))
	}
	return &table
}

var (
	validKinds      = newByteSet(func(v uint8) bool { return Kind(v) < KindCount })
	validStates     = newByteSet(func(v uint8) bool { return ClockSample(v>>1) <= ClockWasOn })
	validDirections = newByteSet(func(v uint8) bool { return Dir(v&7) <= North && Color(v>>3) < ColorCount })
)

// appendGrid appends a varint with a bit for each layer that is written out; the value of each
// run of equal uniform layers, after the run's length; and then the written-out layers.
func appendGrid[T ~uint8](data []byte, grid *Grid[T]) []byte {
	var dense uint16
	for y, slot := range grid.slots {
		dense |= uint16(min(slot, 1)) << y
	}
	data = codec.AppendUint(data, dense)
	for y := 0; y < ChunkSize; {
		run := 1
		_, value := grid.Layer(y)
		for y+run < ChunkSize && (grid.slots[y+run] != 0 || grid.fill[y+run] == value) {
			run++
		}
		data = append(data, byte(run), byte(value))
		y += run
	}
	for y := range ChunkSize {
		if layer, _ := grid.Layer(y); layer != nil {
			var raw [LayerCells]byte
			for i, value := range layer {
				raw[i] = byte(value)
			}
			data = append(data, raw[:]...)
		}
	}
	return data
}

func readGrid[T ~uint8](r *codec.Reader, grid *Grid[T], valid *byteSet) {
	dense := r.UintBelow(1 << ChunkSize)
	layerCount := 0
	for y := 0; y < ChunkSize; {
		run := int(r.Byte())
		value := r.Byte()
		if run == 0 || y+run > ChunkSize || !valid[value] {
			r.Fail(errInvalidChunk)
			return
		}
		for ; run > 0; run, y = run-1, y+1 {
			grid.fill[y] = T(value)
			if dense>>y&1 != 0 {
				layerCount++
				grid.slots[y] = uint8(layerCount)
			}
		}
	}
	if layerCount == 0 {
		return
	}
	grid.layers = make([]Layer[T], layerCount)
	for index := range grid.layers {
		layer := &grid.layers[index]
		for i, value := range r.Take(LayerCells) {
			if !valid[value] {
				r.Fail(errInvalidChunk)
				return
			}
			layer[uint8(i)] = T(value)
		}
	}
}
