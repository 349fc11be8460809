package server_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestClusterSharesCircuitAcrossNodes(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 3, server.Config{})
	players := []*client.Client{r.join("a"), r.join("b"), r.join("c")}
	nodes := map[string]bool{}
	for _, c := range players {
		nodes[c.Address()] = true
		r.waitUntil(c, "the others", func() bool { return len(c.Players()) == 2 })
	}
	if len(nodes) != 3 {
		t.Fatalf("three players are on the nodes %v", nodes)
	}
	turn := 0
	for pos, block := range r.parseBatch(inverterBlueprint, switchPosition).Blocks {
		c := players[turn%3]
		r.must(c.Place(pos, block).Wait(r.ctx))
		turn++
		if c.Block(pos).Kind != block.Kind {
			t.Errorf("%s was told of its %v before it was sent it", c.Name(), block.Kind)
		}
	}
	for i, lit := range []bool{true, false, true} {
		for _, c := range players {
			r.waitUntil(
				c,
				"the lamp",
				func() bool { return c.Block(lampPosition).Kind == world.Lamp && c.Lit(lampPosition) == lit },
			)
		}
		r.must(players[i].Flip(switchPosition).Wait(r.ctx))
	}
	r.must(players[1].Say("hello"))
	r.waitForMessage(players[2], "hello")

	// The checks that depend on avatars hold for the players of any node.
	class := &classFixture{fixture: r.fixture}
	walkForward(players[0], world.KeyForward, 10)
	for _, c := range players {
		stone := world.Block{Kind: world.Stone}
		class.expectErrorContaining(c.Place(world.Pos{Y: 70 + world.Reach}, stone).Wait(r.ctx), "out of reach")
		class.expectErrorContaining(c.Place(c.Body().Feet.Block(), stone).Wait(r.ctx), "someone is standing")
		r.waitUntil(c, "the walker", func() bool {
			return c == players[0] ||
				slices.ContainsFunc(
					c.Players(),
					func(p client.Player) bool { return p.Feet.Sub(players[0].Body().Feet.Vec()).Length() < 0.02 },
				)
		})
		class.expectErrorContaining(c.Place(players[0].Body().Feet.Block(), stone).Wait(r.ctx), "someone is standing")
	}
	r.waitForEqualHashes()
}

func TestClusterReplicatesLargePaste(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 3, server.Config{})
	var w world.BatchBuilder
	box := world.BoxOf(world.Pos{X: -70, Y: 70, Z: -70}, world.Pos{X: 70, Y: 110, Z: 70})
	random := rand.New(rand.NewPCG(1, 2))
	for pos := range box.Positions {
		w.Set(pos, world.Block{Kind: []world.Kind{world.Stone, world.Dirt, world.Grass, world.Sand}[random.IntN(4)]})
	}
	pasted := w.Batch()
	r.must(r.getNodeFixture(r.nodes[1]).joinAsTool().Apply(pasted).Wait(r.ctx))
	exported, err := r.getNodeFixture(r.nodes[2]).joinAsTool().Export(r.ctx, box)
	r.must(err)
	for pos, block := range pasted.Blocks {
		if exported.At(pos) != block {
			t.Fatalf("%v at %v came back as %v", block.Kind, pos, exported.At(pos).Kind)
		}
	}
	r.waitForEqualHashes()
}

func TestClusterSurvivesReplacingAllNodes(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{})
	players := []*client.Client{r.join("a"), r.join("b")}
	r.paste(players[0], inverterBlueprint, switchPosition)
	walkForward(players[1], world.KeyForward, 10)
	r.waitForAvatarAt(players[0], players[1])
	stood := players[1].Body().Feet
	var receipts []*client.Receipt
	build := func() {
		for _, c := range players {
			for range 10 {
				receipts = append(
					receipts,
					c.Place(world.Pos{X: int32(len(receipts) % 20), Y: 70 + int32(len(receipts)/20)}, world.Block{Kind: world.Stone}),
				)
			}
		}
	}
	for range 2 {
		r.addNode(t.TempDir())
		build()
		r.removeNode(r.waitForOwner())
		build()
		r.waitForOwner()
	}
	r.broker.Restart(t)
	build()
	for _, receipt := range receipts {
		r.must(receipt.Wait(r.ctx))
	}
	r.must(players[0].Flip(switchPosition).Wait(r.ctx))
	for _, c := range players {
		r.waitUntil(c, "the lamp", func() bool {
			return c.Block(lampPosition).Kind == world.Lamp && c.Lit(switchPosition) && !c.Lit(lampPosition)
		})
	}
	if now := players[1].Body().Feet; now != stood {
		t.Errorf("a player who stood at %v is now at %v", stood, now)
	}
	r.waitForEqualHashes()

	last := r.nodes[0]
	r.removeNode(last)
	file, _, err := store.Open(r.ctx, last.dir, nil)
	r.must(err)
	logged := 0
	r.must(file.ScanBatchRange(r.ctx, 1, 1<<30, func(store.LoggedBatch) { logged++ }))
	r.must(file.Close())
	if logged != len(receipts)+2 {
		t.Errorf("%d edits are in the log, and %d were made", logged, len(receipts)+2)
	}
	r.must(worlddir.Verify(r.ctx, last.dir))
}

func TestNodeRejoinsUnlessDirectoryDiverged(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{})
	away := r.nodes[1]
	r.removeNode(away)
	_, err := worlddir.EnrollOffline(r.ctx, away.dir, makeEnrollments("Ada"), false)
	(&classFixture{fixture: r.fixture}).expectErrorContaining(err, "a cluster's node")
	r.paste(r.joinAsTool(), inverterBlueprint, switchPosition)
	away = r.addNode(away.dir)
	r.waitForEqualHashes()
	r.removeNode(away)

	config := r.config
	config.World = away.dir
	alone, err := server.Start(r.ctx, config)
	r.must(err)
	r.must(alone.Close())
	before, err := store.ComputeHash(r.ctx, away.dir)
	r.must(err)
	_, err = r.tryAddNode(away.dir)
	(&classFixture{fixture: r.fixture}).expectErrorContaining(err, "changed outside it")
	if after, err := store.ComputeHash(r.ctx, away.dir); err != nil || after != before {
		t.Errorf("the refused world has changed, or %v", err)
	}
}

func TestClassCommandsWorkOnEveryNode(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{Terrain: "classroom"})
	first, second := r.nodes[0], r.nodes[1]
	class := &classFixture{r.fixture, map[string]classrules.Card{}}
	teacher := r.getNodeFixture(second).joinAsTool()
	command := func(o classrules.Command) classrules.Outcome {
		t.Helper()
		outcome, err := teacher.Do(r.ctx, o)
		r.must(err)
		return outcome
	}
	cards := command(classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("Ada", "Ben")}).Cards
	for _, card := range cards {
		class.cards[card.ID] = card
	}
	ada := class.joinStudent("Ada")
	ben := class.joinStudent("Ben")
	if r.findNodeOf(ben) != second {
		t.Fatal("both students are on the owner")
	}

	// A lab in any node's directory can be assigned.
	r.getNodeFixture(second).writeLab(secretLab)
	command(classrules.Command{Action: classrules.Assign, Lab: "copy"})
	view := class.waitForLabTemplate(ben, "copy")
	report, err := ben.SubmitLab(r.ctx, "copy", view.Box(view.Progress.Corner))
	r.must(err)
	if report.Passed || report.Receipt == nil {
		t.Errorf("an empty plot gives %+v", report)
	}
	class.gatherClients(ada, ben)
	r.waitUntil(ben, "the move", func() bool { return ben.Body().Feet.Vec().Sub(ada.Body().Feet.Vec()).Length() < 4 })
	class.expectErrorContaining(
		ben.Place(class.getPositionNearGate(ada).Add(world.Pos{Y: 5}), world.Block{Kind: world.Stone}).Wait(r.ctx),
		"Ada",
	)

	request, err := http.NewRequestWithContext(
		r.ctx,
		http.MethodGet,
		strings.TrimSuffix(second.Server().MetricsURL(), "metrics")+"class",
		nil,
	)
	r.must(err)
	expectedValues := map[string]int{r.Invite().Code: http.StatusUnauthorized, r.TeacherLink().Code: http.StatusOK}
	for key, expected := range expectedValues {
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		r.must(err)
		page, err := io.ReadAll(response.Body)
		r.must(errors.Join(err, response.Body.Close()))
		if response.StatusCode != expected || strings.Contains(string(page), "Ben") != (expected == http.StatusOK) {
			t.Errorf("the follower's console answers %s, not %d", response.Status, expected)
		}
	}

	// The lab outlasts its file's node, and a deletion reaches every file.
	third := r.addNode(t.TempDir())
	r.removeNode(second)
	r.removeNode(first)
	r.waitForOwner()
	if third.Server().Labs().Find("copy") == nil {
		t.Error("the new owner lacks the lab")
	}
	fourth := r.addNode(t.TempDir())
	r.waitUntil(
		ben,
		"a connection",
		func() bool { return ben.Connected() && ben.Address() != first.Server().Invite().Address },
	)
	_, err = ben.Labs(r.ctx)
	r.must(err)
	command(class.makeCommand(classrules.Delete, "Ben"))
	class.expectClosed(ben, protocol.Kicked)
	r.waitUntil(nil, "the follower to forget", func() bool {
		return !slices.ContainsFunc([]string{"", "-wal"}, func(suffix string) bool {
			data, _ := os.ReadFile(filepath.Join(fourth.dir, store.FileName+suffix))
			return bytes.Contains(data, []byte(`"Ben"`))
		})
	})
	r.waitForEqualHashes()
}

func TestPlacementBalancesNodes(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 3, server.Config{MaxPlayers: 3})
	counts := map[*testNode]int{}
	for i := range 9 {
		c := r.getNodeFixture(r.nodes[2]).
			joinWith(client.Options{Link: r.nodes[2].Server().Invite(), Name: fmt.Sprint("p", i), Radius: 1})
		counts[r.findNodeOf(c)]++
		if counts[r.findNodeOf(c)] > i/3+1 {
			t.Fatalf("player %d joined a node that had more than another", i)
		}
	}
	_, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "late"})
	(&classFixture{fixture: r.fixture}).expectErrorContaining(err, "full")
}
