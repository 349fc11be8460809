package classrules

import "gatecraft/world"

// IdentifierKind is the kind of roster column that an [Identifier] was read from.
type IdentifierKind string

// The identifier kinds. Their values are stored.
const (
	// UnknownID is the kind of an id that was stored without a kind. It is comparable with every kind.
	UnknownID IdentifierKind = ""
	// NumberID is the institution's student number, and PlainID the value of a column that is headed just "ID".
	NumberID   IdentifierKind = "id-number"
	PlainID    IdentifierKind = "id"
	SISID      IdentifierKind = "sis-id"
	EmailID    IdentifierKind = "email"
	UsernameID IdentifierKind = "username"
	// NameID is the name in lower case, which identifies the students of a roster that has no other identifier.
	NameID IdentifierKind = "name"
)

// Identifier is a value by which a later import recognises a student.
type Identifier struct {
	Kind  IdentifierKind `json:"Kind"`
	Value string         `json:"Value"`
}

// Enrollment is a row of a roster.
type Enrollment struct {
	// ID is the primary identifier, which cards and marks show. A new student shares the plot
	// of the other rows with the same Pair, unless it is empty.
	ID   string `json:"ID"`
	Name string `json:"Name"`
	Pair string `json:"Pair"`
	// Identifiers lists every identifier of the row. It may omit ID.
	Identifiers []Identifier `json:"Identifiers,omitempty"`
	// Choice answers the [Question] that a dry run returned for the row.
	Choice Choice `json:"Choice,omitzero"`
}

// ChoiceKind says what to do with an ambiguous row.
type ChoiceKind string

// The choice kinds.
const (
	// ChooseSame applies the row's name and identifiers to an existing person.
	ChooseSame ChoiceKind = "same"
	// ChooseNew adds the row as another student.
	ChooseNew ChoiceKind = "new"
	// ChooseSkip leaves the row out of the import.
	ChooseSkip ChoiceKind = "skip"
)

// Choice is the teacher's answer to a [Question]. Player is a candidate, and is set only with [ChooseSame].
type Choice struct {
	Kind   ChoiceKind     `json:"Kind"`
	Player world.PlayerID `json:"Player,omitempty"`
}

// Question describes an ambiguous row. No row of a roster is imported until every question has a [Choice].
type Question struct {
	Candidates []Candidate `json:"Candidates"`
	// CanAdd is false if [ChooseNew] would give two people the same id.
	CanAdd bool `json:"CanAdd"`
}

// Candidate is an existing person whom a row may describe. ID is empty for someone who is not on the roster.
type Candidate struct {
	Player world.PlayerID `json:"Player"`
	ID     string         `json:"ID"`
	Name   string         `json:"Name"`
	// Reason says in sentences why the person is a candidate, and what choosing them changes.
	Reason string `json:"Reason"`
}

// Card is a person on the roster. Code is set only when it has just been made, since no copy is kept.
type Card struct {
	Player world.PlayerID `json:"Player"`
	ID     string         `json:"ID"`
	Name   string         `json:"Name"`
	New    bool           `json:"New"`
	Code   string         `json:"Code,omitempty"`
	// Note says in sentences what an import changes about an existing person, and names any likely duplicate.
	Note string `json:"Note,omitempty"`
	// Question is set, in a dry run, for an ambiguous row without a choice.
	Question *Question `json:"Question,omitempty"`
	// Skipped is set for a row with the choice [ChooseSkip].
	Skipped bool `json:"Skipped,omitempty"`
}
