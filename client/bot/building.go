package bot

import (
	"slices"
	"time"

	"gatecraft/client"
	"gatecraft/world"
)

// lampTimeout is how long a lamp may show the wrong answer, once the gate has had time to settle, before that is an
// error.
const lampTimeout = 5 * time.Second

// buildTemporarily places design at a human pace, calls use if every block was placed, and removes it again. It does
// nothing if it finds no site. Once the swarm is stopped it removes the blocks without delay.
func (b *Bot) buildTemporarily(design []placement, heights []int32, use func(site []placement)) {
	if !b.waitUntilReady() {
		return
	}
	site, ok := b.reserveSite(design, heights, b.Random)
	if !ok {
		return
	}
	defer b.swarm.reservations.release(site)
	placed := 0
	for ok && placed < len(site) && b.Playing() {
		r := b.Place(site[placed].pos, site[placed].block)
		b.waitRandomly(200*time.Millisecond, 500*time.Millisecond)
		// A block without a result may still be placed, so it is removed too.
		ok = b.Await(r)
		if !isDone(r) || getResult(r) == nil {
			placed++
		}
	}
	if ok && b.Playing() {
		use(site)
	}
	var last *client.Receipt
	for _, p := range slices.Backward(site[:placed]) {
		last = b.Break(p.pos)
		b.waitRandomly(150*time.Millisecond, 350*time.Millisecond)
	}
	if last != nil {
		b.Await(last) // Walking on could take the bot out of reach first.
	}
}

// buildBeam is the yardstick model's building task. The beam is overhead and made of wood, so it obstructs no player
// and affects no circuit.
func buildBeam(b *Bot) {
	along := [...]world.Dir{world.East, world.West, world.South, world.North}[b.Random.IntN(4)]
	design := make([]placement, 3+b.Random.IntN(3))
	at := world.Pos{}
	for i := range design {
		design[i] = placement{at, world.Block{Kind: world.Wood}}
		at = at.Step(along)
	}
	b.buildTemporarily(design, overheadHeights, func([]placement) { b.waitRandomly(time.Second, 3*time.Second) })
}

// gateKinds is every kind whose output the catalogue's truth table gives.
var gateKinds = func() (kinds []world.Kind) {
	for k := range world.KindCount {
		if k.Role() == world.RoleUnary || k.Role() == world.RoleBinary {
			kinds = append(kinds, k)
		}
	}
	return kinds
}()

// newGateDesign returns a lamp, a wire, a gate that faces them, and a switch for each of its inputs in order.
// The lamp comes first, since it alone is solid and can be refused.
func newGateDesign(kind world.Kind) []placement {
	switchBlock := world.Block{Kind: world.Switch}
	design := []placement{
		{world.Pos{Z: -2}, world.Block{Kind: world.Lamp}},
		{world.Pos{Z: -1}, world.Block{Kind: world.Wire}},
		{world.Pos{}, world.Block{Kind: kind, Facing: world.North}},
	}
	if kind.Role() == world.RoleUnary {
		return append(design, placement{world.South.Offset(), switchBlock})
	}
	return append(design, placement{world.West.Offset(), switchBlock}, placement{world.East.Offset(), switchBlock})
}

func runBuilder(b *Bot) {
	if b.Client.LogicInterval() == 0 {
		b.swarm.addNote("the server runs no logic, so the builders checked no lamps")
	}
	for b.Playing() {
		b.WalkTo(b.pickNearbyPosition(b.Feet(), shortTripRadius))
		kind := gateKinds[b.Random.IntN(len(gateKinds))]
		b.buildTemporarily(
			newGateDesign(kind),
			groundHeights,
			func(site []placement) { b.checkGate(kind, site[0].pos, site[3:]) },
		)
	}
}

// checkGate compares lamp with each row of the truth table of kind, in Gray code order, so that each row flips one of
// switches.
func (b *Bot) checkGate(kind world.Kind, lamp world.Pos, switches []placement) {
	previousRow := 0
	for i := range 1 << len(switches) {
		row := i ^ i>>1
		for bit, s := range switches {
			if (row^previousRow)>>bit&1 == 0 {
				continue
			}
			receipt := b.Set(s.pos, row>>bit&1 != 0)
			if !b.Await(receipt) {
				return
			}
		}
		previousRow = row
		// Without this wait, the lamp's level from the previous row could pass the check.
		interval := b.Client.LogicInterval()
		b.Wait(2*interval + overdueThreshold)
		if interval == 0 {
			continue
		}
		expected := kind.Spec().Truth>>row&1 != 0
		resumes := b.Client.Resumes()
		isCorrect := b.WaitFor(lampTimeout, func() bool {
			on, active := b.Client.Signal(lamp)
			return on == expected && !active
		})
		if !b.Playing() || !b.Client.Connected() || b.Client.Resumes() != resumes {
			return // The bot could not see the lamp.
		}
		w := b.swarm.window.Load()
		w.lampChecks.Add(1)
		if !isCorrect {
			w.lampErrors.Add(1)
		}
	}
}
