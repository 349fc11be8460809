package classroom

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// The bounds on the length of [classrules.Command.ID], in bytes. A shorter id is too weak to encrypt personal codes.
const (
	minCommandIDBytes = 16
	maxCommandIDBytes = 128
)

// CommandKey locates and decrypts the stored outcome of one command. It is derived from the command's id,
// which only the sender keeps, so the world file, its backups and the journal do not reveal the outcome.
type CommandKey struct {
	// Digest is the key of the command's record.
	Digest int64
	author world.PlayerID
	aead   cipher.AEAD
}

// NewCommandKey derives the key of command. The same id from another author, or with other arguments,
// gives another key.
func NewCommandKey(author world.PlayerID, command classrules.Command) (*CommandKey, error) {
	if length := len(command.ID); length < minCommandIDBytes || length > maxCommandIDBytes {
		return nil, fmt.Errorf("the command's id has %d bytes, expected %d to %d: use a random text",
			length, minCommandIDBytes, maxCommandIDBytes)
	}
	secret, err := json.Marshal(command)
	if err != nil {
		return nil, fmt.Errorf("encode the command: %w", err)
	}
	const digestBytes, aesKeyBytes = 8, 32
	derived, err := hkdf.Key(sha256.New, secret, nil, fmt.Sprint("command of player ", author), digestBytes+aesKeyBytes)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[digestBytes:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	if err != nil {
		return nil, err
	}
	return &CommandKey{Digest: int64(binary.BigEndian.Uint64(derived)), author: author, aead: aead}, nil
}

func encryptJSON[T classrules.Outcome | classrules.Card](key *CommandKey, value T) []byte {
	plaintext, _ := json.Marshal(value) // Both types hold only strings, numbers and booleans.
	return key.aead.Seal(nil, nil, plaintext, nil)
}

func decryptJSON[T classrules.Outcome | classrules.Card](key *CommandKey, ciphertext []byte) (value T, err error) {
	plaintext, err := key.aead.Open(nil, nil, ciphertext, nil)
	if err != nil {
		return value, fmt.Errorf("decrypt the outcome of command %x: %w", uint64(key.Digest), err)
	}
	err = json.Unmarshal(plaintext, &value)
	return value, err
}
