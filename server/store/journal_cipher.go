package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"

	"gatecraft/server/store/internal/mutation"
)

const (
	// kindJournalKey is the kind of the record that holds the key for the entries after the file's position.
	kindJournalKey = "journal key"
	// encryptedMarker is the first byte of an encrypted entry. That of a plain entry is its encoding version.
	encryptedMarker = 0xE1
)

// journalCipher encrypts a cluster's journal with a key that only the nodes' files hold.
//
// NATS keeps dropped messages in its stream files and Raft logs, and no request removes them from both.
// So [Store.Scrub] replaces the key, after which all earlier entries are unreadable. An entry that
// replaces the key is itself encrypted with the previous one.
type journalCipher struct {
	mu sync.Mutex
	// aead is nil while the file has no key, and entries are then plain.
	aead cipher.AEAD
}

func (c *journalCipher) setKey(key []byte) {
	digest := sha256.Sum256(key)
	block, _ := aes.NewCipher(digest[:])           // 32 bytes is a valid key size.
	aead, _ := cipher.NewGCMWithRandomNonce(block) // The block is an AES block.
	c.mu.Lock()
	defer c.mu.Unlock()
	c.aead = aead
}

func (c *journalCipher) getAEAD() cipher.AEAD {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.aead
}

// switchKey switches to the key that transaction stores, if it stores one.
func (c *journalCipher) switchKey(transaction mutation.Transaction) {
	for _, m := range transaction {
		if record, ok := m.(mutation.PutRecord); ok && record.Kind == kindJournalKey {
			c.setKey(record.Data)
		}
	}
}

// encode returns the journal entry of transaction. Transactions must be encoded once each, in order.
func (c *journalCipher) encode(transaction mutation.Transaction) []byte {
	entry := transaction.Encode()
	if aead := c.getAEAD(); aead != nil {
		entry = aead.Seal([]byte{encryptedMarker}, nil, entry, nil)
	}
	c.switchKey(transaction)
	return entry
}

// decrypt returns the plaintext of entry, which is entry itself unless it is encrypted.
func (c *journalCipher) decrypt(entry []byte) ([]byte, error) {
	if len(entry) == 0 || entry[0] != encryptedMarker {
		return entry, nil
	}
	const advice = "join with an empty --world folder"
	aead := c.getAEAD()
	if aead == nil {
		return nil, errors.New("this node has no key for the cluster's journal: " + advice)
	}
	plaintext, err := aead.Open(nil, nil, entry[1:], nil)
	if err != nil {
		return nil, fmt.Errorf("decrypt an entry of the cluster's journal: %w: %s", err, advice)
	}
	return plaintext, nil
}
