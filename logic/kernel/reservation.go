package kernel

import "gatecraft/internal/spare"

// Reservation is the memory that an [Arena] needs to adopt all constructs of another.
type Reservation struct {
	wordCount   int
	words       spare.Array[Word]
	ruleIndexes spare.Array[uint32]
}

// PlanReservation returns a Reservation for a, which has no memory yet.
func (a *Arena) PlanReservation() Reservation {
	return Reservation{len(a.words), spare.Plan(a.words), spare.Plan(a.ruleIndexes)}
}

// Allocate allocates the memory for the constructs of source. It does not use the Arena that r is for.
func (r *Reservation) Allocate(source *Arena) {
	r.words.Allocate(r.wordCount + len(source.words))
	r.ruleIndexes.Allocate(r.wordCount + len(source.words))
}

// Reserve gives a the memory of reservation.
func (a *Arena) Reserve(reservation *Reservation) {
	a.words = reservation.words.Replace(a.words)
	a.ruleIndexes = reservation.ruleIndexes.Replace(a.ruleIndexes)
}
