package e2e_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

// printed returns what a pattern's group matches in a report's text.
func printed(t *testing.T, text, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s:\n%s", pattern, text)
	}
	return match[1]
}

// The stack has no lock file to tell its engine, and a folder whose name a shell would split.
func TestTheCommandsThatCheckPrintsWorkAsTyped(t *testing.T) {
	t.Parallel()
	const dir, token = "Bo's app", "S3CR3T-canary"
	s := newStack(t, tofu)
	s.dir = filepath.Join(s.root, dir)
	s.write("main.tf", `variable "size" {}
variable "zone" {}
variable "token" { sensitive = true }
`+dataBlock("run", "triggers_replace = uuid()")+dataBlock("rest", "input = [var.size, var.zone, var.token]"))
	s.write("envs/prod one.tfvars", "size = 2\nzone = \"a\"\n")
	variables := []string{"-var-file=envs/prod one.tfvars", "-var=zone=b", "-var=token=" + token}
	s.init()
	s.must(tofu, append([]string{"apply", "-auto-approve"}, variables...)...)
	s.commit("Build the stack")
	s.plan(variables...)
	s.dir = s.root

	text := s.run("planblame", "check", "--fail-on", "change", dir+"/tfplan", "--var-file", "envs/prod one.tfvars").stdout
	command := printed(t, text, `To find and prove a fix:\s+(.+)`)
	if strings.Count(text, "planblame fix") != 1 || strings.Contains(text, token) || !strings.Contains(command, "--engine tofu") {
		t.Errorf("want one command, with the engine and without the token:\n%s", text)
	}
	// With other variables than the plan's, terraform_data.rest would change.
	if out := s.mustType(command); !strings.Contains(out, "Proved: ignore_changes = [triggers_replace]") || strings.Contains(out, "terraform_data.rest") {
		t.Errorf("%s:\n%s", command, out)
	}

	planned, _ := s.report("check", append([]string{"--run", "--dir", dir, "--", "-target=terraform_data.run"}, variables...)...)
	if r := s.typed(planned.FixCommand); r.exit == 0 || !strings.Contains(r.stderr, "TF_VAR_token") || strings.Contains(planned.FixCommand, token) {
		t.Errorf("%s should ask for the token: %+v", planned.FixCommand, r)
	}
	s.env = append(s.env, "TF_VAR_token="+token)
	if out := s.mustType(planned.FixCommand); !strings.Contains(out, "Proved: ") || strings.Contains(out, "terraform_data.rest") {
		t.Errorf("%s:\n%s", planned.FixCommand, out)
	}
}

// A value is changed by hand, a refresh stores that, and the value is put back.
func TestFixSaysRefreshWhenThatEndsAChange(t *testing.T) {
	t.Parallel()
	const settings = "/api/v1/namespaces/default/configmaps/stale"
	s, cluster := clusterStack(t, "kubernetes=2.38.0")
	s.write("main.tf", hclBlock(`resource "kubernetes_config_map_v1" "stale"`, hclBlock("metadata", `name = "stale"`), `data = { workers = "4" }`))
	s.init()
	s.apply()
	s.commit("Build the stack")
	cluster.Patch(t, settings, `{"data": {"workers": "8"}}`)
	s.must(tofu, "apply", "-refresh-only", "-auto-approve")
	cluster.Patch(t, settings, `{"data": {"workers": "4"}}`)
	s.commit("Carry on")
	s.plan("-refresh=false")

	checked, _ := s.report("check", "plan.json", "--", "-refresh=false")
	if advice := checked.Changes[0].Fix; !strings.HasPrefix(advice.Summary, "Refresh") {
		t.Errorf("check advises %+v", advice)
	}
	got := onlyFix(t, s.wantUntouched(0, "--write", "--plan", "plan.json"), report.FixNone)
	s.mustType("echo yes | " + got.Commands[0])
	if left := s.plan("-refresh=false"); len(left) > 0 {
		t.Errorf("after %s the plan has %v", got.Commands[0], left)
	}
}
