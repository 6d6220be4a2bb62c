package e2e_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

// onlyFix requires one problem, with that status.
func onlyFix(t *testing.T, got report.FixReport, status string) report.FixOutcome {
	t.Helper()
	if len(got.Fixes) != 1 || got.Fixes[0].Status != status {
		t.Fatalf("want one fix that is %s: %+v", status, got.Fixes)
	}
	return got.Fixes[0]
}

// typed gives a printed command to a shell, which has planblame on its PATH.
func (s *stack) typed(command string) result {
	s.t.Helper()
	binary, err := planblameBinary()
	s.check(err)
	s.binaries["sh"] = "sh"
	return s.run("sh", "-c", `PATH="$1:$PATH"; `+command, "sh", filepath.Dir(binary))
}

// mustType returns the output of a printed command that has to succeed.
func (s *stack) mustType(command string) string {
	s.t.Helper()
	r := s.typed(command)
	if r.exit != 0 {
		s.t.Fatalf("%s: exit %d\n%s%s", command, r.exit, r.stdout, r.stderr)
	}
	return r.stdout
}

// publish makes a tagged version of a module in a repository of its own, and returns its source.
func (s *stack) publish(repository, tag, text string) string {
	s.t.Helper()
	other := *s
	other.dir = repository
	other.must("git", "init", "--quiet")
	other.write("main.tf", text)
	other.commit(tag)
	other.must("git", "tag", tag)
	return fmt.Sprintf(`source = "git::file://%s?ref=%s"`, filepath.ToSlash(repository), tag)
}

func TestFixProvesStateMovesForAShiftInADownloadedModule(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		source := s.publish(t.TempDir(), "v1", `variable "names" {}
locals { n = length(var.names) }
resource "random_id" "subnet" {
  count       = local.n
  prefix      = var.names[count.index]
  byte_length = 4
}
resource "random_pet" "route" {
  count   = local.n
  keepers = { subnet = random_id.subnet[count.index].hex }
}
`)
		s.write("main.tf", hclBlock(`module "net"`, source, `names = ["north", "east", "south"]`))
		s.init()
		s.must(tofu, "workspace", "new", "prod")
	}, func(s *stack) { s.edit("main.tf", `"north", `, "") })
	s.must(tofu, "workspace", "select", "default")
	inProd := *s
	inProd.env = append(slices.Clone(s.env), "TF_WORKSPACE=prod")
	for _, command := range onlyFix(t, inProd.wantUntouched(2, "--write"), report.FixChoice).Commands {
		s.mustType(command)
	}
	inProd.wantPlan(map[string]string{"module.net.random_id.subnet[2]": "delete", "module.net.random_pet.route[2]": "delete"})
	inProd.plan()
	inProd.must("planblame", "check", "tfplan", "--base", "HEAD~1")
}

func TestFixKeepsTheEarlierModuleVersion(t *testing.T) {
	t.Parallel()
	repository := t.TempDir()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", hclBlock(`module "names"`, s.publish(repository, "v1.0.0", petBlock("a", "length = 2")+petBlock("b", "length = 3"))))
	}, func(s *stack) {
		s.write("main.tf", hclBlock(`module "names"`, s.publish(repository, "v2.0.0", petBlock("a", "length = 2"))))
	})
	got, _ := s.fix("--write")
	s.wantText("main.tf", "ref=v1.0.0")
	s.mustType(onlyFix(t, got, report.FixProved).Afterwards[0])
	s.wantPlan(nil)
}

func TestFixPassesAUnitTheInputWhoseDefaultMoved(t *testing.T) {
	t.Parallel()
	repository, s := t.TempDir(), newStack(t, terragrunt)
	unit := func(tag, words string) {
		module := hclBlock(`variable "name"`) + hclBlock(`variable "words"`, "default = "+words) + petBlock("a", "prefix = var.name", "length = var.words")
		s.write("terragrunt.hcl", hclBlock("terraform", s.publish(repository, tag, module))+"inputs = {\n  name = \"db\"\n}\n")
		s.init()
	}
	toolchain.AddProviders(t, s.mirror, "random=3.9.0")
	unit("v1.0.0", "2")
	s.apply()
	s.commit("Build the unit")
	unit("v2.0.0", "3")
	s.commit("Upgrade the module")
	s.fix("--write")
	s.wantText("terragrunt.hcl", "words = 2")
	s.wantPlan(nil)
}

// The bare id of a random_integer is no import id, and that of a random_uuid is.
func TestFixHandsObjectsToAnotherStack(t *testing.T) {
	t.Parallel()
	moving := hclBlock(`resource "random_integer" "port"`, "min = 1000", "max = 9000") + hclBlock(`resource "random_uuid" "key"`)
	s := localFixStack(t, func(s *stack) {
		s.write("keys/main.tf", `provider "random" {}`+"\n")
		s.dir = filepath.Join(s.root, "app")
		s.write("main.tf", `variable "size" {}`+"\n"+petBlock("stays", "length = var.size")+moving)
		s.write("prod.tfvars", "size = 2\n")
		s.env = append(s.env, "TF_VAR_size=2")
	}, func(s *stack) {
		s.edit("main.tf", moving, "")
		s.write("../keys/main.tf", s.read("../keys/main.tf")+moving+hclBlock(`variable "dsn"`, "sensitive = true", `default = "S3CR3T-canary"`))
	})
	env := s.env
	s.env, s.dir = env[:len(env)-1], s.root
	got := s.wantUntouched(2, "--write", "--dir", "app", "--var-file", "app/prod.tfvars").Fixes
	if len(got) != 2 || len(got[0].Rejected) != 1 || !slices.Contains(got[0].Elsewhere, "  to = random_integer.port") || !strings.HasPrefix(got[0].Elsewhere[2], `  id = "ID"`) || got[1].Elsewhere != nil {
		t.Fatalf("want the port's import as text alone, and the key's as an edit: %+v", got)
	}
	wantNoCanary(t, "the diff of the other stack", got[1].Diff)
	s.typed(got[1].Commands[0])
	s.env, s.dir = env, filepath.Join(s.root, "app")
	s.wantPlan(map[string]string{"random_uuid.key": "forget", "random_integer.port": "delete"})
	s.dir = filepath.Join(s.root, "keys")
	s.init()
	s.wantPlan(map[string]string{"random_integer.port": "create"})
}

// An import of terraform_data brings its id alone.
func TestFixSaysWhatTheOtherStackSetsOnArrival(t *testing.T) {
	t.Parallel()
	for argument, wantsWord := range map[string]bool{`input = "ledger-primary"`: true, "": false} {
		moving := dataBlock("ledger", argument)
		s := localFixStack(t, func(s *stack) {
			s.write("keys/main.tf", hclBlock("terraform", hclBlock(`backend "local"`)))
			s.dir = filepath.Join(s.root, "app")
			s.write("main.tf", petBlock("stays")+moving)
		}, func(s *stack) {
			s.edit("main.tf", moving, "")
			s.write("../keys/main.tf", s.read("../keys/main.tf")+moving)
		})
		got := s.wantUntouched(2, "--write").Fixes
		if len(got) != 1 || strings.Contains(got[0].Caveat, "also sets input of terraform_data.ledger") != wantsWord || !strings.Contains(got[0].Diff, "import {") {
			t.Errorf("with %q, got %+v", argument, got)
		}
	}
}

func TestFixCorrectsSlipsInMovedAndRemovedBlocks(t *testing.T) {
	t.Parallel()
	pet := func(name, prefix string) string { return petBlock(name, fmt.Sprintf("prefix = %q", prefix)) }
	moved := func(from, to string) string { return hclBlock("moved", "from = "+from, "to = "+to) }
	s := localFixStack(t, func(s *stack) {
		s.write("m/main.tf", pet("disk", "disk-primary"))
		s.write("main.tf", pet("ledger", "ledger-primary")+pet("cache", "cache-primary")+pet("gone", "gone-primary")+hclBlock(`module "storage"`, `source = "./m"`))
	}, func(s *stack) {
		s.write("main.tf", pet("books", "ledger-primary")+pet("memo", "cache-primary")+hclBlock(`module "store"`, `source = "./m"`)+
			moved("random_pet.ledgr", "random_pet.books")+moved("random_pet.cache", "random_pet.meno")+moved("module.storge", "module.store")+
			hclBlock("removed", "from = random_pet.goen", hclBlock("lifecycle", "destroy = false")))
	})
	want := strings.NewReplacer("ledgr", "ledger", "meno", "memo", "storge", "storage", "goen", "gone").Replace(s.read("main.tf"))
	s.wantFixed(map[string]string{"random_pet.gone": "forget"}, 2)
	if got := s.read("main.tf"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFixLeavesAModuleWithAnAbsolutePathAlone(t *testing.T) {
	t.Parallel()
	module := *newStack(t, tofu)
	module.write("main.tf", dataBlock("run", "triggers_replace = uuid()"))
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", hclBlock(`module "job"`, fmt.Sprintf("source = %q", filepath.ToSlash(module.dir))))
	}, func(*stack) {})
	for _, command := range onlyFix(t, s.wantUntouched(2, "--write", "module.job.terraform_data.run"), report.FixNone).Commands {
		if strings.Contains(command, "bisect") {
			t.Errorf("no provider moved, and it advises %s", command)
		}
		s.mustType(command)
	}
	s.must("planblame", "patch")
}

func TestFixDoesNotProveAMoveThatStillReplaces(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", petBlock("old", `prefix = "ledger-primary"`, "length = 2"))
	}, func(s *stack) { s.write("main.tf", petBlock("new", `prefix = "ledger-primary"`, "length = 3")) })
	got := onlyFix(t, s.wantUntouched(2, "--write", "random_pet.old", "random_pet.new"), report.FixNone)
	if len(got.Rejected) != 1 || got.Rejected[0].Why != "random_pet.new is still replaced" {
		t.Errorf("got %+v", got.Rejected)
	}
}
