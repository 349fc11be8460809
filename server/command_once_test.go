package server_test

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func newEnrollCommand(names ...string) classrules.Command {
	return classrules.Command{ID: rand.Text(), Action: classrules.Enroll, Students: makeEnrollments(names...)}
}

// checkCodes fails unless there are expectedCount cards, each with the working code of its player.
func checkCodes(t testing.TB, class *classroom.Class, cards []classrules.Card, expectedCount int) {
	t.Helper()
	if len(cards) != expectedCount {
		t.Fatalf("there are %d cards, expected %d", len(cards), expectedCount)
	}
	for _, card := range cards {
		if person, found := class.FindByCode(card.Code); !found || person.Player != card.Player {
			t.Errorf("the code of %+v does not work", card)
		}
	}
}

func TestCommandOutcomeSurvivesRestartEncrypted(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	command := newEnrollCommand("Ada", "Bo")
	first := r.runCommand(command)
	r.must(r.Close())
	file, err := os.ReadFile(filepath.Join(r.config.World, store.FileName))
	r.must(err)
	for _, secret := range []string{command.ID, first.Cards[0].Code, first.Cards[1].Code} {
		if bytes.Contains(file, []byte(secret)) {
			t.Errorf("the world file contains %q", secret)
		}
	}
	r.startServer()
	if second := r.runCommand(command); !reflect.DeepEqual(second, first) {
		t.Errorf("the second outcome is %+v, expected %+v", second, first)
	}
	checkCodes(t, r.Class(), first.Cards, 2)

	other, err := r.Do(r.ctx, classrules.Principal{Player: 99, Role: classrules.Teacher}, command)
	if err != nil || other.Cards[0].Code != "" {
		t.Errorf("another author with the same id gets %+v, %v", other, err)
	}
	r.Class().ExpireOutcomes(time.Now().Add(classroom.OutcomeLifetime))
	r.must(r.Close())
	r.startServer()
	if late := r.runCommand(command); late.Cards[0].Code != "" {
		t.Errorf("after expiry the outcome is %+v", late)
	}
	command.ID = "1"
	_, err = r.Do(r.ctx, consolePrincipal, command)
	r.expectErrorContaining(err, "use a random text")
}

func TestConcurrentRepetitionsExecuteOnce(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	command := r.makeCommand(classrules.NewCodes, "Ada")
	command.ID = rand.Text()
	outcomes := make([]classrules.Outcome, 8)
	var senders sync.WaitGroup
	for index := range outcomes {
		senders.Go(func() { outcomes[index], _ = r.Do(r.ctx, consolePrincipal, command) })
	}
	senders.Wait()
	for _, outcome := range outcomes {
		checkCodes(t, r.Class(), outcome.Cards, 1)
	}
}

func TestRepeatedCommandDoesNotOverrideLaterOne(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	freeze := classrules.Command{ID: rand.Text(), Action: classrules.Freeze}
	r.runCommand(freeze)
	r.runCommand(classrules.Command{ID: rand.Text(), Action: classrules.Unfreeze})
	r.runCommand(freeze)
	if r.Class().Rules().Frozen {
		t.Error("the repeated command froze the class again")
	}
}

func TestDeletionRedactsStoredOutcomes(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	enroll := newEnrollCommand("Ada", "Adam")
	r.runCommand(enroll)
	mute := classrules.Command{ID: rand.Text(), Action: classrules.Mute, Name: "Ada"}
	r.runCommand(mute)
	// Once Ada is deleted, this name would find Adam.
	deletion := classrules.Command{ID: rand.Text(), Action: classrules.Delete, Name: "Ada"}
	r.runCommand(deletion)
	r.must(r.Close())
	r.startServer()
	for _, command := range []classrules.Command{mute, deletion} {
		if text := r.runCommand(command).Text; strings.Contains(text, "Ada") {
			t.Errorf("repeating %s gives %q", command.Action, text)
		}
	}
	cards := r.runCommand(enroll).Cards
	checkCodes(t, r.Class(), cards, 1)
	if people := r.Class().ListPeople(); len(people) != 1 || people[0].Muted || cards[0].Name != "Adam" {
		t.Errorf("the class is %+v, and the cards are %+v", people, cards)
	}
}

func TestClientFetchesLostOutcome(t *testing.T) {
	for name, recoverConnection := range map[string]func(*simulatedNetwork){
		"reconnect": func(n *simulatedNetwork) {
			time.Sleep(20 * time.Second)
			n.setFaults(networkFaults{})
		},
		"crash": func(n *simulatedNetwork) { n.crash(time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			runSimulatedNetwork(t, server.Config{Terrain: "classroom"}, func(t *testing.T, n *simulatedNetwork) {
				teacher, host := n.player(n.TeacherLink(), "teacher")
				n.setFaults(networkFaults{mute: host})
				outcomes := make(chan classrules.Outcome, 1)
				go func() {
					outcome, _ := teacher.Do(
						n.ctx,
						classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("Ada", "Bo")},
					)
					outcomes <- outcome
				}()
				time.Sleep(time.Second) // Virtual time.
				laterEdit := teacher.Place(world.Pos{X: 2, Y: 70}, world.Block{Kind: world.Stone})
				time.Sleep(time.Second)
				if !n.Class().HasRoster() {
					t.Fatal("the command was not executed before the outage")
				}
				recoverConnection(n)
				n.must(laterEdit.Wait(n.ctx))
				checkCodes(t, n.Class(), (<-outcomes).Cards, 2)
			})
		})
	}
}

func TestCommandOutcomeSurvivesFailover(t *testing.T) {
	t.Parallel()
	r := startCluster(t, 2, server.Config{Terrain: "classroom"})
	command := newEnrollCommand("Ada", "Bo")
	_, err := r.waitForOwner().Server().Do(r.ctx, consolePrincipal, command)
	r.must(err)
	r.removeNode(r.waitForOwner())
	successor := r.waitForOwner().Server()
	outcome, err := successor.Do(r.ctx, consolePrincipal, command)
	r.must(err)
	checkCodes(t, successor.Class(), outcome.Cards, 2)
}
