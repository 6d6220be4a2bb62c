package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/report"
)

const runner = "random_pet.runner"

// followsImage is replaced, unasked, whenever another team publishes an image.
var followsImage = petBlock("runner", "keepers = { image = local.image }")

// gated checks a fresh plan, and ends the test unless exactly those addresses are blocked.
func (s *stack) gated(flags []string, blocked ...string) report.Plan {
	s.t.Helper()
	s.plan()
	return s.regated(flags, blocked...)
}

// regated is gated for the plan that was made last.
func (s *stack) regated(flags []string, blocked ...string) report.Plan {
	s.t.Helper()
	p, exit := s.report("check", append([]string{"plan.json", "--saved-plan", "tfplan"}, flags...)...)
	var got []string
	for _, change := range p.Changes {
		if change.Blocked {
			got = append(got, change.Address)
		}
	}
	if diff := cmp.Diff(blocked, got); diff != "" || exit != 2*min(len(blocked), 1) || len(p.Changes) == 0 {
		s.t.Fatalf("exit %d; blocked (-want +got):\n%s\n%+v", exit, diff, p)
	}
	return p
}

func (s *stack) approve(p report.Plan, address string, flags ...string) (file string) {
	s.t.Helper()
	fingerprint := changeAt(s.t, p, address).Fingerprint
	s.must("planblame", append([]string{"approve", fingerprint, "--reason", "Announced"}, flags...)...)
	return ".planblame/approvals/" + fingerprint + ".hcl"
}

func (s *stack) wantNoted(p report.Plan, text string) {
	s.t.Helper()
	if !strings.Contains(strings.Join(p.Notes, "\n"), text) {
		s.t.Errorf("no note says %q: %q", text, p.Notes)
	}
}

func TestApprovalsTravelWithTheCode(t *testing.T) {
	runSituations(t, []situation{
		{name: "from pull request to deploy without a receipt", engine: terraform, dir: "prod", main: followsImage + petBlock("edited"), then: func(s *stack) {
			s.must("git", "switch", "--quiet", "--create", "topic")
			s.publishImage("image-2")
			s.edit("main.tf", `"edited" {`, `"edited" {`+"\n  length = 3")
			s.commit("Lengthen the name")
			const reason = "${file(\"x\")} \"%{ if }\"\nsecond line"
			s.must("planblame", "approve", changeAt(s.t, s.gated(nil, runner), runner).Fingerprint, "--reason", reason)
			s.wantNoted(s.regated(nil, runner), "not committed")
			s.must("git", "add", "--all")
			s.must("git", "commit", "--quiet", "--message", "Approve", "--author", "Reviewer <reviewer@example.com>")
			if got := changeAt(s.t, s.regated(nil), runner).Approval; got == nil || got.Reason != reason || got.Commit.Author != "Reviewer" {
				s.t.Errorf("the approval is reported as %+v", got)
			}
			s.must("git", "switch", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--ff-only", "topic")
			s.regated(nil)
			s.wantNoted(s.regated([]string{"--base", "HEAD"}, "random_pet.edited", runner), "the base has it already")
		}},
		{name: "only here and now", dir: "prod", main: followsImage, then: func(s *stack) {
			s.publishImage("image-2")
			p := s.gated(nil, runner)
			file := s.approve(p, runner, "--workspace", "staging")
			s.commit("Approve for staging")
			s.wantNoted(s.regated(nil, runner), `for the workspace "staging"`)
			s.approve(p, runner, "--expires", "2999-01-01")
			s.commit("Approve here too")
			s.regated(nil)
			whole := s.read(file)
			for from, note := range map[[2]string]string{
				{`"prod"`, `"test"`}:         `for the stack "test"`,
				{"2999-01-01", "2001-01-01"}: "expired after 2001-01-01",
				{"approval {", "approval"}:   "cannot be read",
			} {
				s.write(file, strings.ReplaceAll(whole, from[0], from[1]))
				s.commit("Spoil the approval")
				s.wantNoted(s.regated(nil, runner), note)
			}
			s.write(file, "\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n"))
			s.commit("Save it on Windows")
			s.regated(nil)
			s.publishImage("image-3")
			s.wantNoted(s.gated(nil, runner), "names no change of this plan")
		}},
		{name: "used up by the apply that reaches it", main: followsImage + dataBlock("other"), then: func(s *stack) {
			receipt := []string{"--receipt", filepath.Join(s.t.TempDir(), "receipt.json")}
			apply := slices.Concat([]string{"apply", "--auto-approve"}, receipt)
			s.must("planblame", apply...)
			s.publishImage("image-2")
			p := s.gated(receipt, runner)
			s.approve(p, runner)
			s.edit("main.tf", `"other" {`, `"other" {`+"\n  input = 1")
			s.commit("Approve")
			s.must("planblame", append(slices.Clone(apply), "--", "-target=terraform_data.other")...)
			s.gated(receipt)

			s.publishImage("image-1")
			s.must("planblame", apply...)
			s.publishImage("image-2")
			s.wantNoted(s.gated(receipt, runner), "went past it already")
			s.approve(p, runner)
			s.commit("Approve again")
			s.regated(receipt)
		}},
		{name: "pushed alone after a blocked deploy", main: followsImage + petBlock("edited"), then: func(s *stack) {
			s.publishImage("image-2")
			s.edit("main.tf", `"edited" {`, `"edited" {`+"\n  length = 3")
			s.commit("Lengthen the name")
			s.approve(s.gated(nil, runner), runner)
			s.env = append(s.env, "CI_COMMIT_BEFORE_SHA="+s.headCommit())
			s.commit("Approve")
			s.regated(nil)
		}},
		{name: "used up on a branch that is then squashed", main: followsImage, then: func(s *stack) {
			receipt := []string{"--receipt", filepath.Join(s.t.TempDir(), "receipt.json")}
			s.must("git", "switch", "--quiet", "--create", "topic")
			s.publishImage("image-2")
			s.approve(s.gated(nil, runner), runner)
			s.commit("Approve")
			s.publishImage("image-1")
			s.must("planblame", slices.Concat([]string{"apply", "--auto-approve"}, receipt)...)
			s.must("git", "switch", "--quiet", "main")
			s.must("git", "merge", "--quiet", "--squash", "topic")
			s.commit("Squash")
			s.cloneElsewhere("--single-branch")
			s.publishImage("image-2")
			s.wantNoted(s.gated(receipt, runner), "went past it already")
		}},
		{name: "in a shallow clone", main: followsImage, then: func(s *stack) {
			s.publishImage("image-2")
			s.approve(s.gated(nil, runner), runner)
			s.commit("Approve")
			s.regated(nil)
			s.check(os.WriteFile(filepath.Join(s.root, ".git", "shallow"), []byte(s.must("git", "rev-parse", "HEAD")), 0o644))
			s.wantNoted(s.regated(nil, runner), "too shallow")
		}},
		{
			name: "a rename in one step",
			main: petBlock("old", `prefix = "db"`) + petBlock("user", "keepers = { db = random_pet.old.id }") + petBlock("first", `prefix = "cache"`),
			then: func(s *stack) {
				s.write("main.tf", strings.NewReplacer("old", "new", "first", "second").Replace(s.read("main.tf")))
				s.commit("Rename two")
				p := s.gated(nil, "random_pet.first", "random_pet.old", "random_pet.user")
				s.regated([]string{"--approve", changeAt(s.t, p, "random_pet.old").Fingerprint}, "random_pet.first", "random_pet.user")
				s.approve(p, "random_pet.new")
				s.commit("Approve one")
				s.regated(nil, "random_pet.first")
			},
		},
		{
			name: "an index shift in one step",
			dir:  "live/prod",
			main: `locals { names = ["a", "b", "c"] }` + "\n" + petBlock("node", "count = length(local.names)", "prefix = local.names[count.index]") + followsImage,
			then: func(s *stack) {
				s.edit("main.tf", `"a", `, "")
				s.publishImage("image-2")
				s.commit("Drop the first")
				s.approve(s.gated(nil, "random_pet.node[0]", "random_pet.node[1]", "random_pet.node[2]", runner), "random_pet.node[1]")
				s.commit("Approve the shift")
				s.regated(nil, runner)

				lines := strings.Split(strings.TrimSpace(s.run("planblame", "check", "tfplan").stdout), "\n")
				top := *s
				top.dir = s.root
				top.must("planblame", strings.Fields(lines[len(lines)-1])[1:]...)
				s.commit("Approve the rest by the report's last line")
				s.regated(nil)
			},
		},
		{
			name: "the report's approval of a shift ends when that grows",
			main: `locals { names = ["a", "b", "c", "d"] }` + "\n" + petBlock("node", "count = length(local.names)", "prefix = local.names[count.index]"),
			then: func(s *stack) {
				s.edit("main.tf", `"c", `, "")
				s.commit("Drop the third")
				shift := s.gated(nil, "random_pet.node[2]", "random_pet.node[3]").Changes[0].Finding
				s.must("planblame", "approve", shift, "--reason", "Announced")
				s.commit("Approve the shift")
				s.regated(nil)

				s.edit("main.tf", `"a", "b"`, `"b", "a"`)
				s.commit("Swap two others")
				s.gated(nil, "random_pet.node[0]", "random_pet.node[1]", "random_pet.node[2]", "random_pet.node[3]")
			},
		},
	})
}
