package server_test

import (
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// startClassWithRole starts a class, and returns a client in a role beside the owner of a plot.
func startClassWithRole(t *testing.T, role classrules.Role) (r *classFixture, actor, owner *client.Client) {
	r = startClass(t, makeEnrollments("actor", "owner", "third", "fourth")...)
	owner = r.joinStudent("owner")
	switch role {
	case classrules.Visitor:
		actor = r.joinWith(client.Options{Link: r.Invite(), Name: "guest", Radius: 4})
	case classrules.Teacher:
		actor = r.joinWith(client.Options{Link: r.TeacherLink(), Name: "teacher", Radius: 4})
	default:
		o := r.makeCommand(classrules.SetRole, "actor")
		o.Role = role
		r.runCommand(o)
		actor = r.joinStudent("actor")
	}
	if actor.Role() != role {
		t.Fatalf("the role is %v", actor.Role())
	}
	r.gatherClients(owner, actor)
	return r, actor, owner
}

func forEachRole(t *testing.T, run func(*testing.T, classrules.Role)) {
	t.Parallel()
	for role := range classrules.RoleCount {
		t.Run(role.String(), func(t *testing.T) {
			t.Parallel()
			run(t, role)
		})
	}
}

// In these tables a row's letters are the initials of the roles that may do it.
func isAllowed(initials string, role classrules.Role) bool {
	return strings.Contains(initials, role.String()[:1])
}

func TestCommandPermissionsByRole(t *testing.T) {
	forEachRole(t, func(t *testing.T, role classrules.Role) {
		r, actor, _ := startClassWithRole(t, role)
		rows := []struct {
			roles string
			classrules.Command
		}{
			{
				"sat",
				r.makeCommand(classrules.Help),
			},
			{"sat", r.makeCommand(classrules.Helped)},
			{"sat", r.makeCommand(classrules.Home)},
			// The teacher has no plot to share.
			{
				"sa",
				r.makeCommand(classrules.Show),
			},
			{"sa", r.makeCommand(classrules.Share)},
			{"sa", r.makeCommand(classrules.Unshare)},
			{
				"at",
				r.makeCommand(classrules.Freeze),
			},
			{"at", r.makeCommand(classrules.Unfreeze)},
			{"at", r.makeCommand(classrules.Gather)},
			{"at", r.makeCommand(classrules.SendHome)},
			{
				"at",
				r.makeCommand(classrules.Visit, "owner"),
			},
			{"at", r.makeCommand(classrules.Answer, "owner")},
			{"at", classrules.Command{Action: classrules.Announce, Text: "hello"}},
			{
				"at",
				r.makeCommand(classrules.Mute, "owner"),
			},
			{"at", r.makeCommand(classrules.Unmute, "owner")},
			{"at", r.makeCommand(classrules.ChatOff)},
			{"at", r.makeCommand(classrules.ChatOn)},
			{"at", r.makeCommand(classrules.Kick, "owner")},
			{"t", r.makeCommand(classrules.Ban, "third")},
			{"t", r.makeCommand(classrules.Unban, "third")},
			{
				"t",
				classrules.Command{Action: classrules.Assign, Lab: "half-adder"},
			},
			{"t", r.makeCommand(classrules.Regrade)},
			{"t", classrules.Command{Action: classrules.Unassign, Lab: "half-adder"}},
			{
				"t",
				classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("late")},
			},
			{"t", r.makeCommand(classrules.NewCodes, "third")},
			{"t", r.makeCommand(classrules.SetRole, "third")},
			{"t", r.makeCommand(classrules.Pair, "third", "fourth")},
			{"t", r.makeCommand(classrules.Unpair, "fourth")},
			{"t", r.makeCommand(classrules.Merge, "fourth", "third")},
			{"t", r.makeCommand(classrules.Delete, "fourth")},
		}
		var tried []classrules.Action
		for i, row := range rows {
			if !role.IsStaff() && i%4 == 3 {
				// A new connection has a new rate limit for class commands, so that no refusal here is caused by it.
				options := r.makeJoinOptions(r.cards["actor"].Code)
				if role == classrules.Visitor {
					options.Link = r.Invite()
					options.Name = string(row.Action)
				}
				actor = r.joinWith(options)
			}
			_, err := actor.Do(r.ctx, row.Command)
			tried = append(tried, row.Action)
			if (err == nil) != isAllowed(row.roles, role) || err != nil && !strings.Contains(err.Error(), "only") {
				t.Errorf("%s: %v", row.Action, err)
			}
		}
		for _, spec := range classrules.Actions {
			if !slices.Contains(tried, spec.Action) {
				t.Errorf("the table lacks %s", spec.Action)
			}
		}
	})
}

func TestOperationPermissionsByRoleAndPlot(t *testing.T) {
	forEachRole(t, func(t *testing.T, role classrules.Role) {
		r, actor, owner := startClassWithRole(t, role)
		r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "half-adder"})
		lab := r.waitForLabTemplate(owner, "half-adder")
		foreignPlot := r.getPositionNearGate(owner).Add(world.Pos{X: 20})
		path := foreignPlot.Add(world.Pos{Z: 3})
		common := world.Pos{X: 5, Y: 64, Z: 20}
		r.must(owner.Place(foreignPlot, world.Block{Kind: world.Switch}).Wait(r.ctx))
		r.must(r.joinAsTool().Place(common, world.Block{Kind: world.Switch}).Wait(r.ctx))

		try := func(description, roles string, err error) {
			t.Helper()
			if (err == nil) != isAllowed(roles, role) || err != nil && strings.Contains(err.Error(), "out of") {
				t.Errorf("%s: %v", description, err)
			}
		}
		acts := func(where string, at world.Pos, change, use string) {
			t.Helper()
			beside := at.Add(world.Pos{X: 2})
			try("build "+where, change, actor.Place(beside, world.Block{Kind: world.Wire}).Wait(r.ctx))
			try("break "+where, change, actor.Place(beside, world.Block{}).Wait(r.ctx))
			try("pause "+where, change, actor.Apply(&world.Batch{SpeedChanges: []world.SpeedChange{{Pos: at}}}).Wait(r.ctx))
			try("flip "+where, use, actor.Set(at, true).Wait(r.ctx))
			_, err := actor.Export(r.ctx, world.BoxOf(at, beside))
			try("copy "+where, use, err)
		}
		acts("on a private plot", foreignPlot, "at", "at")
		try("build on a path", "", actor.Place(path, world.Block{Kind: world.Wire}).Wait(r.ctx))
		_, _, err := actor.Probe(nil, []world.Pos{foreignPlot}).Wait(r.ctx)
		try("probe", "at", err)

		_, err = owner.Do(r.ctx, classrules.Command{Action: classrules.Share})
		r.must(err)
		acts("on a public plot", foreignPlot, "at", "sat")
		_, err = owner.Do(r.ctx, classrules.Command{Action: classrules.Share, People: []world.PlayerID{actor.ID()}})
		r.must(err)
		acts("as a guest", foreignPlot, "sat", "sat")
		_, err = actor.CheckLab(r.ctx, lab.ID, lab.Box(lab.Progress.Corner))
		try("check another's lab", "at", err)
		_, err = actor.SubmitLab(r.ctx, lab.ID, lab.Box(lab.Progress.Corner))
		try("hand in another's lab", "", err)

		r.runCommand(classrules.Command{Action: classrules.Freeze})
		try(
			"build while frozen",
			"at",
			actor.Place(foreignPlot.Add(world.Pos{X: 2}), world.Block{Kind: world.Wire}).Wait(r.ctx),
		)
		try("flip while frozen", "at", actor.Set(foreignPlot, false).Wait(r.ctx))
		r.runCommand(classrules.Command{Action: classrules.Unfreeze})
		_, err = owner.Do(r.ctx, classrules.Command{Action: classrules.Unshare})
		r.must(err)
		acts("once it is private again", foreignPlot, "at", "at")

		r.runCommand(classrules.Command{Action: classrules.Gather, People: []world.PlayerID{actor.ID()}})
		acts("on the commons", common, "at", "sat")
		try("teleport", "at", actor.Teleport(common.Add(world.Pos{Y: 5}).BottomCenter()).Wait(r.ctx))
	})
}
