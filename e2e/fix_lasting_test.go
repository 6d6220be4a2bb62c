package e2e_test

import (
	"fmt"
	"path/filepath"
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

// typed runs a printed command, whose words hold no spaces.
func (s *stack) typed(command string) {
	s.t.Helper()
	words := strings.Fields(strings.ReplaceAll(command, "'", ""))
	s.must(words[0], words[1:]...)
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
	}, func(s *stack) { s.edit("main.tf", `"north", `, "") })
	for _, command := range onlyFix(t, s.wantUntouched(2, "--write"), report.FixChoice).Commands {
		s.typed(command)
	}
	s.wantPlan(map[string]string{"module.net.random_id.subnet[3]": "delete", "module.net.random_pet.route[3]": "delete"})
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
	onlyFix(t, got, report.FixProved)
	s.wantText("main.tf", "ref=v1.0.0")
	s.init()
	s.wantPlan(nil)
}

func TestFixHandsAnObjectToAnotherStackByTheCommandItPrints(t *testing.T) {
	t.Parallel()
	key := hclBlock(`resource "random_id" "key"`, `prefix = "ledger-signing-"`, "byte_length = 4")
	s := localFixStack(t, func(s *stack) {
		s.dir = filepath.Join(s.root, "app")
		s.write("main.tf", `variable "size" {}`+"\n"+petBlock("stays", "length = var.size")+key)
		s.write("prod.tfvars", "size = 2\n")
		s.env = append(s.env, "TF_VAR_size=2")
	}, func(s *stack) {
		s.edit("main.tf", key, "")
		s.write("../keys/main.tf", key)
	})
	env, dir := s.env, s.dir
	s.env, s.dir = env[:len(env)-1], s.root
	got := onlyFix(t, s.wantUntouched(2, "--write", "--dir", "app", "--var-file", "app/prod.tfvars"), report.FixChoice)
	if !strings.Contains(got.Caveat, "import block with id = ") {
		t.Errorf("the other stack's part is not told: %+v", got)
	}
	s.typed(got.Commands[0])
	s.env, s.dir = env, dir
	s.wantPlan(map[string]string{"random_id.key": "forget"})
}

// awsFixStack applies resources on moto.
func awsFixStack(t *testing.T, resources string) *stack {
	t.Helper()
	s := newStack(t, tofu)
	s.env = append(s.env, toolchain.AWSEnv(toolchain.Moto(t))...)
	toolchain.AddProviders(t, s.mirror, "aws=5.100.0")
	s.write("main.tf", toolchain.AWSProvider+resources)
	s.init()
	s.apply()
	s.commit("Build the stack")
	return s
}

func TestFixGivesSecurityGroupRulesOneOwner(t *testing.T) {
	t.Parallel()
	rule := func(port string) string {
		return "from_port = " + port + "\nto_port = " + port + "\nprotocol = \"tcp\"\ncidr_blocks = [\"10.0.0.0/8\"]"
	}
	s := awsFixStack(t, hclBlock(`resource "aws_security_group" "web"`, `name = "storefront-web"`, hclBlock("ingress", rule("443")))+
		hclBlock(`resource "aws_security_group_rule" "metrics"`, `type = "ingress"`, "security_group_id = aws_security_group.web.id", rule("9100")))
	s.commit("Carry on")
	s.wantFixed(map[string]string{"aws_security_group_rule.metrics": "forget"}, 2, "aws_security_group.web")
	s.wantText("main.tf", "9100")
}

func TestFixKeepsAnAWSObjectUnderItsSuccessorType(t *testing.T) {
	t.Parallel()
	s := awsFixStack(t, hclBlock(`resource "aws_alb_target_group" "web"`, `name = "storefront-web"`, `target_type = "lambda"`))
	s.edit("main.tf", "aws_alb_target_group", "aws_lb_target_group")
	s.commit("Follow the new name")

	got, _ := s.fix("--write")
	onlyFix(t, got, report.FixProved)
	for address, action := range s.plan() {
		if action != "forget" && action != "update" {
			t.Errorf("the plan would %s %s", action, address)
		}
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
		s.typed(command)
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
