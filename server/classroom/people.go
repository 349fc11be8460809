package classroom

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"gatecraft/world"
)

// ErrPersonNotFound means that the class has no such person.
var ErrPersonNotFound = errors.New("there is no such person in this class")

// PersonRegistry owns the people of a class and their personal codes.
type PersonRegistry struct {
	db *database
	// byPlayer has immutable values: a change replaces the pointer.
	byPlayer   map[world.PlayerID]*Person
	byCodeHash map[string]world.PlayerID
	// displayNames is a cache. It is nil after any change of byPlayer.
	displayNames DisplayNames
}

func newPersonRegistry(db *database) *PersonRegistry {
	return &PersonRegistry{db: db, byPlayer: map[world.PlayerID]*Person{}, byCodeHash: map[string]world.PlayerID{}}
}

// GetPerson returns the person of player, or [ErrPersonNotFound].
func (r *PersonRegistry) GetPerson(player world.PlayerID) (Person, error) {
	r.db.mu.Lock()
	defer r.db.mu.Unlock()
	return r.getPerson(player)
}

// ListPeople returns everyone, sorted by name.
func (r *PersonRegistry) ListPeople() []Person {
	r.db.mu.Lock()
	people := make([]Person, 0, len(r.byPlayer))
	for _, person := range r.byPlayer {
		people = append(people, *person)
	}
	r.db.mu.Unlock()
	collator := collate.New(language.Und)
	slices.SortFunc(people, func(a, b Person) int {
		return cmp.Or(collator.CompareString(a.Name, b.Name), cmp.Compare(a.Player, b.Player))
	})
	return people
}

// Mute sets whether player is barred from chat.
func (r *PersonRegistry) Mute(player world.PlayerID, isMuted bool) error {
	return r.updatePerson(player, func(person *Person) { person.Muted = isMuted })
}

// Ban sets whether logins are refused for player, and for new names from their computer.
func (r *PersonRegistry) Ban(player world.PlayerID, isBanned bool) error {
	return r.updatePerson(player, func(person *Person) { person.Banned = isBanned })
}

// RaiseHand records a request for help. A repeated request replaces question and keeps the position in the queue.
func (r *PersonRegistry) RaiseHand(player world.PlayerID, question string, now time.Time) error {
	return r.updatePerson(player, func(person *Person) {
		person.Question = question
		if person.Hand.IsZero() {
			person.Hand = now
		}
	})
}

// LowerHand ends the request for help of player.
func (r *PersonRegistry) LowerHand(player world.PlayerID) error {
	return r.updatePerson(player, func(person *Person) {
		person.Hand = time.Time{}
		person.Question = ""
	})
}

// updatePerson applies edit in a transaction of its own, so its caller must not hold the mutex.
func (r *PersonRegistry) updatePerson(player world.PlayerID, edit func(*Person)) error {
	return r.db.update(func() error {
		person, err := r.getPerson(player)
		if err != nil {
			return err
		}
		edit(&person)
		r.putPerson(person)
		return nil
	})
}

func (r *PersonRegistry) getPerson(player world.PlayerID) (Person, error) {
	if person := r.findPerson(player); person != nil {
		return *person, nil
	}
	return Person{}, ErrPersonNotFound
}

// findPerson returns the person of player, which must not be modified, or nil.
func (r *PersonRegistry) findPerson(player world.PlayerID) *Person { return r.byPlayer[player] }

// iteratePeople yields everyone in no particular order. The values must not be modified.
func (r *PersonRegistry) iteratePeople() iter.Seq[*Person] { return maps.Values(r.byPlayer) }

// putPerson stores person, and records the digests of a name or id that it replaces.
func (r *PersonRegistry) putPerson(person Person) {
	old := r.findPerson(person.Player)
	if old != nil && (old.Name != person.Name || old.ID != person.ID) {
		person.FormerDigests = slices.Compact(slices.Sorted(slices.Values(computeDigests(r.db.store, *old))))
	}
	r.indexPerson(&person)
	putJSON(r.db, kindPerson, int64(person.Player), &person)
}

func (r *PersonRegistry) deletePerson(person Person) {
	r.unindexCodes(&person)
	delete(r.byPlayer, person.Player)
	r.displayNames = nil
	r.db.deleteRecord(kindPerson, int64(person.Player))
}

func (r *PersonRegistry) indexPerson(person *Person) {
	if old := r.findPerson(person.Player); old != nil {
		r.unindexCodes(old)
	}
	r.byPlayer[person.Player] = person
	r.displayNames = nil
	for _, codeHash := range person.listCodes() {
		r.byCodeHash[codeHash] = person.Player
	}
}

func (r *PersonRegistry) unindexCodes(person *Person) {
	for _, codeHash := range person.listCodes() {
		delete(r.byCodeHash, codeHash)
	}
}
