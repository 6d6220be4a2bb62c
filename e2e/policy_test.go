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

const allowAll = "allow {\n  address = \"*\"\n  reason  = \"Trust me\"\n}\n"

// enforce writes a policy outside the repository, and returns the flags that name it.
func (s *stack) enforce(policy string) []string {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "enforced.hcl")
	s.check(os.WriteFile(file, []byte(policy), 0o644))
	return []string{"--enforce", file}
}

func (s *stack) wantLoosened(p report.Plan, want *report.Loosening) {
	s.t.Helper()
	if diff := cmp.Diff(want, p.Loosened); diff != "" {
		s.t.Errorf("loosened (-want +got):\n%s", diff)
	}
}

func TestAPullRequestCannotLoosenThePolicy(t *testing.T) {
	runSituations(t, []situation{
		{name: "by allow or by approval", dir: "prod", main: followsImage, then: func(s *stack) {
			s.publishImage("image-2")
			s.write("../.planblame.hcl", allowAll)
			s.commit("Allow everything")
			s.wantLoosened(s.gated(nil), &report.Loosening{File: "../.planblame.hcl", Addresses: []string{runner}})
			s.wantLoosened(s.regated([]string{"--base", "HEAD"}), nil)

			s.write("earlier.json", s.must("planblame", "check", "tfplan", "--format", "json"))
			s.run("planblame", "check", "earlier.json").says(s.t, 0, "A pending edit loosens the policy")
			s.run("planblame", append([]string{"check", "earlier.json"}, s.enforce("")...)...).says(s.t, 2, "earlier report")

			p := s.regated(s.enforce(""), runner)
			s.approve(p, runner)
			s.commit("Approve")
			s.write("earlier.json", s.must("planblame", append([]string{"check", "tfplan", "--format", "json"}, s.enforce("")...)...))
			s.must("planblame", append([]string{"check", "earlier.json"}, s.enforce("")...)...)
			refusing := s.enforce(`refuse_approvals = "all"`)
			s.run("planblame", append([]string{"check", "earlier.json"}, refusing...)...).says(s.t, 2, "earlier report")
			s.regated(append(refusing, "--approve", p.Changes[0].Fingerprint), runner)

			s.check(os.Symlink(filepath.Dir(refusing[1]), s.path("outside")))
			for _, inside := range []string{"../.planblame.hcl", "outside/enforced.hcl"} {
				if r := s.run("planblame", "check", "plan.json", "--enforce", inside); r.exit != 1 || !strings.Contains(r.stderr, "inside the repository") {
					s.t.Errorf("--enforce %s: exit %d\n%s", inside, r.exit, r.stderr)
				}
			}
			s.regated(append(slices.Clone(refusing), s.enforce(allowAll)...), runner)
			if r := s.run("planblame", "check", "plan.json", "--enforce", ""); r.exit != 1 || !strings.Contains(r.stderr, "is empty") {
				s.t.Errorf("an empty --enforce: exit %d\n%s", r.exit, r.stderr)
			}
			s.env = append(s.env, "PLANBLAME_ENFORCE="+refusing[1])
			s.regated(s.enforce(allowAll), runner)
		}},
		{
			name:  "by naming build outputs",
			main:  petBlock("app", `keepers = { code = filesha1("dist/app.js") }`),
			files: map[string]string{"dist/app.js": "one", "dist/.gitignore": "*\n"},
			then: func(s *stack) {
				s.must("planblame", "apply", "--auto-approve")
				s.write("dist/app.js", "two")
				s.write(".planblame.hcl", `build_outputs = ["dist"]`)
				s.wantLoosened(s.gated(nil), &report.Loosening{File: ".planblame.hcl", Addresses: []string{"random_pet.app"}})
				s.regated(s.enforce(""), "random_pet.app")
				s.regated(s.enforce(`build_outputs = ["dist"]`))
			},
		},
		{name: "by a committed receipt", main: `variable "tag" {}` + "\n" + petBlock("app", "keepers = { tag = var.tag }"), applyFlags: []string{"-var=tag=1"}, then: func(s *stack) {
			s.must("planblame", "apply", "--auto-approve", "--", "-var=tag=1")
			refusing := s.enforce("refuse_committed_receipts = true")
			s.plan("-var=tag=2")
			s.regated(refusing)
			s.commit("Keep the receipt")
			s.regated(s.enforce(""))
			s.wantNoted(s.regated(refusing, "random_pet.app"), "git holds it")
			s.must("planblame", "apply", "--auto-approve", "--receipt-in-state", "--", "-var=tag=1")
			s.plan("-var=tag=2")
			s.regated(refusing)
		}},
	})
}

func TestProtection(t *testing.T) {
	file := func(name string) string {
		return hclBlock(`resource "local_file" "`+name+`"`, `filename = "`+name+`.txt"`, `content = "x"`)
	}
	runSituations(t, []situation{{
		name:  "of what is lost, moved or misspelt",
		main:  file("kept") + file("cache") + petBlock("old"),
		files: map[string]string{".planblame.hcl": `protect = ["local_file.kept", "local_file.added", "random_pet.old", "random_pet.typo"]`},
		then: func(s *stack) {
			s.check(os.Remove(s.path("kept.txt")))
			s.check(os.Remove(s.path("cache.txt")))
			s.write("main.tf", file("kept")+file("cache")+file("added")+petBlock("new")+hclBlock("moved", "from = random_pet.old", "to = random_pet.new"))
			p := s.gated(nil, "local_file.kept")
			s.wantNoted(p, `matches "random_pet.typo". `)
			s.wantNoted(p, "Protection ends with this apply: random_pet.old moves to random_pet.new.")

			// Once a refresh is saved, a named base cannot tell the loss from a pending apply.
			s.must(s.engine, "apply", "-refresh-only", "-auto-approve")
			wantVerdict(t, s.gated([]string{"--base", "HEAD"}, "local_file.kept"), "local_file.kept", "unknown")
			s.write("report.json", s.run("planblame", "explain", "plan.json", "--base", "HEAD", "--format", "json").stdout)
			s.run("planblame", "check", "report.json").says(t, 2, "local_file.kept")
		},
	}})
}

func TestARemovedBlockCanMakeARoutineTypeHoldSomething(t *testing.T) {
	removed := func(name string, more ...string) string {
		return hclBlock("removed", slices.Concat([]string{"from = terraform_data." + name, "lifecycle { destroy = true }"}, more)...)
	}
	runSituations(t, []situation{{name: "terraform", engine: terraform, main: dataBlock("runs", "count = 1") + dataBlock("plain"), then: func(s *stack) {
		s.write("main.tf", removed("plain")+removed("runs", hclBlock(`provisioner "local-exec"`, "when = destroy", `command = "true"`)))
		s.commit("Remove both")
		s.gated([]string{"--base", "HEAD"}, "terraform_data.runs[0]")
	}}})
}

func TestCheckMindsTheKeptOverrides(t *testing.T) {
	const kept = ".planblame/overrides/app_override.tf"
	runSituations(t, []situation{{
		name:  "tofu",
		files: map[string]string{"app/main.tf": dataBlock("x", "input = 1")},
		setUp: func(s *stack) { s.write("main.tf", hclBlock(`module "app"`, `source = "`+s.publishModule("app")+`"`)) },
		then: func(s *stack) {
			s.write(kept, dataBlock("x", "input = 2"))
			s.plan()
			for _, name := range []string{"plan.json", "tfplan"} {
				p, _ := s.report("check", name)
				s.wantNoted(p, kept+" is not installed in module.app")
			}
			if p, _ := s.report("check", "--run"); len(p.Changes) != 1 || strings.Contains(strings.Join(p.Notes, ""), "override") {
				s.t.Errorf("--run did not install it: %+v", p)
			}
			s.check(os.Remove(s.path(kept)))
			s.plan()
			p, _ := s.report("check", "plan.json")
			s.wantNoted(p, "no longer kept")
		},
	}})
}
