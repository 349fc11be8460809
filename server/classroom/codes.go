package classroom

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"gatecraft/net/transport"
	"gatecraft/server/revocation"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// hashSecret returns the SHA-256 of secret in hexadecimal.
func hashSecret(secret []byte) string {
	sum := sha256.Sum256(secret)
	return hex.EncodeToString(sum[:])
}

// generateCode replaces the codes of person by a new one, and returns it. Only its hash is stored.
func generateCode(person *Person) string {
	code := transport.NewCode(transport.PersonalGroups)
	person.Code = hashSecret(transport.NormalizeCode(code))
	person.MergedCodes = nil
	return code
}

// RegenerateCodes replaces the personal codes of players, and returns a card for each.
// With onlyNeverJoined, it omits those who have joined.
func (r *PersonRegistry) RegenerateCodes(
	players []world.PlayerID,
	onlyNeverJoined bool,
) (cards []classrules.Card, err error) {
	err = r.db.update(func() error {
		for _, player := range players {
			person, err := r.getPerson(player)
			if err != nil {
				return err
			}
			if person.Role == classrules.Teacher {
				return fmt.Errorf("%s joins by the teacher's link, and needs no code", person.Name)
			}
		}
		isReplaced := map[world.PlayerID]bool{}
		for _, player := range players {
			person := *r.findPerson(player)
			if isReplaced[player] || onlyNeverJoined && !person.Joined.IsZero() {
				continue
			}
			isReplaced[player] = true
			code := generateCode(&person)
			cards = append(cards, classrules.Card{Player: player, ID: person.ID, Name: person.Name, Code: code})
			r.recordCodeChange(person)
			r.putPerson(person)
		}
		return nil
	})
	return cards, err
}

// FindByCode returns the person whom typedCode admits, and whether there is one.
func (r *PersonRegistry) FindByCode(typedCode string) (Person, bool) {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	person, err := r.getPerson(r.byCodeHash[hashSecret(transport.NormalizeCode(typedCode))])
	return person, err == nil
}

// ReplaceCodes replaces each code whose hash is a key of successors by the one that it maps to, or
// withdraws it if that is empty. It returns the number of people whose codes have changed.
func (r *PersonRegistry) ReplaceCodes(successors map[string]string) (changedCount int) {
	_ = r.db.update(func() error { // The edit returns no error.
		for _, stored := range r.byPlayer {
			var codes []string
			for _, code := range stored.listCodes() {
				if successor, isReplaced := successors[code]; isReplaced {
					code = successor
				}
				if code != "" {
					codes = append(codes, code)
				}
			}
			if slices.Equal(codes, stored.listCodes()) {
				continue
			}
			person := *stored
			person.Code = ""
			person.MergedCodes = nil
			if len(codes) > 0 {
				person.Code = codes[0]
				person.MergedCodes = codes[1:]
			}
			r.putPerson(person)
			changedCount++
		}
		return nil
	})
	return changedCount
}

// recordCodeChange adds revocations to the transaction in progress for the codes that updated replaces.
// Call it before updated is stored.
func (r *PersonRegistry) recordCodeChange(updated Person) {
	for index, oldHash := range r.byPlayer[updated.Player].listCodes() {
		code := revocation.Code{Old: oldHash}
		// A merged entry's code has no successor, since an earlier copy has that entry as a second person.
		if index == 0 {
			code.New = updated.Code
		}
		r.db.putRecord(revocation.NewRecord(revocation.Entry{Code: &code}))
	}
}
