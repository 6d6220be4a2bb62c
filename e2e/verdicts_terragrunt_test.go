package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

const terragruntRoot = `remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}

inputs = { owner = "shop" }
`

const terragruntUnit = `include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../modules/service"
}

inputs = {
  size    = "small"
  release = get_env("RELEASE")
}
`

// One unit's inputs are edited, both inherit an edit, and both get a new value
// from the environment, which has no history.
func TestVerdictsOfTerragruntUnits(t *testing.T) {
	t.Parallel()
	s := newStack(t, terragrunt)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	var service string
	for _, input := range []string{"size", "owner", "release"} {
		service += hclBlock(`variable "`+input+`"`, "type = string") + petBlock(input, "prefix = var."+input)
	}
	s.write("modules/service/main.tf", service)
	s.write("live/root.hcl", terragruntRoot)
	s.write("live/carts/terragrunt.hcl", terragruntUnit)
	s.write("live/search/terragrunt.hcl", terragruntUnit)
	s.dir = s.path("live")
	s.env = append(s.env, "RELEASE=one")
	s.must(terragrunt, "run", "--all", "--non-interactive", "--", "apply")
	s.commit("Deploy")

	s.edit("carts/terragrunt.hcl", "small", "large")
	s.edit("root.hcl", "shop", "checkout")
	s.commitOnBranch()
	s.env = append(s.env, "RELEASE=two")
	saved, shown := filepath.Join(t.TempDir(), "saved"), filepath.Join(t.TempDir(), "json")
	s.must(terragrunt, "run", "--all", "--non-interactive", "--out-dir", saved, "--json-out-dir", shown, "--", "plan")

	for _, folder := range []string{shown, saved} {
		r := s.run("planblame", "check", "--format", "json", folder)
		var got report.Report
		if err := json.Unmarshal([]byte(r.stdout), &got); err != nil || len(got.Plans) != 2 || r.exit != 2 {
			t.Fatalf("check %s: exit %d, want 2 and a report of two plans (%v)\n%s%s", folder, r.exit, err, r.stdout, r.stderr)
		}
		for _, p := range got.Plans {
			want := []ruling{"replace random_pet.owner requested config-edit ../root.hcl:7", "replace random_pet.release unknown"}
			if strings.Contains(p.Name, "carts") {
				want = append(want, "replace random_pet.size requested config-edit terragrunt.hcl:10")
			}
			s.wantRulings(p.Changes, want...)
		}
	}
}
