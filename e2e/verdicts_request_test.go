package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

func TestARequestHasAnAuthor(t *testing.T) { runSituations(t, requestSituations) }

// applyWithReceipt applies through planblame, and commits the receipt.
func (s *stack) applyWithReceipt(planFlags ...string) {
	s.t.Helper()
	s.must("planblame", append([]string{"apply", "--auto-approve", "--"}, planFlags...)...)
	s.commit("Keep the receipt")
}

func (s *stack) wantRequest(p report.Plan, want report.Request) {
	s.t.Helper()
	for _, c := range p.Changes {
		if c.Request == nil || *c.Request != want {
			s.t.Errorf("%s has the request %v, want %v", c.Address, c.Request, want)
		}
		if c.Commit != nil && want.Kind != "commit" {
			s.t.Errorf("%s is put down to the commit %v", c.Address, c.Commit)
		}
	}
}

var (
	taggedVM  = hclBlock(`variable "tag"`, `default = "latest"`) + petBlock("vm", `prefix = var.tag`)
	smallDB   = petBlock("db", `prefix = "small"`)
	dbInDoubt = ruling("replace random_pet.db unknown")
)

var requestSituations = []situation{
	{
		name: "a variable by the same route, and by none", main: taggedVM, applyFlags: []string{"-var=tag=v1"},
		then: func(s *stack) {
			s.applyWithReceipt("-var=tag=v1")
			s.plan("-var=tag=v2")
			s.wantRequest(s.checks("", "replace random_pet.vm requested"), report.Request{Kind: "variable", Name: "tag"})
			s.plan()
			s.wantMention(s.checks("", "replace random_pet.vm unknown"), "var.tag came from")
		},
	},
	{
		name: "a new variable's file is forgotten", main: taggedVM + petBlock("db", "count = 1"),
		files: map[string]string{"prod.tfvars": `tag = "latest"` + "\n"},
		then: func(s *stack) {
			s.applyWithReceipt("-var-file=prod.tfvars")
			s.edit("main.tf", "count = 1", "count = var.has_db ? 1 : 0")
			s.write("db.tf", hclBlock(`variable "has_db"`, "default = false"))
			s.write("prod.tfvars", s.read("prod.tfvars")+"has_db = true\n")
			s.wantMention(s.proposes("delete random_pet.db[0] unknown"), "prod.tfvars sets var.has_db")
		},
	},
	{
		name: "a variable file moves and is edited", main: taggedVM,
		files: map[string]string{"prod.tfvars": `tag = "v1"`}, applyFlags: []string{"-var-file=prod.tfvars"},
		then: func(s *stack) {
			s.check(os.Remove(s.path("prod.tfvars")))
			s.write("env/prod.tfvars", `tag = "v2"`)
			s.commitOnBranch()
			s.plan("-var-file=env/prod.tfvars")
			s.checks("", "replace random_pet.vm requested config-edit env/prod.tfvars:1")
		},
	},
	{
		name: "a build output is new, then missing", main: petBlock("site", `for_each = fileset("dist", "*")`, `prefix = file("dist/${each.key}")`),
		files: map[string]string{"dist/app": "one", "dist/.gitignore": "*\n", ".planblame.hcl": `build_outputs = ["dist/**"]`},
		then: func(s *stack) {
			s.applyWithReceipt()
			s.write("dist/app", "two")
			s.plan()
			s.wantRequest(s.checks("", `replace random_pet.site["app"] requested`), report.Request{Kind: "build-output", Name: "dist/app"})
			s.check(os.Remove(s.path("dist/app")))
			s.plan()
			s.checks("", `delete random_pet.site["app"] unrequested runner-differs`)
		},
	},
	{
		name: "a squashed branch was applied, and an old checkout was not", main: smallDB,
		then: func(s *stack) {
			receipt := "--receipt=" + filepath.Join(s.t.TempDir(), "receipt.json")
			s.must("git", "branch", "old")
			s.edit("main.tf", "small", "medium")
			s.commitOnBranch()
			s.must("planblame", "apply", "--auto-approve", receipt)
			s.must("git", "checkout", "--quiet", "main")
			s.edit("main.tf", "small", "medium")
			s.commit("Squash the branch")
			s.edit("main.tf", "medium", "large")
			s.commit("Grow again")
			s.plan()
			s.checks(receipt, dbAsked)
			s.must("git", "checkout", "--quiet", "old")
			s.plan()
			s.wantMention(s.checks(receipt, dbInDoubt), "this checkout lacks")
		},
	},
	{
		name: "what -target left out stays pending", main: smallDB + petBlock("vm", `prefix = "one"`),
		then: func(s *stack) {
			s.applyWithReceipt()
			s.edit("main.tf", "small", "large")
			s.edit("main.tf", "one", "two")
			s.commit("Edit both")
			s.applyWithReceipt("-target=random_pet.vm")
			s.plan()
			s.checks("", dbAsked)
		},
	},
	{
		name: "a refresh stores a look-up that an edit then meets", main: petBlock("db", `prefix = local.image == "image-1" ? "small" : "other"`),
		then: func(s *stack) {
			s.applyWithReceipt()
			s.publishImage("image-2")
			s.must(s.engine, "apply", "-refresh-only", "-auto-approve")
			s.edit("main.tf", "other", "large")
			s.commitOnBranch()
			s.plan()
			s.checks("--saved-plan tfplan", dbInDoubt)
		},
	},
	{
		name: "a block moves to another stack", dir: "app", main: smallDB + petBlock("vm", `prefix = "one"`),
		then: func(s *stack) {
			s.write("main.tf", petBlock("vm", `prefix = "one"`))
			s.write("../data/main.tf", smallDB)
			s.proposes("delete random_pet.db unrequested address-changed")
		},
	},
	{
		name: "a shallow clone blames nobody", main: smallDB,
		then: func(s *stack) {
			s.applyWithReceipt()
			s.edit("main.tf", "small", "large")
			s.commit("Grow the database")
			s.write("README.md", "Hello")
			s.commit("Add a README")
			s.cloneElsewhere("--depth=1")
			s.plan()
			got, _ := s.report("check", "plan.json")
			if commit := got.Changes[0].Commit; commit != nil && commit.Hash == s.headCommit() {
				s.t.Error("the edit is put down to the commit that added the README")
			}
		},
	},
	{
		name: "git refuses the repository", main: smallDB,
		then: func(s *stack) {
			s.edit("main.tf", "small", "large")
			s.plan()
			s.env = append(s.env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
			if r := s.run("planblame", "check", "plan.json"); r.exit == 0 || !strings.Contains(r.stdout+r.stderr, "dubious") {
				s.t.Errorf("exit %d, want git's own message and no pass:\n%s%s", r.exit, r.stdout, r.stderr)
			}
		},
	},
	{
		name: "an edited look-up is proved without being asked", main: petBlock("vm", `prefix = local.image`),
		then: func(s *stack) {
			s.write("newer.tfstate", strings.Replace(s.read("images.tfstate"), "image-1", "image-2", 1))
			s.edit("image.tf", "images.tfstate", "newer.tfstate")
			s.commitOnBranch()
			for flags, want := range map[string]int{"--run": 0, "--run --prove=false": 2} {
				if r := s.run("planblame", append([]string{"check"}, strings.Fields(flags)...)...); r.exit != want {
					s.t.Errorf("check %s: exit %d, want %d\n%s%s", flags, r.exit, want, r.stdout, r.stderr)
				}
			}
		},
	},
}
