package quota

import "gatecraft/world"

const (
	// WorkPerDevice is the number of gate evaluations that take as long as compiling one device.
	WorkPerDevice = 64
	// WorkPerStep is the mean work, in gate evaluations, that a meter allows in one step: a few milliseconds.
	WorkPerStep = 20_000 * WorkPerDevice
)

// workMeter limits the mean rate of one kind of work. The cost of a batch is known only once it has
// been applied, so a costly batch delays the next one.
type workMeter struct {
	// paidAt is the time at which all charged work is paid off, in units of 1/WorkPerStep of a step.
	paidAt int64
}

func (m *workMeter) charge(work int64, tick uint32) {
	m.paidAt = max(m.paidAt, int64(tick)*WorkPerStep) + work
}

func (m *workMeter) isOverBudget(tick uint32) bool { return m.paidAt > int64(tick+1)*WorkPerStep }

// WorkLimit bounds the logic work that the batches of one player cause. Flips have their own meter, so that a switch
// responds at once after an edit to a large construct. The zero WorkLimit has no charges.
type WorkLimit struct{ edits, flips workMeter }

// ChargeEdit adds the work, in gate evaluations, that patches or speed changes caused in the step numbered tick.
func (l *WorkLimit) ChargeEdit(work int64, tick uint32) { l.edits.charge(work, tick) }

// ChargeFlips adds the work, in gate evaluations, that flips caused in the step numbered tick.
func (l *WorkLimit) ChargeFlips(work int64, tick uint32) { l.flips.charge(work, tick) }

// MustDelay reports whether batch has to wait for a step after tick.
func (l *WorkLimit) MustDelay(batch *world.Batch, tick uint32) bool {
	return len(batch.Patches)+len(batch.SpeedChanges) > 0 && l.edits.isOverBudget(tick) ||
		len(batch.Flips) > 0 && l.flips.isOverBudget(tick)
}

// WorkLimitTable keeps each player's limit between sessions, so that reconnecting clears no charge.
// The zero WorkLimitTable is empty.
type WorkLimitTable struct{ byPlayer map[world.PlayerID]*WorkLimit }

// GetLimit returns the limit for a new session of player. Each session of [world.SystemPlayerID] has its own.
func (t *WorkLimitTable) GetLimit(player world.PlayerID) *WorkLimit {
	if player == world.SystemPlayerID {
		return &WorkLimit{}
	}
	if t.byPlayer == nil {
		t.byPlayer = map[world.PlayerID]*WorkLimit{}
	}
	if t.byPlayer[player] == nil {
		t.byPlayer[player] = &WorkLimit{}
	}
	return t.byPlayer[player]
}
