package session

import "gatecraft/world"

// The limits on one session. Only those on chat and datagrams apply to staff.
const (
	// MessagesPerSecond and MessageBurst limit edits, flips and chat. Past them the server reads more slowly.
	// A request counts once more for each blocksPerMessage blocks and each bytesPerMessage bytes of its cost.
	MessagesPerSecond = 60
	MessageBurst      = 300
	blocksPerMessage  = 1024
	bytesPerMessage   = 4096

	// MaxPlayerEditBytes is the unpacked size of a player's largest edit.
	MaxPlayerEditBytes = 2 << 20
	// MaxPlayerEditParts is the number of parts in a player's largest edit, including the parts in its chips.
	MaxPlayerEditParts = 1 << 18
	// MaxStaffEditParts replaces MaxPlayerEditParts for staff and for the server's own edits.
	MaxStaffEditParts = 1 << 27

	// ChatPerSecond and ChatBurst limit chat. A line past them is dropped, with a notice.
	ChatPerSecond = 1
	ChatBurst     = 8

	// DatagramsPerSecond and DatagramBurst limit datagrams. Past them the connection is closed.
	DatagramsPerSecond = 200
	DatagramBurst      = 1000
	// controlsPerSecond limits movement speed, with a tolerance for a fast clock. Controls past it are ignored.
	controlsPerSecond = world.TickRate * 1.02

	// MaxBacklog is the number of bytes that may be queued for a client. Past it the connection is closed.
	MaxBacklog = 4 << 20
	// maxChatBacklog is the backlog in bytes above which a client is sent no chat.
	maxChatBacklog = MaxBacklog / 4
	// maxHelloBytes limits the first message, which is read before authentication.
	maxHelloBytes = 1 << 10
)
