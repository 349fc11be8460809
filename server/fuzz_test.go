package server_test

import (
	"encoding/json"
	"testing"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Any class command is executed or refused, and the class can be opened again afterwards.
func FuzzOrders(f *testing.F) {
	r := startClass(f, makeEnrollments("ada", "bob", "cy")...)
	r.joinStudent("ada")
	for _, spec := range classrules.Actions {
		o := r.makeCommand(spec.Action, []string{"bob", "cy"}[:spec.MinPeople]...)
		o.Lab = "not"
		o.Text = "why"
		o.Role = classrules.Assistant
		o.Students = []classrules.Enrollment{{ID: "d", Name: "Dee", Pair: "p"}}
		text, err := json.Marshal(o)
		r.must(err)
		f.Add(text, uint8(classrules.Teacher), uint8(r.cards["ada"].Player))
	}
	f.Add(
		[]byte(`{"Action":"assign","Lab":"and","Deadline":"9999-12-31T23:59:59-23:00"}`),
		uint8(classrules.Teacher),
		uint8(world.SystemPlayerID),
	)
	f.Add([]byte(`{"Action":"share","Name":"#2"}`), uint8(classrules.Student), uint8(r.cards["ada"].Player))
	f.Fuzz(func(t *testing.T, text []byte, role, player uint8) {
		var o classrules.Command
		if json.Unmarshal(text, &o) != nil || classrules.Role(role) > classrules.Teacher {
			return
		}
		_, _ = r.Do(t.Context(), classrules.Principal{Player: world.PlayerID(player % 8), Role: classrules.Role(role)}, o)
	})
	r.must(r.Close())
	r.ctx = f.Context()
	r.startServer()
}
