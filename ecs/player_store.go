package ecs

import (
	"iter"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"gatecraft/world"
)

// PlayerStore indexes the player entities by player ID. A player who is moving between nodes may briefly have both a
// local and a remote entity.
type PlayerStore struct {
	Player        Accessor[Player]
	Body          Accessor[Body]
	View          Accessor[View]
	MovementInput Accessor[MovementInput]

	entities *arche.World
	byID     map[world.PlayerID]Entity
	builder  generic.Map3[Player, Body, View]

	remoteByID    map[world.PlayerID]Entity
	remoteBuilder generic.Map2[RemotePlayer, LinearMotion]

	localFilter  *generic.Filter2[Player, Body]
	remoteFilter *generic.Filter2[RemotePlayer, LinearMotion]
}

func newPlayerStore(entities *arche.World) *PlayerStore {
	return &PlayerStore{
		Player:        newAccessor[Player](entities),
		Body:          newAccessor[Body](entities),
		View:          newAccessor[View](entities),
		MovementInput: newAccessor[MovementInput](entities),
		entities:      entities,
		byID:          map[world.PlayerID]Entity{},
		builder:       generic.NewMap3[Player, Body, View](entities),
		remoteByID:    map[world.PlayerID]Entity{},
		remoteBuilder: generic.NewMap2[RemotePlayer, LinearMotion](entities),
		localFilter:   generic.NewFilter2[Player, Body](),
		remoteFilter:  generic.NewFilter2[RemotePlayer, LinearMotion](),
	}
}

// Find returns the entity of the player with id, if the avatar is on this node.
func (s *PlayerStore) Find(id world.PlayerID) (entity Entity, found bool) {
	entity, found = s.byID[id]
	return entity, found
}

// Add creates the entity of player, who must have none.
func (s *PlayerStore) Add(player Player, body Body, view View) {
	s.byID[player.Player] = s.builder.NewWith(&player, &body, &view)
}

// Remove removes a player's entity.
func (s *PlayerStore) Remove(entity Entity) {
	delete(s.byID, s.Player.Get(entity).Player)
	s.entities.RemoveEntity(entity)
}

// SetRemote assigns motion to the remote entity of the player with id, which it creates if necessary.
func (s *PlayerStore) SetRemote(id world.PlayerID, motion LinearMotion) {
	entity, found := s.remoteByID[id]
	if !found {
		entity = s.remoteBuilder.New()
		s.remoteByID[id] = entity
	}
	player, current := s.remoteBuilder.Get(entity)
	player.ID = id
	*current = motion
}

// RemoveRemote removes the remote entity of the player with id, if there is one.
func (s *PlayerStore) RemoveRemote(id world.PlayerID) {
	if entity, found := s.remoteByID[id]; found {
		s.entities.RemoveEntity(entity)
		delete(s.remoteByID, id)
	}
}

// ListBodies yields each player once, with the local body or else the remote one at tick. It runs a query.
func (s *PlayerStore) ListBodies(tick uint32) iter.Seq2[world.PlayerID, world.Body] {
	return func(yield func(world.PlayerID, world.Body) bool) {
		local := s.localFilter.Query(s.entities)
		for local.Next() {
			player, body := local.Get()
			if !yield(player.Player, body.Body) {
				local.Close()
				return
			}
		}
		remote := s.remoteFilter.Query(s.entities)
		for remote.Next() {
			player, motion := remote.Get()
			_, isLocal := s.byID[player.ID]
			if !isLocal && !yield(player.ID, motion.GetBodyAt(tick)) {
				remote.Close()
				return
			}
		}
	}
}
