package logic

import (
	"gatecraft/internal/spare"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// reservation is the memory that a constructTable needs to adopt all constructs of another.
type reservation struct {
	// wordCount is the size of the arena of the table when the reservation was planned.
	wordCount  int
	arena      kernel.Reservation
	byID       spare.Array[construct]
	accountIDs spare.Array[world.PlayerID]
}

func planReservation(t *constructTable) reservation {
	return reservation{len(t.arena.Words()), t.arena.PlanReservation(), spare.Plan(t.byID), spare.Plan(t.accountIDs)}
}

// allocateFor allocates the memory for the constructs of source, and returns a bound on their ids after adoption.
// It does not use the table that r is for.
func (r *reservation) allocateFor(source *constructTable) (idCount int) {
	idCount = r.wordCount + len(source.byID)
	r.arena.Allocate(source.arena)
	r.byID.Allocate(idCount)
	r.accountIDs.Allocate(idCount)
	return idCount
}

// applyTo gives t the memory.
func (r *reservation) applyTo(t *constructTable) {
	t.arena.Reserve(&r.arena)
	t.byID = r.byID.Replace(t.byID)
	t.accountIDs = r.accountIDs.Replace(t.accountIDs)
}
