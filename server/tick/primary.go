package tick

import (
	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/world"
)

// Primary is the [Role] of a server that runs the logic and writes the world's file itself.
// A cluster's owner extends it.
type Primary struct {
	Storage
	class *classroom.Class
}

// fileStorage is the [Storage] in a world's file.
type fileStorage struct{ *store.Store }

func (fileStorage) BodySaveTicks() uint32 { return checkpointTicks }

// NewPrimary returns the role that saves to file and enforces the rules of class.
func NewPrimary(file *store.Store, class *classroom.Class) Primary {
	return Primary{Storage: fileStorage{file}, class: class}
}

// BeforeStep sets inputs.Rules to those of the class.
func (p Primary) BeforeStep(inputs *engine.Inputs) { inputs.Rules = p.class.Rules() }

// AfterStep does nothing.
func (Primary) AfterStep(*engine.Changes) {}

// AfterReplication does nothing.
func (Primary) AfterReplication(*engine.Changes) {}

// GetAccount returns the account of the player's plot, or else player itself.
func (p Primary) GetAccount(player world.PlayerID) world.PlayerID {
	if plot := p.class.GetPlot(player); plot != nil {
		return plot.Number.Account()
	}
	return player
}
