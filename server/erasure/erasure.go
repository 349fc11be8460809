// Package erasure has the steps that remove a person from one world file: [Plan], [ForgetPerson] and [EraseWork].
//
// A running server and an offline edit of a backup take the same steps. Each can be repeated after a crash.
package erasure

import (
	"context"
	"errors"
	"slices"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Plan returns the record that begins player's erasure. labLabels are those of the teacher's own labs.
func Plan(class *classroom.Class, player world.PlayerID, labLabels []string) history.Erasure {
	erasure := history.Erasure{Player: player, LabLabels: labLabels}
	if !class.Rules().Grid.Exists() {
		erasure.Partners = class.ListPartners(player)
	}
	for number, plot := range class.Rules().Plots {
		if slices.Contains(plot.Owners, player) || slices.Contains(plot.Guests, player) {
			erasure.Plots = append(erasure.Plots, number)
		}
	}
	return erasure
}

// ForgetPerson removes player from the class and from the players table. After a crash, either may be done already.
func ForgetPerson(file *store.Store, class *classroom.Class, player world.PlayerID) error {
	if err := class.Delete(player); err != nil && !errors.Is(err, classroom.ErrPersonNotFound) {
		return err
	}
	file.ForgetPlayer(player)
	return nil
}

// EraseWork removes the edits and labels of a forgotten person, and clears the plots that nobody else uses.
func EraseWork(ctx context.Context, log *history.History, class *classroom.Class, erasure history.Erasure) error {
	plots := class.Rules().Plots
	emptied := slices.DeleteFunc(slices.Clone(erasure.Plots), func(number classrules.PlotNumber) bool {
		return len(plots[number].Owners)+len(plots[number].Guests) > 0
	})
	// A copy of the world can have the erasures of several partners pending at once.
	remainingPartners := slices.DeleteFunc(slices.Clone(erasure.Partners), func(partner world.PlayerID) bool {
		_, err := class.GetPerson(partner)
		return err != nil
	})
	builtIn, err := catalog.LoadBuiltIn()
	if err != nil {
		return err
	}
	return log.Erase(ctx, erasure.Player, emptied, remainingPartners, history.LabelPolicy{
		LabLabels:         append(ListLabLabels(builtIn), erasure.LabLabels...),
		RedactSubmissions: class.RedactLabels,
	})
}

// ListLabLabels returns the distinct labels that the labs of course lay out or require.
func ListLabLabels(course lab.Course) (labels []string) {
	for _, entry := range course {
		view := entry.StudentView()
		for _, pin := range slices.Concat(view.Inputs, view.Outputs) {
			labels = append(labels, pin.Name)
		}
		for _, block := range view.Start().Palette {
			if block.Label != "" {
				labels = append(labels, block.Label)
			}
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}
