package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/fakecloud"
	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

// A pullRequest is one step in the life of the repository in testdata/trial.
type pullRequest struct {
	title string
	// change works in envs/prod.
	change func(*stack)
	// prod and staging are the right judgements. An environment with none is not planned.
	prod, staging []ruling
	// incident means that the plan holds something that no author meant.
	incident bool
	// mend, if any, is a second commit after which prod has nothing to apply.
	mend func(*stack)
}

// A tally counts verdicts. Only ordinary destructive changes count as destructive or unknown.
type tally struct{ changes, wrong, destructive, unknown int }

// A team takes pull requests through two environments, and runs check with no flags.
type team struct {
	prod, staging *stack
	tally
}

// This is the longest test. It is not parallel, so that it runs first, beside other packages, and never alone at the end.
func TestTrialOfARepositorysPullRequests(t *testing.T) {
	tm := newTeam(t)
	for _, pr := range pullRequests {
		tm.review(pr)
	}
	t.Logf("%d pull requests, %d changes, %d wrong verdicts; %d of %d ordinary destructive changes unknown",
		len(pullRequests), tm.changes, tm.wrong, tm.unknown, tm.destructive)
	if tm.wrong > 0 || tm.unknown*20 > tm.destructive || tm.destructive < 20 {
		t.Errorf("%+v; want none wrong, and at most 1 unknown in 20 or more destructive changes", tm.tally)
	}
}

func newTeam(t *testing.T) *team {
	t.Helper()
	prod := newStack(t, terraform)
	toolchain.AddProviders(t, prod.mirror, "random=3.9.0")
	prod.check(os.CopyFS(prod.root, os.DirFS(filepath.Join("testdata", "trial"))))
	staging := *prod
	prod.dir, staging.dir = prod.path("envs/prod"), prod.path("envs/staging")

	prod.edit("main.tf", "../../modules/database", prod.publishModule("../../modules/database"))
	prod.write("image.tf", imageLookup)
	prod.publishImage("image-1")
	for _, s := range []*stack{prod, &staging} {
		s.write("backend.tf", fakecloud.NewBackend(t, nil).Config())
	}
	prod.useGoogle("3.51.0")
	staging.init()
	prod.deploy(prod.varFileFlag())
	staging.deploy(staging.varFileFlag())
	return &team{prod: prod, staging: &staging}
}

func (s *stack) varFileFlag() string {
	return "-var-file=../../vars/" + filepath.Base(s.dir) + ".tfvars"
}

// review checks a pull request on its branch, applies it and merges it.
func (tm *team) review(pr pullRequest) {
	prod := tm.prod
	prod.t.Log(pr.title)
	prod.must("git", "checkout", "--quiet", "-B", "proposal")
	pr.change(prod)
	prod.commit(pr.title)
	for s, want := range map[*stack][]ruling{prod: pr.prod, tm.staging: pr.staging} {
		if want == nil {
			continue
		}
		s.plan(s.varFileFlag())
		tm.judge(s, pr, want)
		if pr.mend == nil {
			s.must(s.engine, "apply", "-input=false", "-no-color", "tfplan")
		}
	}
	if pr.mend != nil {
		pr.mend(prod)
		prod.commit("Keep what exists")
	}
	prod.must("git", "checkout", "--quiet", "main")
	prod.must("git", "merge", "--quiet", "--no-ff", "--message", "Merge: "+pr.title, "proposal")
}

func (tm *team) judge(s *stack, pr pullRequest, want []ruling) {
	got, exit := s.report("check", "plan.json")
	s.wantDefaultGate(got.Changes, exit)
	if text := s.must("planblame", "explain", "plan.json"); strings.Contains(text+fmt.Sprint(got), "S3CR3T") {
		s.t.Errorf("the report shows a secret:\n%s", text)
	}
	for i, r := range s.rulingsFor(got.Changes, want) {
		c := got.Changes[i]
		tm.count(c, r, !pr.incident && destroysObject(c))
		switch {
		case c.Verdict == "unknown" && !pr.incident:
			s.t.Logf("want %s\n got %s", r, withReasons(c))
		case !r.holdsFor(c):
			s.t.Errorf("want %s\n got %s", r, withReasons(c))
		case c.Verdict == "requested" && c.Cause == "config-edit" && (c.Commit == nil || c.Commit.Hash != s.headCommit()):
			s.t.Errorf("%s is put down to commit %q, want the pull request's", c.Address, c.Commit)
		}
	}
}

func (t *tally) count(c report.Change, want ruling, ordinaryDestruction bool) {
	t.changes++
	if c.Verdict != "unknown" && !want.agrees(c, wordVerdict) {
		t.wrong++
	}
	if ordinaryDestruction {
		t.destructive++
		if c.Verdict == "unknown" {
			t.unknown++
		}
	}
}
