package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/planblame/planblame/e2e/fakecloud"
)

// A scenario is a stack that was applied, something that happened to it since,
// and the right judgement of the next plan.
type scenario struct {
	name string
	// config names the stored case whose base this starts from, or a folder of
	// this package as testdata/NAME. dir is the folder within it to plan.
	config, dir string
	// google is the provider's version at the base.
	google string
	// quirks are in force from the start.
	quirks []*fakecloud.Quirk
	// setUp, if any, finishes the base before it is applied.
	setUp func(*stack)
	// event, if any, edits, upgrades, or changes the cloud.
	event func(*stack)
	want  []judgement
}

// A judgement is the part of a reported change that a scenario fixes.
type judgement struct{ Address, Action, Verdict, Cause, Root string }

// stage returns the scenario ready to plan: HEAD~1 was applied, and HEAD holds
// the event, or nothing when that left the files alone.
func stage(t *testing.T, sc *scenario, engine string) *stack {
	t.Helper()
	s := applied(t, sc, engine)
	s.advance(sc)
	return s
}

// advance lets the scenario's event happen, and commits.
func (s *stack) advance(sc *scenario) {
	s.t.Helper()
	if sc.event != nil {
		sc.event(s)
	}
	s.commit("Carry on")
}

// applied returns the scenario's base: initialised, applied and committed.
func applied(t *testing.T, sc *scenario, engine string) *stack {
	t.Helper()
	s := newStack(t, engine)
	s.copyBase(sc)
	s.dir = filepath.Join(s.root, sc.dir)
	s.cloud.SetQuirks(sc.quirks...)
	if sc.setUp != nil {
		sc.setUp(s)
	}
	s.useGoogle(sc.google)
	s.applyOnce(sc.name + " " + engine)
	s.commit("Build the stack")
	return s
}

// copyBase leaves out a case's lock file, which holds for one engine and one build of the provider.
func (s *stack) copyBase(sc *scenario) {
	s.t.Helper()
	folder := caseBase(sc.config)
	if strings.HasPrefix(sc.config, "testdata/") {
		folder = sc.config
	}
	s.check(os.CopyFS(s.root, os.DirFS(folder)))
	s.check(os.RemoveAll(filepath.Join(s.root, lockFile)))
}

func caseBase(name string) string { return filepath.Join("..", "testdata", "cases", name, "base") }

// An outcome is what applying a base left behind.
type outcome struct {
	sync.Mutex
	state   string
	objects map[string]fakecloud.Object
}

var outcomes sync.Map

// applyOnce applies for the first stack with this key, and gives later ones a
// copy of its state and cloud, which saves seconds for each.
func (s *stack) applyOnce(key string) {
	s.t.Helper()
	entry, _ := outcomes.LoadOrStore(key, new(outcome))
	o := entry.(*outcome)
	o.Lock()
	defer o.Unlock()
	if o.state == "" {
		s.apply()
		o.state, o.objects = s.read(stateFile), s.cloud.Objects()
		return
	}
	s.write(stateFile, o.state)
	for path, object := range o.objects {
		s.cloud.Put(path, object)
	}
}

// actions returns what stack.plan gives for the staged scenario.
func (sc *scenario) actions() map[string]string {
	actions := map[string]string{}
	for _, j := range sc.want {
		actions[j.Address] = j.Action
	}
	return actions
}

// blocked returns the addresses that the default gate stops.
func (sc *scenario) blocked() []string {
	var addresses []string
	for _, j := range sc.want {
		destroys := j.Action == "replace" || j.Action == "delete"
		holdsNothing := strings.HasPrefix(j.Address, "terraform_data.")
		if destroys && j.Verdict != "requested" && !holdsNothing {
			addresses = append(addresses, j.Address)
		}
	}
	return addresses
}
