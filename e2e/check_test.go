package e2e_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planblame/planblame/internal/report"
)

func TestCheckTellsIncidentsFromTwins(t *testing.T) {
	t.Parallel()
	for _, sc := range incidents {
		replay(t, sc, terraform)
		replay(t, sc, tofu)
	}
}

func TestCheckJudgesDownloadedModules(t *testing.T) {
	t.Parallel()
	replay(t, valkeyDownloaded, tofu)
	replay(t, valkeyTerragrunt, terragrunt)
}

func TestCheckNamesOtherCauses(t *testing.T) {
	t.Parallel()
	for _, sc := range otherScenarios {
		replay(t, sc, tofu)
	}
}

// replay takes a scenario from apply to verdict, in a parallel subtest.
func replay(t *testing.T, sc *scenario, engine string) {
	t.Run(sc.name+"/"+engine, func(t *testing.T) {
		t.Parallel()
		s := stage(t, sc, engine)
		if diff := cmp.Diff(sc.actions(), s.plan()); diff != "" {
			t.Fatalf("the engine's plan is not the scenario's (-want +got):\n%s", diff)
		}
		got, exit := s.report("check", "plan.json", "--saved-plan", "tfplan", "--base", "HEAD~1")
		wantJudged(t, sc, got, exit)
	})
}

func TestCheckRunChangesNothing(t *testing.T) {
	t.Parallel()
	s := applied(t, vpcConnector, tofu)
	backend := s.useHTTPBackend()
	s.advance(vpcConnector)
	tree, writes, before := s.snapshot(), s.cloud.Writes(), backend.Status()

	got, exit := s.report("check", "--run", "--base", "HEAD~1")

	wantJudged(t, vpcConnector, got, exit)
	i := slices.IndexFunc(got.Changes, func(c report.Change) bool { return c.Address == connector })
	if i < 0 || !slices.Contains(got.Changes[i].Affected, "google_cloud_run_service.storefront") {
		t.Errorf("the service is not named as affected by the connector: %+v", got.Changes)
	}
	if diff := cmp.Diff(tree, s.snapshot()); diff != "" {
		t.Errorf("the repository changed (-before +after):\n%s", diff)
	}
	if n := s.cloud.Writes() - writes; n != 0 {
		t.Errorf("the cloud received %d writes", n)
	}
	if after := backend.Status(); after.Writes != before.Writes || after.Locked {
		t.Errorf("the backend received %d writes; locked: %t", after.Writes-before.Writes, after.Locked)
	}
}

// wantJudged holds the outcome of check against the scenario.
func wantJudged(t *testing.T, sc *scenario, got report.Plan, exit int) {
	t.Helper()
	var judged []judgement
	var blocked []string
	for _, c := range got.Changes {
		judged = append(judged, judgement{c.Address, c.Action, c.Verdict, c.Cause, c.Root})
		if c.Blocked {
			blocked = append(blocked, c.Address)
		}
	}
	byAddress := cmpopts.SortSlices(func(a, b judgement) bool { return a.Address < b.Address })
	if diff := cmp.Diff(sc.want, judged, byAddress); diff != "" {
		t.Errorf("changes (-want +got):\n%s\nerror: %q\nnotes: %q", diff, got.Error, got.Notes)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(sc.blocked())), slices.Sorted(slices.Values(blocked))); diff != "" {
		t.Errorf("blocked (-want +got):\n%s", diff)
	}
	wantExit := 0
	if len(sc.blocked()) > 0 {
		wantExit = 2
	}
	if exit != wantExit {
		t.Errorf("exit %d, want %d", exit, wantExit)
	}
}
