// Package matching decides which existing person, if any, each row of a roster describes.
// docs/rosters.md has the rules.
//
// A row matches without a question only if an identifier and the name both agree with exactly one person.
package matching

import (
	"fmt"
	"slices"
	"strings"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Person is someone who is in the class already.
type Person struct {
	Player world.PlayerID
	Identity
}

// Result is the plan for one row: the card to report, and the identifiers to store with the card's ID and Name.
type Result struct {
	classrules.Card
	Identifiers []classrules.Identifier
}

// rowPlan is the state of one row while a roster is planned.
type rowPlan struct {
	Identity
	choice classrules.Choice
	links  []candidateLink
	// certain is set if the only link needs no confirmation.
	certain bool
	// target is the person that the row updates. It is nil for a new student, a skipped row or an open question.
	target   *indexedPerson
	question *classrules.Question
}

type planner struct {
	index personIndex
	rows  []*rowPlan
	// rowOf maps each target to the row that updates it.
	rowOf map[*indexedPerson]*rowPlan
}

// Plan returns a result for each of students, in order. It fails if a choice is not among those that its row offers.
func Plan(students []classrules.Enrollment, people []Person) ([]Result, error) {
	planner := planner{index: newPersonIndex(people), rowOf: map[*indexedPerson]*rowPlan{}}
	for _, student := range students {
		identity := Identity{student.ID, student.Name, student.Identifiers}.normalize()
		planner.rows = append(planner.rows, &rowPlan{Identity: identity, choice: student.Choice})
	}
	planner.linkByIdentifier()
	for _, row := range planner.rows {
		if err := planner.resolveRow(row); err != nil {
			return nil, err
		}
	}
	results := make([]Result, len(planner.rows))
	for i, row := range planner.rows {
		results[i] = planner.buildResult(row)
	}
	return results, nil
}

// linkByIdentifier sets the links of every row, and marks the rows that are certain.
func (p *planner) linkByIdentifier() {
	exactlyMatched := map[*indexedPerson]bool{}
	for _, row := range p.rows {
		row.links = p.index.findByIdentifier(row.Identity)
		for _, link := range row.links {
			exactlyMatched[link.person] = exactlyMatched[link.person] || link.exact && link.sameName
		}
	}
	for _, row := range p.rows {
		row.links = slices.DeleteFunc(
			row.links,
			func(link candidateLink) bool { return !link.exact && exactlyMatched[link.person] },
		)
		row.dropCoincidences()
		for _, link := range row.links {
			link.person.linked = true
		}
		if len(row.links) == 1 && row.links[0].sameName && !row.links[0].person.contradicts(row.getPrimary()) {
			row.certain = true
			row.links[0].person.certainRowCount++
		}
	}
	for _, row := range p.rows {
		row.certain = row.certain && row.links[0].person.certainRowCount == 1
	}
}

// dropCoincidences removes the links that better evidence explains: a number that occurs in two
// numbering schemes, or an e-mail address that siblings share.
func (r *rowPlan) dropCoincidences() {
	hasSameName := slices.ContainsFunc(r.links, func(link candidateLink) bool { return link.sameName })
	hasExactMatch := slices.ContainsFunc(r.links, func(link candidateLink) bool { return link.sameName && link.exact })
	r.links = slices.DeleteFunc(r.links, func(link candidateLink) bool {
		contradicted := link.person.countContradictions(r.Identity) > 0
		switch {
		case link.sameName:
			return !link.exact && hasExactMatch
		case link.exact:
			return contradicted && hasExactMatch
		}
		return hasSameName || contradicted && link.person.ID != r.ID
	})
}

// resolveRow sets the target or the question of row.
func (p *planner) resolveRow(row *rowPlan) error {
	if !row.certain {
		for _, similar := range p.index.findByName(row.Identity) {
			if indexOfPerson(row.links, similar.person) < 0 {
				row.links = append(row.links, similar)
			}
		}
	}
	switch row.choice.Kind {
	case classrules.ChooseSkip:
		return nil
	case classrules.ChooseSame:
		index := slices.IndexFunc(row.links, func(link candidateLink) bool { return link.person.Player == row.choice.Player })
		if index < 0 {
			return fmt.Errorf("person %d is not a candidate for %q: preview the roster again", row.choice.Player, row.Name)
		}
		return p.setTarget(row, row.links[index].person)
	case classrules.ChooseNew, "":
	default:
		return fmt.Errorf("the choice %.32q for %q is invalid: expected same, new or skip", row.choice.Kind, row.Name)
	}
	switch {
	case row.certain: // This includes a repeated import in which ChooseNew has been applied already.
		return p.setTarget(row, row.links[0].person)
	case row.choice.Kind == "" && len(row.links) > 0:
		row.question = p.buildQuestion(row)
	case p.index.isIDTaken(row.Identity):
		return fmt.Errorf("%q cannot be added, since someone else has the id %q: give them another id", row.Name, row.ID)
	}
	return nil
}

func (p *planner) setTarget(row *rowPlan, person *indexedPerson) error {
	if other := p.rowOf[person]; other != nil {
		return fmt.Errorf("%q (%s) and %q (%s) cannot both be the same student as %q: choose again for one of them",
			other.Name, other.ID, row.Name, row.ID, person.Name)
	}
	row.target = person
	p.rowOf[person] = row
	return nil
}

func (p *planner) buildQuestion(row *rowPlan) *classrules.Question {
	question := &classrules.Question{CanAdd: !p.index.isIDTaken(row.Identity)}
	for _, link := range row.links {
		sentences := []string{link.reason}
		if link.person.ID == "" {
			sentences = append(sentences, "They joined by the invite.")
		}
		sentences = append(sentences, describeChanges(link.person.Identity, p.updateIdentity(link.person, row))...)
		question.Candidates = append(question.Candidates, classrules.Candidate{
			Player: link.person.Player, ID: link.person.ID, Name: link.person.Name, Reason: strings.Join(sentences, " "),
		})
	}
	return question
}

func (p *planner) buildResult(row *rowPlan) Result {
	card := classrules.Card{
		ID:       row.ID,
		Name:     row.Name,
		Question: row.question,
		Skipped:  row.choice.Kind == classrules.ChooseSkip,
	}
	if row.target == nil {
		card.New = card.Question == nil && !card.Skipped
		isTaken := func(identifier classrules.Identifier) bool { return p.isHeldByOther(identifier, nil) }
		return Result{card, slices.DeleteFunc(slices.Clone(row.Identifiers), isTaken)}
	}
	updated := p.updateIdentity(row.target, row)
	notes := describeChanges(row.target.Identity, updated)
	if updated.ID != row.ID && strings.TrimLeft(updated.ID, "0") == row.ID {
		notes = append(notes, fmt.Sprintf("The file has the id %s, without its leading zeros.", row.ID))
	}
	for _, similar := range p.index.findByName(row.Identity) {
		if p.rowOf[similar.person] == nil && similar.person.countContradictions(row.Identity) == 0 {
			notes = append(notes, fmt.Sprintf("%s may be the same student: if so, merge the two in the console.",
				DescribePerson(similar.person.Name, similar.person.ID)))
		}
	}
	card.Player = row.target.Player
	card.ID = updated.ID
	card.Note = strings.Join(notes, " ")
	return Result{card, updated.Identifiers}
}

// updateIdentity returns the identity of person once row is applied to it.
func (p *planner) updateIdentity(person *indexedPerson, row *rowPlan) Identity {
	updated := Identity{ID: person.ID, Name: row.Name}
	for _, held := range person.Identifiers {
		if !p.isReassigned(held, row) {
			updated.Identifiers = append(updated.Identifiers, held)
		}
	}
	for _, identifier := range row.Identifiers {
		if !p.isHeldByOther(identifier, person) {
			updated.addIdentifier(identifier)
		}
	}
	offered := row.getPrimary()
	current := updated.getPrimary()
	hasOfferedKey := func(held classrules.Identifier) bool {
		return buildIndexKey(held.Value) == buildIndexKey(offered.Value)
	}
	offeredIndex := slices.IndexFunc(updated.Identifiers, hasOfferedKey)
	isCorrection := areComparable(offered.Kind, current.Kind) && getRank(offered.Kind) == getRank(current.Kind) &&
		!slices.ContainsFunc(person.Identifiers, hasOfferedKey)
	if offeredIndex >= 0 && (current.Value == "" || isCorrection || getRank(offered.Kind) > getRank(current.Kind)) {
		updated.ID = updated.Identifiers[offeredIndex].Value
	}
	if updated.ID == "" {
		updated.ID = row.ID
	}
	return updated
}

// isHeldByOther reports whether identifier stays with someone other than person, whom no row of this roster updates.
func (p *planner) isHeldByOther(identifier classrules.Identifier, person *indexedPerson) bool {
	return slices.ContainsFunc(p.index.byIdentifier[buildIndexKey(identifier.Value)], func(other *indexedPerson) bool {
		return other != person && p.rowOf[other] == nil && other.holds(identifier)
	})
}

// isReassigned reports whether the roster gives an identifier of the target of row to the target of another row.
func (p *planner) isReassigned(identifier classrules.Identifier, row *rowPlan) bool {
	isEqual := func(other classrules.Identifier) bool { return areEqual(other, identifier) }
	if row.certain || slices.ContainsFunc(row.Identifiers, isEqual) {
		return false
	}
	return slices.ContainsFunc(p.rows, func(other *rowPlan) bool {
		return other.target != nil && slices.ContainsFunc(other.Identifiers, isEqual)
	})
}

func describeChanges(before, after Identity) (sentences []string) {
	if before.Name != after.Name {
		sentences = append(sentences, fmt.Sprintf("The name changes from %q to %q.", before.Name, after.Name))
	}
	if before.ID != after.ID && before.ID != "" {
		sentences = append(sentences, fmt.Sprintf("The id changes from %s to %s.", before.ID, after.ID))
	}
	return sentences
}

// DescribePerson returns name followed by id, which tells equal names apart. id is empty for someone on no roster.
func DescribePerson(name, id string) string {
	if id == "" {
		return name + " (not on the roster)"
	}
	return name + " (" + id + ")"
}
