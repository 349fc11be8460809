package store

import "gatecraft/world"

// FormatVersion is the world file's format, kept as SQLite's user_version. Changing the format
// takes a new version and a tested migration from each earlier one.
const FormatVersion = 2

// schema creates the tables of a new file. The records and progress tables are created with their first rows.
// Every row has a checksum of all its other columns, since SQLite checks only its own structure.
const schema = `
-- 'settings' is JSON. 'checkpoint' is a varint: the last batch that chunks and signals reflect.
-- A node of a cluster also has 'position', which is JSON: how much of the cluster's journal the file holds.
CREATE TABLE meta (name TEXT PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL) STRICT;

-- secret is the SHA-256 of the key that owns the name. Both are empty for a player from the roster.
-- A deleted player has no name, and one zero byte as the secret.
-- body is empty until the player has left once.
CREATE TABLE players (
	id INTEGER PRIMARY KEY, name TEXT NOT NULL, secret BLOB NOT NULL, body BLOB NOT NULL,
	checksum INTEGER NOT NULL) STRICT;

-- The log of every edit and flip. A row commits a packed batch: its earlier pieces,
-- if it has any, are in fragments, and its last in data. time is in Unix milliseconds.
CREATE TABLE batches (
	number INTEGER PRIMARY KEY, time INTEGER NOT NULL, player INTEGER NOT NULL,
	session INTEGER NOT NULL, seq INTEGER NOT NULL, fragments INTEGER NOT NULL, data BLOB NOT NULL,
	checksum INTEGER NOT NULL) STRICT;
CREATE INDEX batches_by_session ON batches (session, seq);
CREATE TABLE fragments (
	batch INTEGER NOT NULL, piece INTEGER NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
	PRIMARY KEY (batch, piece)) STRICT;

-- Edited chunks as of the checkpoint. All others are regenerated from the settings.
CREATE TABLE chunks (
	place INTEGER PRIMARY KEY, version INTEGER NOT NULL, wired INTEGER NOT NULL,
	data BLOB NOT NULL, checksum INTEGER NOT NULL) STRICT;

-- The running state as of the checkpoint, for 64 columns in a row at a time:
-- for each chunk, its place less the page's and its state with a length.
CREATE TABLE signals (page INTEGER PRIMARY KEY, data BLOB NOT NULL, checksum INTEGER NOT NULL) STRICT;
` + memoryPagesSchema

const memoryPagesSchema = `
-- The running memories, in pages of 4,096 bytes without their trailing zeros. place and cell locate the first block of
-- a chip, and memory is an index among that chip's memories. A checkpoint writes its changed pages with the next
-- generation, then sets 'memory generation' in meta (a varint, 0 if missing), and then deletes the rows that they
-- supersede. So a page is its row with the highest generation up to that one. It is zeros if that is empty or missing.
CREATE TABLE memory_pages (
	place INTEGER NOT NULL, cell INTEGER NOT NULL, memory INTEGER NOT NULL, page INTEGER NOT NULL,
	generation INTEGER NOT NULL, data BLOB NOT NULL, checksum INTEGER NOT NULL,
	PRIMARY KEY (place, cell, memory, page, generation)) STRICT;
`

const (
	// maxFragmentBytes is the most of a batch that one row holds.
	maxFragmentBytes = 1 << 20
	// pageBits is the number of low bits in which the keys of the chunks on one page of signals differ.
	pageBits = 10
	// chunkKeyOffset makes a column's coordinates positive, in 18 bits.
	chunkKeyOffset = 1 << 17
)

// encodeChunkKey returns the "place" column of the chunk at pos. Keys are in the order of
// [world.ChunkPos.Compare], so the keys of one column are adjacent.
func encodeChunkKey(pos world.ChunkPos) int64 {
	return int64(pos.Z+chunkKeyOffset)<<22 | int64(pos.X+chunkKeyOffset)<<4 | int64(pos.Y)
}

func decodeChunkKey(key int64) world.ChunkPos {
	return world.ChunkPos{
		X: int32(key>>4&(1<<18-1)) - chunkKeyOffset,
		Y: int32(key & 15),
		Z: int32(key>>22) - chunkKeyOffset,
	}
}
