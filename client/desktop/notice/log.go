// Package notice keeps the recent chat messages, and the notices and errors that the window shows among them.
package notice

import (
	"slices"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/ui"
)

// MaxEntries is the capacity of a [Log]. The oldest entry is dropped first.
const MaxEntries = 50

// Entry is a chat message or, if From is empty, a notice.
type Entry struct {
	client.Message
	ReceivedAt time.Time
}

// Log is the history of entries. The zero Log is empty and ready to use.
type Log struct {
	entries      []Entry
	announcement Entry
	frameTime    time.Time
}

// Update sets the time of the current frame, and appends the messages that the server has sent since the last one.
func (l *Log) Update(received []client.Message, frameTime time.Time) {
	l.frameTime = frameTime
	for _, message := range received {
		if message.From == "" {
			message.Text = ui.FormatSentence(message.Text)
		}
		l.appendMessage(message)
		if message.Announced {
			l.announcement = Entry{message, frameTime}
		}
	}
}

// appendMessage replaces any earlier copy of a notice, so that a repeated notice shows once.
func (l *Log) appendMessage(message client.Message) {
	if message.From == "" {
		l.entries = slices.DeleteFunc(l.entries, func(entry Entry) bool { return entry.Message == message })
	}
	firstKept := max(len(l.entries)+1-MaxEntries, 0)
	l.entries = append(l.entries[firstKept:], Entry{message, l.frameTime})
}

// ShowNotice appends text as a notice.
func (l *Log) ShowNotice(text string) { l.appendMessage(client.Message{Text: text}) }

// ShowError appends the text of err as a notice. It does nothing if err is nil.
func (l *Log) ShowError(err error) {
	if err != nil {
		l.ShowNotice(ui.FormatSentence(err.Error()))
	}
}

// Entries returns the history, oldest first. The caller must not modify it.
func (l *Log) Entries() []Entry { return l.entries }

// Announcement returns the latest announcement. Its Text is empty if there has been none.
func (l *Log) Announcement() Entry { return l.announcement }

// Age returns the time from the receipt of entry to the current frame.
func (l *Log) Age(entry Entry) time.Duration { return l.frameTime.Sub(entry.ReceivedAt) }
