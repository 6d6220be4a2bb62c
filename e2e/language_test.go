package e2e_test

import (
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

const stackWithOneUnit = `unit "db" {
  source = "../template"
  path   = "db"
  values = {
    size = "small"
  }
}
`

const unitTemplate = `terraform { source = "${get_path_to_repo_root()}//service" }
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_repo_root()}/db.tfstate" }
}
feature "tier" { default = "bronze" }
inputs = {
  size    = values.size
  tier    = feature.tier.value
  release = get_env("RELEASE")
}
`

// A stack's values and its template are edited, while the environment moves too.
func TestEditsBehindAGeneratedUnit(t *testing.T) {
	t.Parallel()
	s := newStack(t, terragrunt)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	var service string
	for _, input := range []string{"size", "tier", "release"} {
		service += hclBlock(`variable "`+input+`"`) + petBlock(input, "prefix = var."+input)
	}
	s.write("service/main.tf", service)
	s.write("template/terragrunt.hcl", unitTemplate)
	s.write("live/terragrunt.stack.hcl", stackWithOneUnit)
	s.write("live/.gitignore", ".terragrunt-stack/\n")
	top, live, unit := s.dir, s.path("live"), s.path("live/.terragrunt-stack/db")
	generate := func(release string) {
		s.dir, s.env = live, append(s.env, "RELEASE="+release)
		s.must(terragrunt, "stack", "generate")
		s.dir = unit
	}
	generate("one")
	s.must(terragrunt, "apply", "-auto-approve")
	s.commit("Deploy")

	s.dir = top
	s.edit("live/terragrunt.stack.hcl", "small", "large")
	s.edit("template/terragrunt.hcl", "bronze", "gold")
	generate("two")
	s.proposes(
		"replace random_pet.size requested config-edit ../../terragrunt.stack.hcl:5",
		"replace random_pet.tier requested config-edit ../../../template/terragrunt.hcl:7",
		"replace random_pet.release unknown|unrequested",
	)
}
