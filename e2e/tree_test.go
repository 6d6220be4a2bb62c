package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

func unitFile(dependency, inputs string) string {
	text := hclBlock(`include "root"`, `path = find_in_parent_folders("root.hcl")`)
	if dependency != "" {
		text += hclBlock(`dependency "up"`, `config_path = "`+dependency+`"`)
	}
	return text + "inputs = {\n" + inputs + "\n}\n"
}

// newTree has net, then db, then app, each with an object that follows the one before.
// The output found of net follows a look-up, and the output size is an input.
func newTree(t *testing.T) *stack {
	t.Helper()
	s := newStack(t, terragrunt)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	s.write("live/root.hcl", terragruntRoot)
	s.dir = s.path("live")
	const passesOn = `variable "name" {}` + "\n" + `output "id" { value = random_pet.main.id }` + "\n"
	s.write("net/terragrunt.hcl", unitFile("", `name = "one"`+"\n"+`size = "small"`))
	s.write("net/main.tf", passesOn+petBlock("main", "prefix = var.name")+strings.Replace(imageLookup, "images.tfstate", s.path("images.tfstate"), 1)+
		`variable "size" {}`+"\n"+`output "size" { value = var.size }`+"\n"+`output "found" { value = local.image }`)
	s.publishImage("image-1")
	s.write("db/terragrunt.hcl", unitFile("../net", "name = dependency.up.outputs.id\nsize = dependency.up.outputs.size\nfound = dependency.up.outputs.found"))
	s.write("db/main.tf", passesOn+`variable "size" {}`+"\n"+`variable "found" {}`+"\n"+
		petBlock("main", "prefix = var.name")+petBlock("sized", "prefix = var.size")+petBlock("found", "prefix = var.found"))
	s.write("app/terragrunt.hcl", unitFile("../db", "name = dependency.up.outputs.id"))
	s.write("app/main.tf", passesOn+petBlock("main", "prefix = var.name"))
	return s
}

// reports runs planblame with --format json, and returns its plans by stack.
func (s *stack) reports(wantExit int, args ...string) (map[string]report.Plan, result) {
	s.t.Helper()
	r := s.run("planblame", append([]string{args[0], "--format", "json"}, args[1:]...)...)
	var decoded report.Report
	if err := json.Unmarshal([]byte(r.stdout), &decoded); err != nil || r.exit != wantExit {
		s.t.Fatalf("exit %d, want %d (%v)\n%s%s", r.exit, wantExit, err, r.stdout, r.stderr)
	}
	plans := map[string]report.Plan{}
	for _, p := range decoded.Plans {
		plans[p.Stack] = p
	}
	return plans, r
}

func TestATreeFollowsRequestedOutputs(t *testing.T) {
	t.Parallel()
	for _, home := range []string{"receipt", "git"} {
		t.Run(home, func(t *testing.T) {
			t.Parallel()
			s := newTree(t)
			if s.commit("Add the tree"); home == "receipt" {
				s.reports(0, "apply", "--all", "--auto-approve", "--receipt-in-state")
			} else {
				s.must(terragrunt, "run", "--all", "--non-interactive", "--", "apply")
			}
			s.commit("Keep the lock files")
			s.edit("net/terragrunt.hcl", `"one"`, `"two"`)
			s.edit("net/terragrunt.hcl", "small", "large")
			s.commit("Rename and grow the network")

			plans, r := s.reports(0, "apply", "--all", "--auto-approve")

			for stack, addresses := range map[string][]string{"live/db": {"random_pet.main", "random_pet.sized"}, "live/app": {"random_pet.main"}} {
				for _, address := range addresses {
					if c := wantVerdict(t, plans[stack], address, "requested"); c.Cause != "cascade" || c.Request == nil || c.Request.Kind != "commit" {
						t.Errorf("%s in %s has the cause %s and the request %+v", address, stack, c.Cause, c.Request)
					}
				}
			}
			if before, _, _ := strings.Cut(r.stderr, "Apply complete"); !strings.Contains(before, "db reads the output id") || strings.Contains(before, "the output found") {
				t.Errorf("before the first apply it said:\n%s", before)
			}

			// An output that moves for another reason stays blocked, beside one that was asked for.
			if home == "git" {
				s.check(os.RemoveAll(s.path("db/.planblame")))
			}
			s.publishImage("image-2")
			s.edit("net/terragrunt.hcl", "large", "huge")
			s.commit("Grow the network")
			plans, _ = s.reports(2, "apply", "--all", "--auto-approve")
			wantVerdict(t, plans["live/db"], "random_pet.sized", "requested")
			if c := changeAt(t, plans["live/db"], "random_pet.found"); !c.Blocked || plans["live/app"].Skipped == "" {
				t.Errorf("the change is %+v, and app is %+v", c, plans["live/app"])
			}

			// So does one that had moved before this run, although a request moves it again.
			s.edit("net/terragrunt.hcl", "huge", "vast")
			s.commit("Grow the network again")
			plans, _ = s.reports(2, "apply", "--all", "--auto-approve")
			if c := changeAt(t, plans["live/db"], "random_pet.sized"); !c.Blocked {
				t.Errorf("the change is %+v", c)
			}
		})
	}
}

// The upstream unit passes its gate each time, and has a requested change beside the output's.
func TestATreeStopsAtAnOutputThatNobodyMoved(t *testing.T) {
	t.Parallel()
	s := newStack(t, terragrunt)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	s.write("root.hcl", terragruntRoot)
	s.write("net/terragrunt.hcl", unitFile("", ""))
	s.write("net/main.tf", dataBlock("asked", `triggers_replace = "v1"`)+dataBlock("unasked", "triggers_replace = uuid()")+`
output "edited"  { value = "v1" }
output "unasked" { value = terraform_data.unasked.id }
output "mixed"   { value = "${terraform_data.asked.id}-${terraform_data.unasked.id}" }
output "emptied" { value = "full" }
`)
	var inputs, main string
	for _, name := range []string{"edited", "unasked", "mixed", "emptied"} {
		inputs += name + " = dependency.up.outputs." + name + "\n"
		main += `variable "` + name + `" {}` + "\n" + petBlock(name, `prefix = "a${var.`+name+`}"`)
	}
	s.write("db/terragrunt.hcl", unitFile("../net", inputs))
	s.write("db/main.tf", main)
	s.commit("Add the tree")
	s.reports(0, "apply", "--all", "--auto-approve")
	s.write("net/main.tf", strings.NewReplacer("v1", "v2", "full", "").Replace(s.read("net/main.tf")))
	s.commit("Edit")

	plans, _ := s.reports(2, "apply", "--all", "--auto-approve")

	s.wantRulings(plans["db"].Changes, "replace random_pet.edited requested cascade",
		"replace random_pet.unasked unrequested", "replace random_pet.mixed unrequested", "replace random_pet.emptied unrequested")
}

// newStackTree has a unit of a stack file that depends on a plain one, and a unit without the provider.
func newStackTree(t *testing.T) *stack {
	t.Helper()
	s := newStack(t, terragrunt)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	s.write(".gitignore", s.read(".gitignore")+".terragrunt-stack/\n")
	s.write("template/terragrunt.hcl", unitFile("../../../zone", "name = values.name"))
	s.write("template/main.tf", `variable "name" {}`+"\n"+petBlock("main", "prefix = var.name"))
	s.write("live/root.hcl", strings.Replace(terragruntRoot, "${get_terragrunt_dir()}", t.TempDir()+"/${basename(get_terragrunt_dir())}", 1))
	s.dir = s.path("live")
	s.write("shop/terragrunt.stack.hcl", hclBlock(`unit "carts"`, `source = "../../template"`, `path = "carts"`, `values = { name = "one" }`))
	s.write("zone/terragrunt.hcl", unitFile("", ""))
	s.write("zone/main.tf", dataBlock("zone")+`output "id" { value = terraform_data.zone.id }`)
	s.commit("Add the tree")
	return s
}

func TestATreeWithAStack(t *testing.T) {
	t.Parallel()
	const carts = "live/shop/.terragrunt-stack/carts"
	s := newStackTree(t)
	s.reports(0, "apply", "--all", "--auto-approve", "--receipt-in-state")
	s.edit("shop/terragrunt.stack.hcl", "one", "two")
	s.commit("Rename")

	plans, _ := s.reports(0, "upgrade", "random", "3.9.0", "--all")
	if len(plans) != 1 || plans[carts].Upgrade == nil || len(plans[carts].Upgrade.Existing) != 1 {
		t.Errorf("the upgrade's report is %+v", plans)
	}

	saved := filepath.Join(t.TempDir(), "plans")
	for _, verb := range []string{"plan", "apply"} {
		s.must(terragrunt, "run", "--all", "--non-interactive", "--out-dir", saved, "--", verb)
	}
	if r := s.run("planblame", "record", saved, "--receipt-in-state"); r.exit != 0 || strings.Count(r.stderr, "Wrote the receipt into the state") != 2 {
		t.Errorf("record: exit %d\n%s", r.exit, r.stderr)
	}

	_, r := s.reports(0, "apply", "--all", "--auto-approve", "--", "-destroy")
	if !strings.Contains(r.stderr, "Unit 2 of 2: zone") {
		t.Errorf("a destroy did not take the dependency last:\n%s", r.stderr)
	}
}
