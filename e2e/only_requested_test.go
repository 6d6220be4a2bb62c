package e2e_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/report"
)

// holdsBack runs apply --only-requested, and wants those addresses to be all that
// is left, each judged as before.
func (s *stack) holdsBack(wantExit int, flags []string, addresses ...string) {
	s.t.Helper()
	got, exit := s.report("apply", append([]string{"--auto-approve", "--only-requested"}, flags...)...)
	left := slices.Sorted(maps.Keys(s.plan()))
	if slices.Sort(addresses); exit != wantExit || !slices.Equal(left, addresses) {
		s.t.Fatalf("exit %d with %q left, want %d with %q\n%+v", exit, left, wantExit, addresses, got)
	}
	next, _ := s.report("check", "tfplan")
	gist := func(c report.Change) []any { return []any{c.Verdict, c.Cause, c.Blocked, c.Fingerprint} }
	for _, was := range got.Changes {
		if was.HeldBack != slices.Contains(addresses, was.Address) {
			s.t.Errorf("%s is reported as held back: %t", was.Address, was.HeldBack)
		} else if !was.HeldBack {
			continue
		}
		now := changeAt(s.t, next, was.Address)
		if diff := cmp.Diff(gist(was), gist(now)); diff != "" {
			s.t.Errorf("%s is judged otherwise by the next run: %s\nwas: %q\nnow: %q", was.Address, diff, was.Evidence, now.Evidence)
		}
	}
}

// The binding refers to the service, which refers to the connector, so no engine plans
// it without the connector. Once it names the service, both wanted replacements go through.
func TestOnlyRequestedHoldsTheConnector(t *testing.T) {
	t.Parallel()
	for engine, flags := range map[string][]string{terraform: {"--receipt-in-state"}, tofu: nil} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			s := applied(t, vpcConnector, engine)
			if flags != nil {
				s.must("planblame", "record", "--receipt-in-state")
			}
			s.advance(vpcConnector)
			s.holdsBack(2, flags, connector, "google_cloud_run_service_iam_binding.support")

			s.edit("main.tf", "google_cloud_run_service.storefront.name", `"storefront"`)
			s.edit("main.tf", "google_cloud_run_service.storefront.location", `"europe-west4"`)
			s.must("git", "commit", "--quiet", "--all", "--amend", "--no-edit")
			s.holdsBack(2, flags, connector)

			writes, state := s.cloud.Writes(), s.read(stateFile)
			if _, exit := s.report("apply", "--auto-approve", "--only-requested"); exit != 2 || s.cloud.Writes() != writes || s.read(stateFile) != state {
				t.Errorf("with nothing left to apply, the exit code is %d, or something was run", exit)
			}
		})
	}
}

func TestOnlyRequestedHoldsWhatFollows(t *testing.T) {
	t.Parallel()
	main := petBlock("drifts", "prefix = local.image") +
		petBlock("follows", "prefix = random_pet.drifts.id") +
		petBlock("waits", `prefix = "v1"`, "depends_on = [random_pet.drifts]") +
		petBlock("both", `prefix = "v1-${local.image}"`) +
		petBlock("free", `prefix = "v1"`) +
		petBlock("renamed", `prefix = "same"`) +
		petBlock("moved", `prefix = "moves"`) +
		petBlock("removed", "length = 5") +
		dataBlock("noted", "input = uuid()")
	for _, engine := range []string{terraform, tofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			s := situation{engine: engine, main: main}.applied(t)
			s.must("planblame", "record", "--receipt-in-state")
			s.publishImage("image-2")
			s.write("main.tf", strings.NewReplacer("v1", "v2", `"renamed"`, `"named"`, `"moved"`, `"arrived"`, petBlock("removed", "length = 5"), "").Replace(main)+
				hclBlock("moved", "from = random_pet.moved", "to = random_pet.arrived")+
				dataBlock("reads", "input = local.image"))
			s.commit("Edit")
			held := []string{"random_pet.follows", "random_pet.waits", "random_pet.both", "random_pet.renamed", "random_pet.named", "random_pet.drifts", "terraform_data.reads"}
			s.holdsBack(2, []string{"--receipt-in-state"}, append(held, "terraform_data.noted")...)
		})
	}
}

func TestOnlyRequestedExitsWithZeroWhenNothingHeldIsBlocked(t *testing.T) {
	t.Parallel()
	s := situation{main: dataBlock("noted", "input = local.image") + petBlock("free", `prefix = "v1"`)}.applied(t)
	s.must("planblame", "record")
	s.publishImage("image-2")
	s.edit("main.tf", "v1", "v2")
	s.holdsBack(0, nil, "terraform_data.noted")

	// An approval lets through what the gate would not have blocked, too.
	got, _ := s.report("check", "tfplan")
	s.holdsBack(0, []string{"--approve", changeAt(t, got, "terraform_data.noted").Fingerprint})
}

// Without git any difference from the receipt is an edit, and the narrowed apply stores the look-up's new result.
func TestOnlyRequestedMakesNoRequestOfAStoredLookup(t *testing.T) {
	t.Parallel()
	s := situation{main: petBlock("drifts", "prefix = local.image") + petBlock("free", `prefix = "v1"`)}.applied(t)
	s.check(os.RemoveAll(s.path(".git")))
	s.must("planblame", "record")
	s.publishImage("image-2")
	s.edit("main.tf", "v1", "v2")
	if got, _ := s.report("apply", "--auto-approve"); !strings.Contains(got.Exclude, "-exclude=data.terraform_remote_state.images") {
		t.Errorf("the way to apply the rest is %q", got.Exclude)
	}
	s.holdsBack(2, nil, "random_pet.drifts")
}
