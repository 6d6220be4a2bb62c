package ci_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

func terragruntTeam(t *testing.T, root string) *team {
	t.Helper()
	t.Parallel()
	m := newTeam(t, "live/shop", toolchain.Engine(t, "terragrunt", toolchain.Terragrunt), toolchain.Engine(t, "tofu", toolchain.OpenTofu))
	write(t, filepath.Join(m.laptop, "live/root.hcl"), root)
	write(t, m.file("terragrunt.hcl"), `include "root" { path = find_in_parent_folders("root.hcl") }`)
	return m
}

func TestPlayTerragruntTree(t *testing.T) {
	h := newHub(terragruntTeam(t, ""))
	newStory(h.team, h.system("github/terragrunt.yml", "github/terragrunt.yml")).play()
}

// Each job names its plan in another way.
func TestPlayTerragruntHooks(t *testing.T) {
	m := terragruntTeam(t, read(t, "terragrunt-hooks.hcl"))
	scripts := []string{
		`cd shop && terragrunt plan && terragrunt apply`,
		`terragrunt run --all --json-out-dir "$PLANS" -- plan && terragrunt run --all -- apply`,
		`terragrunt run --all --out-dir "$PLANS" --json-out-dir "$PLANS" -- plan && terragrunt run --all --out-dir "$PLANS" -- apply`,
		`cd shop && terragrunt plan -out "my plan" && terragrunt apply "my plan"`,
	}
	s := newStory(m, system{appliesFirst: true, deploy: func() *runner {
		r := m.newRunner(m.tip(branch), "TG_NON_INTERACTIVE=true", "PLANS="+t.TempDir())
		r.checkout(branch, 0)
		r.sh("live", scripts[0])
		scripts = scripts[1:]
		return r
	}})
	s.adopt()
	s.approve(s.rename(s.deploy))
	s.mustPass("the approved apply", s.ship())
	s.mustHold(`"database"`, `"db"`)
	s.removeModule()
	r := s.ship()
	s.mustPass("the next apply", r)
	s.mustHold(`"database"`, `"module.queue"`)
	if !strings.Contains(r.log.String(), "Asked for") {
		t.Errorf("the plan is not explained:\n%s", r.log)
	}
}
