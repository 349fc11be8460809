package protocol

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/codec"
)

// PlayerStatus follows the welcome and the plots, and comes again whenever it changes.
type PlayerStatus classrules.PlayerStatus

func (*PlayerStatus) kind() kind { return kindPlayerStatus }

func (m *PlayerStatus) appendFields(b []byte) []byte {
	for _, flag := range []bool{m.Frozen, m.ChatOff, m.Muted, m.HandRaised} {
		b = codec.AppendBool(b, flag)
	}
	return codec.AppendUint(codec.AppendBytes(codec.AppendUint(b, int(m.Plot)), m.Lab), m.LabRevision)
}

func (m *PlayerStatus) readFields(r *codec.Reader) {
	m.Frozen = r.Bool()
	m.ChatOff = r.Bool()
	m.Muted = r.Bool()
	m.HandRaised = r.Bool()
	m.Plot = readPlotNumber(r)
	m.Lab = r.Text()
	m.LabRevision = r.Uint32()
}

func readPlotNumber(r *codec.Reader) classrules.PlotNumber {
	return classrules.PlotNumber(r.UintBelow(1 << 30))
}

// Plots lists all assigned plots after the welcome, and later those that change.
type Plots struct{ Plots []*classrules.Plot }

func (*Plots) kind() kind { return kindPlots }

func (m *Plots) appendFields(b []byte) []byte {
	b = codec.AppendUint(b, len(m.Plots))
	for _, p := range m.Plots {
		b = codec.AppendBool(codec.AppendBytes(codec.AppendUint(b, int(p.Number)), p.Name), p.Public)
		b = appendPlayers(appendPlayers(b, p.Owners), p.Guests)
		b = codec.AppendBool(b, p.Viewable)
	}
	return b
}

func (m *Plots) readFields(r *codec.Reader) {
	for range r.Count(6) {
		m.Plots = append(m.Plots, &classrules.Plot{
			Number: readPlotNumber(r), Name: r.Text(), Public: r.Bool(),
			Owners: readPlayers(r), Guests: readPlayers(r), Viewable: r.Bool(),
		})
	}
}

func appendPlayers(b []byte, players []world.PlayerID) []byte {
	b = codec.AppendUint(b, len(players))
	for _, id := range players {
		b = codec.AppendUint(b, id)
	}
	return b
}

func readPlayers(r *codec.Reader) (players []world.PlayerID) {
	for range r.Count(1) {
		players = append(players, world.PlayerID(r.Uint32()))
	}
	return players
}
