// Package teleport plans where the class commands home, gather, send-home and visit move the players.
//
// It only computes destinations: the caller passes them to the tick loop.
package teleport

import (
	"errors"
	"slices"
	"time"

	"gatecraft/engine"
	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/terrain"
	"gatecraft/world"
)

// spacing is the distance, in blocks, between players who are moved next to each other. It keeps their names legible.
const spacing = 2

// gateLook faces north and slightly down, into a plot.
var gateLook = world.LookAlong(world.Vec{Y: -0.3, Z: -1})

// Destination is where one player is moved to.
type Destination struct {
	Player world.PlayerID
	Feet   world.Pos
	Look   world.Look
}

// ToAction returns the engine's action that moves the player to d, or above it if it is solid.
func (d Destination) ToAction() engine.Teleport {
	return engine.Teleport{Player: d.Player, Feet: d.Feet.BottomCenter(), Look: &d.Look, AvoidSolids: true}
}

// ToBody returns the body of a player who stands at d.
func (d Destination) ToBody() world.Body {
	return world.Body{Feet: d.Feet.BottomCenter(), Look: d.Look, OnGround: true}
}

// Planner computes destinations in one world. It is safe for concurrent use.
type Planner struct {
	class     *classroom.Class
	generator *terrain.Generator
}

// NewPlanner returns the planner of the world that has class and the terrain of generator.
func NewPlanner(class *classroom.Class, generator *terrain.Generator) Planner {
	return Planner{class, generator}
}

// PlanHome returns the gate of player's plot, or the spawn point if player has no plot.
func (p Planner) PlanHome(player world.PlayerID) Destination {
	if plot := p.class.GetPlot(player); plot != nil {
		return Destination{Player: player, Feet: p.generator.Plots().Gate(plot.Number), Look: gateLook}
	}
	feet, look := p.generator.Spawn()
	return Destination{Player: player, Feet: feet, Look: look}
}

// PlanLabSite returns the site of target on player's plot. If there is none or target is nil, it is [Planner.PlanHome].
func (p Planner) PlanLabSite(player world.PlayerID, target *lab.Lab) Destination {
	destination := p.PlanHome(player)
	if target == nil || p.class.GetPlot(player) == nil {
		return destination
	}
	view := target.StudentView()
	if progress := p.class.GetProgress(player, view.ID); progress.Started {
		offset := world.Pos{X: view.Size.X / 2, Y: 1, Z: min(view.Size.Z, world.Reach*3/4)}
		destination.Feet = progress.Corner.Add(offset)
	}
	return destination
}

// PlanGather arranges players around the avatar of sender, or around the spawn point if sender is not in online.
func (p Planner) PlanGather(
	online []classroom.OnlinePlayer, sender world.PlayerID, players []world.PlayerID,
) []Destination {
	center := p.PlanHome(world.SystemPlayerID).Feet
	if presence, isOnline := FindPresence(online, sender); isOnline {
		center = presence.Body.Feet.Block()
	}
	offsets := world.GetColumnOffsets(world.MaxViewRadius)[1:] // The first offset is the center itself.
	destinations := make([]Destination, len(players))
	for index, player := range players {
		offset := offsets[index%len(offsets)]
		feet := center.Add(world.Pos{X: spacing * offset.X, Z: spacing * offset.Z})
		look := world.LookAlong(center.Center().Sub(feet.Center()))
		destinations[index] = Destination{Player: player, Feet: feet, Look: look}
	}
	return destinations
}

// PlanVisit moves visitor next to the avatar of host, or to the home of host if host is not in online.
func (p Planner) PlanVisit(online []classroom.OnlinePlayer, visitor, host world.PlayerID) Destination {
	destination := p.PlanHome(host)
	if presence, isOnline := FindPresence(online, host); isOnline {
		destination.Feet = presence.Body.Feet.Block().Add(world.Pos{X: spacing})
		destination.Look = presence.Body.Look
	}
	destination.Player = visitor
	return destination
}

// FindLongestWaiting returns the person in online whose hand has been raised for the longest time.
func (p Planner) FindLongestWaiting(online []classroom.OnlinePlayer) (classroom.Person, error) {
	var longest classroom.Person
	earliest := time.Now()
	for _, presence := range online {
		person, err := p.class.GetPerson(presence.Player)
		if err == nil && !person.Hand.IsZero() && person.Hand.Before(earliest) {
			longest = person
			earliest = person.Hand
		}
	}
	if longest.Player == 0 {
		return longest, errors.New("nobody is waiting for help: name whom to visit")
	}
	return longest, nil
}

// SelectPlayers returns those of named who are in online or, if named is empty, all in online but the staff.
func SelectPlayers(online []classroom.OnlinePlayer, named []world.PlayerID) (selected []world.PlayerID) {
	for _, presence := range online {
		if len(named) == 0 && !presence.Role.IsStaff() || slices.Contains(named, presence.Player) {
			selected = append(selected, presence.Player)
		}
	}
	return selected
}

// FindPresence returns the entry of player in online.
func FindPresence(
	online []classroom.OnlinePlayer,
	player world.PlayerID,
) (presence classroom.OnlinePlayer, found bool) {
	index := slices.IndexFunc(online, func(candidate classroom.OnlinePlayer) bool { return candidate.Player == player })
	if index < 0 {
		return presence, false
	}
	return online[index], true
}
