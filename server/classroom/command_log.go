package classroom

import (
	"slices"
	"time"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// OutcomeLifetime is how long a command's id is remembered, and its outcome can be fetched again.
	OutcomeLifetime = time.Hour
	// maxOutcomesPerPlayer bounds the records of one player's commands: the oldest is deleted to make room.
	// The console and other tools, which share [world.SystemPlayerID], have no such limit.
	maxOutcomesPerPlayer = 16

	// redactedText replaces the text of an outcome that was removed because a person was deleted.
	redactedText = "That has been done already."
)

// commandRecord is the stored outcome of an executed command, encrypted with its [CommandKey].
type commandRecord struct {
	Digest  int64          `json:"digest"`
	Author  world.PlayerID `json:"author"`
	Expires time.Time      `json:"expires"`
	// Outcome is the outcome without its cards, or nil after redaction.
	Outcome []byte `json:"outcome,omitempty"`
	// Cards are encrypted one by one, so that one person's can be deleted without the key.
	Cards []encryptedCard `json:"cards,omitempty"`
}

type encryptedCard struct {
	Player     world.PlayerID `json:"player"`
	Ciphertext []byte         `json:"ciphertext"`
}

// CommandLog owns the outcomes of recent commands, so that a command which is sent again is not executed again.
type CommandLog struct {
	db *database
	// byAuthor has the records of each author, sorted by expiry.
	byAuthor map[world.PlayerID][]*commandRecord
}

func newCommandLog(db *database) *CommandLog {
	return &CommandLog{db: db, byAuthor: map[world.PlayerID][]*commandRecord{}}
}

// indexCommand adds record to the author's list, which is sorted by expiry.
func (l *CommandLog) indexCommand(record *commandRecord) {
	records := l.byAuthor[record.Author]
	index, _ := slices.BinarySearchFunc(records, record.Expires, func(other *commandRecord, expires time.Time) int {
		return other.Expires.Compare(expires)
	})
	l.byAuthor[record.Author] = slices.Insert(records, index, record)
}

// RecordOutcome stores outcome under key until [OutcomeLifetime] after now. Call it in the same
// [store.Store.Atomically] as the command's change.
func (l *CommandLog) RecordOutcome(key *CommandKey, outcome classrules.Outcome, now time.Time) error {
	record := &commandRecord{Digest: key.Digest, Author: key.author, Expires: now.Add(OutcomeLifetime).UTC()}
	for _, card := range outcome.Cards {
		record.Cards = append(record.Cards, encryptedCard{card.Player, encryptJSON(key, card)})
	}
	outcome.Cards = nil
	record.Outcome = encryptJSON(key, outcome)
	return l.db.update(func() error {
		if key.author != world.SystemPlayerID && len(l.byAuthor[key.author]) >= maxOutcomesPerPlayer {
			l.deleteOldestCommands(key.author, 1)
		}
		l.indexCommand(record)
		putJSON(l.db, kindCommand, record.Digest, record)
		return nil
	})
}

// FindOutcome returns the outcome that was recorded under key, and whether there is one.
func (l *CommandLog) FindOutcome(key *CommandKey) (outcome classrules.Outcome, found bool, err error) {
	l.db.mu.Lock()
	defer l.db.mu.Unlock()
	records := l.byAuthor[key.author]
	index := slices.IndexFunc(records, func(record *commandRecord) bool { return record.Digest == key.Digest })
	if index < 0 {
		return outcome, false, nil
	}
	outcome.Text = redactedText
	if ciphertext := records[index].Outcome; ciphertext != nil {
		outcome, err = decryptJSON[classrules.Outcome](key, ciphertext)
		if err != nil {
			return classrules.Outcome{}, true, err
		}
	}
	for _, encrypted := range records[index].Cards {
		card, err := decryptJSON[classrules.Card](key, encrypted.Ciphertext)
		if err != nil {
			return classrules.Outcome{}, true, err
		}
		outcome.Cards = append(outcome.Cards, card)
	}
	return outcome, true, nil
}

// ExpireOutcomes deletes the records whose lifetime has ended at now.
func (l *CommandLog) ExpireOutcomes(now time.Time) {
	_ = l.db.update(func() error { // The edit returns no error.
		for author, records := range l.byAuthor {
			expiredCount := 0
			for expiredCount < len(records) && !now.Before(records[expiredCount].Expires) {
				expiredCount++
			}
			l.deleteOldestCommands(author, expiredCount)
		}
		return nil
	})
}

func (l *CommandLog) deleteOldestCommands(author world.PlayerID, count int) {
	records := l.byAuthor[author]
	for _, record := range records[:count] {
		l.db.deleteRecord(kindCommand, record.Digest)
	}
	l.byAuthor[author] = slices.Delete(records, 0, count)
	if count == len(records) {
		delete(l.byAuthor, author)
	}
}

// redactOutcomes removes player from the stored outcomes: their own commands, their cards, and every text,
// since an encrypted text may name them. Other people's cards and the record that each command ran are kept.
func (l *CommandLog) redactOutcomes(player world.PlayerID) {
	isOwn := func(card encryptedCard) bool { return card.Player == player }
	l.deleteOldestCommands(player, len(l.byAuthor[player]))
	for _, records := range l.byAuthor {
		for _, record := range records {
			record.Outcome = nil
			record.Cards = slices.DeleteFunc(record.Cards, isOwn)
			putJSON(l.db, kindCommand, record.Digest, record)
		}
	}
}
