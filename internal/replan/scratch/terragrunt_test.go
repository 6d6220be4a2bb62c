package scratch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/folders"
)

const rootUnit = `
terraform_binary = "tofu"
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_repo_root()}/state/${path_relative_to_include()}.tfstate" }
}`

const appUnit = `
dependency "net" { config_path = "../net" }
remote_state {
  backend = "http"
  config  = { address = %[1]q, lock_address = %[1]q, unlock_address = %[1]q }
}
generate "extra" {
  path      = "extra.tf"
  if_exists = "overwrite"
  contents  = "resource \"random_pet\" \"generated\" {}"
}
terraform {
  source = "${get_repo_root()}/modules//app"
  extra_arguments "size" {
    commands  = ["plan", "apply"]
    arguments = ["-var", "size=1"]
  }
  after_hook "announce" {
    commands     = ["plan"]
    execute      = ["sh", "-c", "echo > %[2]s/announced"]
    run_on_error = true
  }
}
inputs = { net = dependency.net.outputs.id, name = "a" }
`

func TestTerragrunt(t *testing.T) {
	for _, version := range []string{"0.79.3", toolchain.Terragrunt} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			backend := enginetest.NewBackend(t)
			env := toolchain.Env(t, toolchain.Mirror(t, "random=3.9.0"), toolchain.Engine(t, "terragrunt", version), toolchain.Engine(t, "tofu", toolchain.OpenTofu))
			module := "terraform {\n  backend \"http\" {}\n}\nvariable \"net\" {}\nvariable \"name\" {}\nvariable \"size\" {}\n" + data("app", "[var.net, var.name, var.size]")
			p := enginetest.New(t, env, "live/app", map[string]string{
				"live/root.hcl":           rootUnit,
				"live/net/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
				"live/net/main.tf":        `output "id" { value = "net-1" }` + "\n" + data("net", "1"),
				"modules/app/main.tf":     module,
			})
			unit := fmt.Sprintf(appUnit, backend.URL, p.Root)
			p.Write("live/app/terragrunt.hcl", unit)
			p.Run("git", "init", p.Root)
			p.Run("terragrunt", "apply", "-auto-approve", "--working-dir=../net")
			p.Run("terragrunt", "apply", "-auto-approve")
			backend.Requests()

			t.Run("source", func(t *testing.T) {
				lab := open(t, p, Options{Variables: map[string]string{"name": "loses"}})
				const updated = "terraform_data.app [update]"
				wantChanges(t, run(t, lab, withFile("terragrunt.hcl", strings.Replace(unit, `name = "a"`, `name = "b"`, 1))).JSON, updated)
				wantChanges(t, run(t, lab, withFile("x_override.tf", data("app", "2"))).JSON, updated)
				diagnostics := wantFailure(t, lab, withFile("../../modules/app/main.tf", module+"nope {}\n"), Rejected)
				if file := diagnostics[0].File; file != "../../modules/app/main.tf" {
					t.Errorf("the error is in %s", file)
				}
				diagnostics = wantFailure(t, lab, withFile("terragrunt.hcl", "locals { a = \"S3CR3T\" }\ninputs = { b = local.a + 1 }"), Rejected)
				if text := fmt.Sprint(diagnostics); !strings.Contains(text, "[terragrunt.hcl:2: Invalid operand") || strings.Contains(text, "S3CR3T") {
					t.Errorf("got %v", diagnostics)
				}
				wantChanges(t, run(t, lab, Experiment{}).JSON)
			})
			t.Run("no source", func(t *testing.T) {
				net := *p
				net.Dir = filepath.Join(p.Root, "live/net")
				lab := open(t, &net, Options{})
				wantChanges(t, run(t, lab, withFile("main.tf", data("net", "2"))).JSON, "terraform_data.net [update]")
				wantChanges(t, run(t, lab, Experiment{}).JSON)
			})
			t.Run("no cache", func(t *testing.T) {
				check(t, os.RemoveAll(filepath.Join(p.Dir, folders.TerragruntCache)))
				wantChanges(t, run(t, open(t, p, Options{}), Experiment{}).JSON)
			})
			if requests := backend.Requests(); len(requests) != 1 {
				t.Errorf("the backend got %v", requests)
			}
		})
	}
}

func TestTerragruntStateInTheCacheAndRemoteSource(t *testing.T) {
	t.Parallel()
	env := toolchain.Env(t, toolchain.Mirror(t), toolchain.Engine(t, "terragrunt", toolchain.Terragrunt), toolchain.Engine(t, "terraform", toolchain.Terraform))
	p := enginetest.New(t, env, "app", map[string]string{
		"net/terragrunt.hcl": "",
		"net/main.tf":        `output "id" { value = "net-1" }`,
		"source/main.tf":     "variable \"net\" {}\nmodule \"m\" { source = \"./m\" }\n" + data("app", "var.net"),
		"source/m/main.tf":   data("m", "1"),
	})
	for _, command := range []string{"init", "add .", "commit -m 1"} {
		p.Run("git", strings.Fields("-C ../source "+command)...)
	}
	p.Write("app/terragrunt.hcl", `dependency "net" { config_path = "../net" }
terraform { source = "git::file://`+p.Root+`/source" }
inputs = { net = dependency.net.outputs.id }`)
	p.Run("terragrunt", "apply", "-auto-approve", "--working-dir=../net")
	p.Run("terragrunt", "apply", "-auto-approve")

	lab := open(t, p, Options{})
	patched := run(t, lab, Experiment{
		Files:       map[string][]byte{"x_override.tf": []byte(data("app", "2"))},
		ModuleFiles: map[string]map[string][]byte{"m": {"x_override.tf": []byte(data("m", "2"))}},
	})
	wantChanges(t, patched.JSON, "terraform_data.app [update]", "module.m.terraform_data.m [update]")
	control := run(t, lab, Experiment{})
	wantChanges(t, control.JSON)
}
