package classroom

import (
	"cmp"
	"maps"
	"slices"

	"gatecraft/server/classroom/matching"
	"gatecraft/world/classrules"
)

// Enroll imports a roster: it adds the new students, each with a code and a plot, and updates the names and
// identifiers of the others. It deletes nobody. If an ambiguous row has no choice, it fails and changes
// nothing. With dryRun it only returns the cards, which then include the questions.
func (c *Class) Enroll(students []classrules.Enrollment, dryRun bool) (cards []classrules.Card, err error) {
	err = c.db.update(func() error {
		results, err := planEnrollment(students, c.listMatchablePeople())
		if err != nil {
			return err
		}
		if !dryRun {
			if err := cmp.Or(checkQuestionsAnswered(results), c.db.store.WriteError()); err != nil {
				return err
			}
			c.applyEnrollment(students, results)
		}
		cards = extractCards(results)
		return nil
	})
	return cards, err
}

// applyEnrollment stores results, and fills in the players and codes that it creates.
func (c *Class) applyEnrollment(students []classrules.Enrollment, results []matching.Result) {
	pairPlots := c.findPairPlots(students, results)
	for i, student := range students {
		result := &results[i]
		if result.Skipped {
			continue
		}
		if result.New {
			result.Player = c.db.store.AddPlayer()
		}
		pairPlot := classrules.Commons
		if student.Pair != "" {
			pairPlot = pairPlots[student.Pair]
		}
		result.Code = c.enrollPerson(*result, pairPlot)
		pairPlots[student.Pair] = cmp.Or(pairPlot, c.getPlotNumber(result.Player))
		c.settings.Roster = true
	}
	if !c.grid.Exists() {
		c.formRosterTeams(students, results)
	}
	c.db.putSettings(c.settings)
}

// findPairPlots returns the existing plot of each Pair of students, preferring the plot of someone who is on the
// roster already. Only this roster's pairs count: another may have used the same word for other students.
func (c *Class) findPairPlots(
	students []classrules.Enrollment,
	results []matching.Result,
) map[string]classrules.PlotNumber {
	pairPlots := map[string]classrules.PlotNumber{}
	for _, isOnRoster := range []bool{true, false} {
		for i, student := range students {
			if person := c.findPerson(results[i].Player); person != nil && (person.ID != "") == isOnRoster {
				pairPlots[student.Pair] = cmp.Or(pairPlots[student.Pair], c.getPlotNumber(person.Player))
			}
		}
	}
	return pairPlots
}

// enrollPerson creates or updates the person of result, and returns their code if it made one.
// A student without a plot gets pairPlot or, if that is the commons, a new plot.
// One who joined by the invite and has no partner also moves to pairPlot.
func (c *Class) enrollPerson(result matching.Result, pairPlot classrules.PlotNumber) (code string) {
	person := Person{Player: result.Player}
	if existing := c.findPerson(result.Player); existing != nil {
		person = *existing
	}
	renamed := person.Name != result.Name
	if !renamed && person.ID == result.ID && slices.Equal(person.Identifiers, result.Identifiers) {
		return ""
	}
	isFirstImport := person.ID == ""
	if isFirstImport && person.Role == classrules.Visitor {
		person.Role = classrules.Student
	}
	if person.Code == "" {
		code = generateCode(&person)
	}
	person.setIdentity(matching.Identity{ID: result.ID, Name: result.Name, Identifiers: result.Identifiers})
	c.putPerson(person)
	plot := c.getOwnedPlot(person.Player)
	ownsOtherPlotAlone := plot != nil && len(plot.Owners) == 1 && plot.Number != pairPlot
	switch {
	case isFirstImport && ownsOtherPlotAlone && pairPlot != classrules.Commons:
		c.addPlotOwner(person.Player, pairPlot)
	case plot != nil && renamed:
		c.putPlot(*plot)
	case plot != nil || person.Role != classrules.Student:
	case pairPlot != classrules.Commons:
		c.addPlotOwner(person.Player, pairPlot)
	default:
		c.assignPlot(person.Player)
	}
	return code
}

// listMatchablePeople returns everyone but those who have joined only by the teacher's link.
func (r *PersonRegistry) listMatchablePeople() (people []matching.Person) {
	for _, player := range slices.Sorted(maps.Keys(r.byPlayer)) {
		if person := r.byPlayer[player]; person.Role != classrules.Teacher {
			people = append(people, matching.Person{Player: player, Identity: person.getIdentity()})
		}
	}
	return people
}

// HasRoster reports whether anyone was ever enrolled.
func (c *Class) HasRoster() bool {
	c.db.mu.Lock()
	defer c.db.mu.Unlock()
	return c.settings.Roster
}
