package transport

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// isGSOFailure reports whether err means that the network device cannot segment a send with the given control
// messages. quic-go must receive that error: it disables GSO and sends the segments one by one.
func isGSOFailure(err error, control []byte) bool {
	if !errors.Is(err, unix.EIO) {
		return false
	}
	messages, parseErr := unix.ParseSocketControlMessage(control)
	return parseErr == nil && slices.ContainsFunc(messages, func(message unix.SocketControlMessage) bool {
		return message.Header.Level == unix.IPPROTO_UDP && message.Header.Type == unix.UDP_SEGMENT
	})
}
