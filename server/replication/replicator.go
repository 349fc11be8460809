// Package replication keeps every client's copy of the world up to date. It reads the changes of
// each step, and nothing else, and turns them into messages and datagrams for each viewer.
package replication

import (
	"cmp"
	"slices"

	"gatecraft/engine"
	"gatecraft/net/conit"
	"gatecraft/net/interest"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Replicator holds what each viewer has been sent. One goroutine owns it and its viewers.
type Replicator struct {
	AvatarTable
	controller *conit.Controller
	// boundScale scales all bounds in this tick.
	boundScale conit.BoundScale
	scheduler  sendScheduler

	// rules decide how much of each plot a viewer is sent.
	rules   *classrules.Rules
	columns map[world.ColumnPos]*column
	// viewers is in order of player ids.
	viewers []*Viewer
	byID    map[world.PlayerID]*Viewer

	finder interest.Finder
	// pointAvatars has the avatar of each element of points.
	pointAvatars []*Avatar
	points       []interest.Point
	// searchedGeneration is the generation of the local avatars when neighbours were last found.
	searchedGeneration uint32
	// scratch is scratch space for merging one viewer's subscriptions.
	scratch []clientAvatarSubscription
}

// Config chooses the bounds. The zero Config is the default.
type Config struct {
	Policy conit.Policy
	// Budget is in bytes a second, for signals and avatars to all viewers together.
	Budget float64
}

// New returns a replicator without viewers.
func New(config Config) *Replicator {
	r := &Replicator{
		rules:   &classrules.Rules{},
		columns: map[world.ColumnPos]*column{},
		byID:    map[world.PlayerID]*Viewer{},
	}
	r.controller = conit.NewController(config.Policy, config.Budget)
	r.finder.Everyone = config.Policy == conit.Zero
	return r
}

// Add returns the viewer of a player who joins in the coming step, and whose client is reached through sender.
func (r *Replicator) Add(join engine.Join, name string, sender Sender) *Viewer {
	v := &Viewer{
		sender: sender, principal: join.Principal(), radius: join.Radius, centre: join.Body.Feet.Column(),
		loadedColumns: map[world.ColumnPos]*column{}, sentNames: map[world.PlayerID]string{},
		lastAck: ClientAck{Checksum: protocol.Checksum(join.Body)},
	}
	v.viewer = v
	r.insertLocal(
		&v.Avatar,
		&Profile{Player: join.Player, Name: name, Radius: join.Radius, Staff: join.Role.IsStaff()},
		join.Body,
	)
	i, _ := slices.BinarySearchFunc(r.viewers, v.id, compareID)
	r.viewers = slices.Insert(r.viewers, i, v)
	r.byID[v.id] = v
	return v
}

// Remove forgets a viewer whose player leaves in the coming step.
func (r *Replicator) Remove(v *Viewer) {
	for _, c := range v.loadedColumns {
		delete(c.holders, v)
	}
	delete(r.byID, v.id)
	i, _ := slices.BinarySearchFunc(r.viewers, v.id, compareID)
	r.viewers = slices.Delete(r.viewers, i, i+1)
	r.RemoveVisitor(&v.Avatar)
	// Unused capacity in other viewers' lists may still point at v, and must not keep what v references alive.
	*v = Viewer{}
}

func compareID(v *Viewer, id world.PlayerID) int { return cmp.Compare(v.id, id) }

// Step applies changes, and sends each viewer the updates that are due.
func (r *Replicator) Step(changes *engine.Changes) {
	r.tick = changes.Tick
	r.boundScale = r.controller.BoundScale()
	r.scheduler.beginTick(r.tick, r.boundScale)
	r.applyRules(changes)
	r.applyColumnChanges(changes)
	r.applySignals(changes.Signals)
	r.applyAvatarMoves(changes.Avatars)
	r.findNeighbours()
	for _, v := range r.viewers {
		r.sendColumns(v)
		r.scheduler.scheduleUpdates(v)
		v.flush()
	}
	r.controller.Observe(r.scheduler.finishTick())
}

// RecordSlowTick tells the policy that the last tick took too long.
func (r *Replicator) RecordSlowTick() { r.controller.RecordSlowTick() }

// BoundScale returns the scale on all bounds in the last step.
func (r *Replicator) BoundScale() conit.BoundScale { return r.boundScale }

// Viewers returns the number of viewers.
func (r *Replicator) Viewers() int { return len(r.viewers) }

// SendChat sends text from speaker to the viewer with the id to or, if that is 0, to all. It skips viewers that do not
// see speaker or whose backlog is full.
func (r *Replicator) SendChat(speaker, to world.PlayerID, text string) {
	for _, v := range r.viewers {
		if (to == 0 || to == v.id) && v.Sees(speaker) && v.backlog() <= sendBacklog {
			r.scheduler.enqueueNear(v, NewMessage(&protocol.Chat{From: v.sentNames[speaker], Text: text}))
		}
	}
}
