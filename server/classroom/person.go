package classroom

import (
	"time"

	"gatecraft/server/classroom/matching"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Person is anyone who is on the roster or has joined with a name.
type Person struct {
	Player world.PlayerID `json:"Player"`
	Name   string         `json:"Name"`
	// ID is from the roster, and is empty for anyone else. It is never sent to a student.
	ID string `json:"ID,omitempty"`
	// Identifiers has all that rosters have identified the person by. A record may have an ID and none of these.
	Identifiers []classrules.Identifier `json:"Identifiers,omitempty"`
	// Role is the role that the personal code or the invite grants. Teacher
	// marks a person who has joined only by the teacher's link, and gives no right.
	Role classrules.Role `json:"Role"`
	// Code is the hash of the personal code, and Device the hash of the key of the last computer used.
	Code   string `json:"Code,omitempty"`
	Device string `json:"Device,omitempty"`
	Banned bool   `json:"Banned,omitempty"`
	Muted  bool   `json:"Muted,omitempty"`
	// MergedCodes has the hashes of the codes of entries that were merged into this one. They work until Code is replaced.
	MergedCodes []string `json:"MergedCodes,omitempty"`
	// FormerDigests recognize the person in copies of the world from before a change of Name or ID.
	FormerDigests []string `json:"FormerDigests,omitempty"`
	// Team is shared by partners in a world without plots, and is otherwise 0.
	Team int `json:"Team,omitempty"`
	// Joined is the time of the last login, or zero.
	Joined time.Time `json:"Joined,omitzero"`
	// Hand is when the person asked for help, with Question, or zero.
	Hand     time.Time `json:"Hand,omitzero"`
	Question string    `json:"Question,omitempty"`
}

// HasSameAccess reports whether p and earlier have the same role, code and ban.
func (p Person) HasSameAccess(earlier Person) bool {
	return p.Role == earlier.Role && p.Code == earlier.Code && p.Banned == earlier.Banned
}

// listCodes returns the hashes of all codes that admit the person.
func (p Person) listCodes() []string {
	if p.Code == "" {
		return nil
	}
	return append([]string{p.Code}, p.MergedCodes...)
}

func (p Person) getIdentity() matching.Identity {
	return matching.Identity{ID: p.ID, Name: p.Name, Identifiers: p.Identifiers}
}

func (p *Person) setIdentity(identity matching.Identity) {
	p.ID = identity.ID
	p.Name = identity.Name
	p.Identifiers = identity.Identifiers
}
