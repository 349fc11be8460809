// Package session does the I/O of one client connection within rate limits, and keeps the registry of all sessions.
//
// [Session.Run] owns the goroutines of a connection. They read movement input and requests into a buffer, which the
// tick loop empties with [Session.TakeInput], and they write what any goroutine has queued with [Session.Send].
// No method that the tick loop calls blocks on the network.
//
// A [Dispatcher] has one [Handler] for each request verb. To add a verb, add its handler to that table.
package session
