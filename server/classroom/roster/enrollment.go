package roster

import "gatecraft/world/classrules"

// ToEnrollments returns the students as the rows of an enrollment command.
func (r Roster) ToEnrollments() []classrules.Enrollment {
	list := make([]classrules.Enrollment, len(r.Students))
	for i, student := range r.Students {
		list[i] = classrules.Enrollment{
			ID:          student.ID,
			Name:        student.Name,
			Pair:        student.Pair,
			Identifiers: student.Identifiers,
		}
	}
	return list
}
