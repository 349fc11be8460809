package classroom

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gatecraft/server/revocation"
	"gatecraft/server/store"
	"gatecraft/world"
)

// digestBytes is the length to which the digests of a person are truncated.
const digestBytes = 8

// computeDigests returns keyed hashes of pairs of person's identifiers. Any one of them recognizes the person
// in another copy of the world: after a rename or a new code, and under another player number after a restore.
func computeDigests(file *store.Store, person Person) (digests []string) {
	player := strconv.FormatUint(uint64(person.Player), 10)
	name := store.NormalizeName(person.Name)
	pairs := [][3]string{
		{"player and name", player, name},
		{"player and id", player, person.ID},
		{"player and code", player, person.Code},
		{"name and id", name, person.ID},
	}
	if person.ID == "" {
		pairs = append(pairs, [3]string{"name and device", name, person.Device})
	}
	for _, pair := range pairs {
		if pair[1] != "" && pair[2] != "" {
			mac := hmac.New(sha256.New, []byte(file.Settings().TeacherCode))
			mac.Write(fmt.Appendf(nil, "%q", pair))
			digests = append(digests, hex.EncodeToString(mac.Sum(nil)[:digestBytes]))
		}
	}
	return append(digests, person.FormerDigests...)
}

// recordMergedDigests adds the digests of removed to the transaction in progress. Copies of the
// world from before the merge hold that entry, which must be deleted from them with the merged person.
func (r *PersonRegistry) recordMergedDigests(removed Person) {
	data := []byte(strings.Join(computeDigests(r.db.store, removed), " "))
	r.db.putRecord(store.Record{Kind: kindMergedDigests, Key: int64(removed.Player), Data: data})
}

// DescribeForRevocation returns what recognizes a person, and the entries merged into them,
// in other copies of the world.
func (r *PersonRegistry) DescribeForRevocation(ctx context.Context, player world.PlayerID) (revocation.Person, error) {
	person, err := r.GetPerson(player)
	if err != nil {
		return revocation.Person{}, err
	}
	digests := computeDigests(r.db.store, person)
	for _, alias := range r.db.store.ListAliases(player) {
		data, err := r.db.store.ReadRecord(ctx, kindMergedDigests, int64(alias))
		if err != nil {
			return revocation.Person{}, err
		}
		digests = append(digests, strings.Fields(string(data))...)
	}
	return revocation.Person{Player: player, Digests: digests}, nil
}

// ComputeLegacyDigests returns digests that recognize player in file's world, or nil if file has no such person.
// They match only that player number, because the person may have been enrolled again since the deletion.
func ComputeLegacyDigests(ctx context.Context, file *store.Store, player world.PlayerID) (digests []string, err error) {
	err = store.ScanJSONRecords(ctx, file, kindPerson, func(person *Person) {
		if person.Player == player {
			digests = computeDigests(file, Person{Player: player, Name: person.Name, Code: person.Code})
		}
	})
	return digests, err
}

// FindRevoked returns the players of this world that revoked describes.
func (r *PersonRegistry) FindRevoked(revoked revocation.Person) (players []world.PlayerID) {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	for _, row := range r.db.store.ListPlayers() {
		person, err := r.getPerson(row.ID)
		if err != nil && (row.Name == "" || r.db.store.ResolvePlayer(row.ID) != row.ID) {
			continue
		}
		if err != nil {
			person = Person{Player: row.ID, Name: row.Name} // The player last joined before worlds had a class.
		}
		isMatch := len(revoked.Digests) == 0 && row.ID == revoked.Player
		for _, digest := range computeDigests(r.db.store, person) {
			isMatch = isMatch || slices.Contains(revoked.Digests, digest)
		}
		if isMatch {
			players = append(players, row.ID)
		}
	}
	return players
}

// ListLegacyDeletions returns the players in file whom a release without a revocation list has deleted.
func ListLegacyDeletions(ctx context.Context, file *store.Store) (players []world.PlayerID, err error) {
	isInClass := map[world.PlayerID]bool{}
	err = store.ScanJSONRecords(ctx, file, kindPerson, func(person *Person) { isInClass[person.Player] = true })
	if err != nil {
		return nil, err
	}
	for _, row := range file.ListPlayers() {
		if row.Name == "" && !row.IsForgotten && !isInClass[row.ID] && file.ResolvePlayer(row.ID) == row.ID {
			players = append(players, row.ID)
		}
	}
	return players, nil
}
