package classroom

import (
	"errors"
	"fmt"
	"slices"

	"gatecraft/server/classroom/matching"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Partnerships pairs students, who then share submissions. Partners own the same plot or, in a world without
// plots, have the same [Person.Team].
type Partnerships struct {
	db       *database
	settings *settings
	people   *PersonRegistry
	plots    *PlotRegistry
}

// ListPartners returns the others who own the plot of player or, in a world without plots, who are in their team.
func (p *Partnerships) ListPartners(player world.PlayerID) []world.PlayerID {
	p.db.mu.Lock()
	defer p.db.mu.Unlock()
	return p.listPartners(player)
}

func (p *Partnerships) listPartners(player world.PlayerID) (partners []world.PlayerID) {
	if plot := p.plots.getOwnedPlot(player); plot != nil {
		return withoutPlayer(plot.Owners, player)
	}
	person := p.people.findPerson(player)
	if person == nil || person.Team == 0 {
		return nil
	}
	for other := range p.people.iteratePeople() {
		if other.Player != player && other.Team == person.Team {
			partners = append(partners, other.Player)
		}
	}
	slices.Sort(partners)
	return partners
}

// pairWithoutPlots moves mover to the team of host.
func (p *Partnerships) pairWithoutPlots(host, mover world.PlayerID) error {
	for _, player := range []world.PlayerID{host, mover} {
		person, err := p.people.getPerson(player)
		if err != nil {
			return err
		}
		if person.Role != classrules.Student {
			return fmt.Errorf("%s is not a student: only students can be paired", person.Name)
		}
	}
	if host == mover || slices.Contains(p.listPartners(host), mover) {
		return errors.New("they work together already")
	}
	p.joinTeam(host, mover)
	return nil
}

// joinTeam gives mover the team of host, and first gives host a new team if they have none.
func (p *Partnerships) joinTeam(host, mover world.PlayerID) {
	if p.people.findPerson(host).Team == 0 {
		p.settings.LastTeam++
		p.db.putSettings(p.settings)
		p.setTeam(host, p.settings.LastTeam)
	}
	p.setTeam(mover, p.people.findPerson(host).Team)
}

func (p *Partnerships) setTeam(player world.PlayerID, team int) {
	person := *p.people.findPerson(player)
	person.Team = team
	p.people.putPerson(person)
}

// LeaveTeam ends the partnership of player in a world without plots.
func (p *Partnerships) LeaveTeam(player world.PlayerID) error {
	return p.db.update(func() error {
		if len(p.listPartners(player)) == 0 {
			return errors.New("that student has no partner")
		}
		p.setTeam(player, 0)
		return nil
	})
}

// Pair moves mover to the plot of host or, in a world without plots, to their team.
func (p *Partnerships) Pair(host, mover world.PlayerID) error {
	return p.db.update(func() error {
		switch number := p.plots.getPlotNumber(host); {
		case !p.plots.grid.Exists():
			return p.pairWithoutPlots(host, mover)
		case number == classrules.Commons || p.plots.getPlotNumber(mover) == classrules.Commons:
			return errNoPlot
		case number == p.plots.getPlotNumber(mover):
			return errors.New("they have the same plot already")
		default:
			p.plots.addPlotOwner(mover, number)
			return nil
		}
	})
}

// FindLeaver returns who moves when selected is unpaired. That is selected, unless they have no plot to return to and
// their only partner has one.
func (p *Partnerships) FindLeaver(selected world.PlayerID) world.PlayerID {
	p.db.mu.Lock()
	defer p.db.mu.Unlock()
	partners := p.listPartners(selected)
	if len(partners) != 1 || p.plots.findFormerPlot(selected) != classrules.Commons {
		return selected
	}
	if p.plots.findFormerPlot(partners[0]) == classrules.Commons {
		return selected
	}
	return partners[0]
}

// Unpair moves player from a shared plot back to their former plot or, if they had none, to a new one.
// It returns that plot, and whether it is the former one. The work on the shared plot stays there.
func (p *Partnerships) Unpair(player world.PlayerID) (target classrules.PlotNumber, isFormer bool, err error) {
	err = p.db.update(func() error {
		shared := p.plots.getOwnedPlot(player)
		if shared == nil {
			return errNoPlot
		}
		if len(shared.Owners) < 2 {
			return fmt.Errorf("%s has that plot alone", shared.Name)
		}
		target = p.plots.findFormerPlot(player)
		isFormer = target != classrules.Commons
		if !isFormer {
			target = p.plots.getUnusedPlotNumber()
		}
		p.plots.addPlotOwner(player, target)
		return nil
	})
	return target, isFormer, err
}

// formRosterTeams puts each student whom an import has enrolled in the team of the others with the same Pair.
// Students who were enrolled before keep their team.
func (p *Partnerships) formRosterTeams(students []classrules.Enrollment, results []matching.Result) {
	hosts := map[string]world.PlayerID{}
	for i, student := range students {
		isNewlyEnrolled := results[i].Code != ""
		if !results[i].Skipped && (hosts[student.Pair] == 0 || !isNewlyEnrolled) {
			hosts[student.Pair] = results[i].Player
		}
	}
	for i, student := range students {
		host := hosts[student.Pair]
		if student.Pair != "" && results[i].Code != "" && host != results[i].Player {
			p.joinTeam(host, results[i].Player)
		}
	}
}
