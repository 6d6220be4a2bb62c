package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestVerdictsOfEdits(t *testing.T) { runSituations(t, editSituations) }

var editSituations = []situation{
	{
		name: "one for_each entry is edited while a sibling is replaced unasked",
		main: petBlock("vm", `for_each = { pinned = "image-0", latest = local.image }`, `prefix = each.value`),
		then: func(s *stack) {
			s.edit("main.tf", "image-0", "image-9")
			s.publishImage("image-2")
			s.proposes(`replace random_pet.vm["pinned"] requested config-edit main.tf:2`, `replace random_pet.vm["latest"] unrequested input-changed`)
		},
	},
	{
		name: "a refactor keeps every value",
		main: petBlock("vm", `prefix = "web-${local.image}"`, `length = 2`),
		then: func(s *stack) {
			s.write("main.tf", hclBlock(`variable "role"`, `default = "WEB"`)+hclBlock("locals", `parts = [lower(var.role), local.image]`)+
				petBlock("vm", `length = 1 + 1`, `prefix = join("-", local.parts)`))
			s.publishImage("image-2")
			s.proposes("replace random_pet.vm unrequested input-changed")
		},
	},
	{
		name: "a data source is renamed while its result moves",
		main: petBlock("vm", `prefix = local.image`),
		then: func(s *stack) {
			s.write("image.tf", strings.NewReplacer(`"images" {`, `"builds" {`, ".images.", ".builds.").Replace(imageLookup))
			s.publishImage("image-2")
			s.proposes("replace random_pet.vm unknown")
		},
	},
	{
		name: "the checkout moves",
		main: petBlock("build", `keepers = { source = abspath("${path.module}/src") }`),
		dir:  "checkout",
		then: func(s *stack) {
			s.cloneElsewhere()
			s.proposes("replace random_pet.build unrequested runner-differs")
		},
	},
	{
		name: "only the sensitive mark changes",
		main: hclBlock(`variable "login"`, `default = "reporting"`) + dataBlock("user", `input = var.login`),
		then: func(s *stack) {
			s.edit("main.tf", "default", "sensitive = true\n  default")
			s.proposes("update terraform_data.user unrequested sensitivity-only")
		},
	},
	{
		name:       "-var has no known past",
		main:       hclBlock(`variable "size"`, `default = "small"`) + petBlock("vm", `prefix = var.size`),
		applyFlags: []string{"-var=size=medium"},
		then: func(s *stack) {
			s.edit("main.tf", "small", "tiny")
			s.commitOnBranch()
			s.plan("-var=size=large")
			s.wantMention(s.checks("", "replace random_pet.vm unknown"), "var.size")
			s.checks("--base main", "replace random_pet.vm unknown")
		},
	},
	{
		name: "ignore_changes is removed",
		main: petBlock("vm", `prefix = "small"`, `lifecycle { ignore_changes = [prefix] }`),
		then: func(s *stack) {
			s.edit("main.tf", "small", "large")
			s.deploy()
			s.edit("main.tf", "[prefix]", "[]")
			s.proposes("replace random_pet.vm requested config-edit main.tf:3")
		},
	},
	{
		name: "an operator's flags",
		main: petBlock("db", `prefix = "db"`) + petBlock("user", `prefix = random_pet.db.id`) + petBlock("vm", `prefix = local.image`),
		then: func(s *stack) {
			s.publishImage("image-2")
			s.plan("-replace=random_pet.db")
			s.checks("", "replace random_pet.db requested operator-request", "replace random_pet.user requested cascade",
				"replace random_pet.vm unrequested input-changed")
			s.plan("-destroy")
			s.checks("", "delete * requested operator-request")
		},
	},
	{
		name:   "-target is partial and asks for nothing",
		engine: terraform,
		main:   petBlock("a", `prefix = local.image`) + petBlock("b", `prefix = local.image`),
		then: func(s *stack) {
			s.publishImage("image-2")
			s.plan("-target=random_pet.a")
			if !s.checks("", "replace random_pet.a unrequested input-changed").Partial {
				s.t.Error("the report does not say that the plan is partial")
			}
		},
	},
	{
		name:   "prevent_destroy stops the plan",
		engine: terraform,
		main:   petBlock("db", `prefix = local.image`, `lifecycle { prevent_destroy = true }`),
		then: func(s *stack) {
			s.publishImage("image-2")
			for command, wantExit := range map[string]int{"explain": 0, "check": 1} {
				got, exit := s.report(command, "--run")
				s.wantRulings(got.Changes, "replace random_pet.db unrequested input-changed")
				if exit != wantExit || got.Error == "" {
					s.t.Errorf("%s: exit %d and error %q, want exit %d and an error", command, exit, got.Error, wantExit)
				}
			}
		},
	},
	{
		name: "an import lacks a create-only argument",
		main: petBlock("db", `prefix = "db"`),
		then: func(s *stack) {
			s.write("import.tf", hclBlock("import", `to = random_string.suffix`, `id = "abcdefgh"`)+
				hclBlock(`resource "random_string" "suffix"`, `length = 8`, `special = false`))
			s.proposes("replace random_string.suffix unrequested import-gap")
		},
	},
	{
		name: "a mixed update excuses only what reads the edited attribute",
		main: dataBlock("spec", `input = { size = "small", image = local.image }`) +
			petBlock("size", `prefix = terraform_data.spec.input.size`) + petBlock("image", `prefix = terraform_data.spec.input.image`) +
			petBlock("follower", `lifecycle { replace_triggered_by = [terraform_data.spec] }`),
		then: func(s *stack) {
			s.edit("main.tf", "small", "large")
			s.publishImage("image-2")
			s.proposes("update terraform_data.spec requested config-edit", "replace random_pet.size requested cascade",
				"replace random_pet.image unrequested cascade", "replace random_pet.follower unrequested cascade")
		},
	},
	{
		name: "a list shifts under names that hold the index",
		main: hclBlock("locals", `zones = ["a", "b", "c"]`) + petBlock("net", `count = length(local.zones)`, `prefix = "${local.zones[count.index]}-${count.index}"`),
		then: func(s *stack) {
			s.edit("main.tf", `"a", `, "")
			s.proposes("replace|delete random_pet.net[*] unrequested address-changed")
		},
	},
	{
		name: "a rename meets a new input",
		main: petBlock("old", `prefix = "vm"`, `keepers = { image = local.image }`),
		then: func(s *stack) {
			s.edit("main.tf", `"old"`, `"new"`)
			s.publishImage("image-2")
			s.proposes("delete random_pet.old unrequested|unknown", "create random_pet.new *")
		},
	},
	{
		name:  "a module call is renamed",
		main:  hclBlock(`module "old"`, `source = "./db"`),
		files: map[string]string{"db/main.tf": petBlock("db", `prefix = "db"`) + petBlock("user", `prefix = random_pet.db.id`)},
		then: func(s *stack) {
			s.edit("main.tf", `"old"`, `"new"`)
			s.init()
			s.proposes("delete|create * unrequested address-changed")
		},
	},
}

func TestVerdictsOfModuleVersions(t *testing.T) { runSituations(t, moduleSituations) }

var (
	dbModule = map[string]string{"db/main.tf": hclBlock(`variable "size"`, `default = "small"`) +
		petBlock("db", `prefix = "db-${var.size}"`) + petBlock("backup", `prefix = "backup"`)}
	dbCall = hclBlock(`module "db"`, `source = "./db"`, `size = "large"`)
)

func downloadDB(s *stack) { s.edit("main.tf", "./db", s.publishModule("db")) }

// bumpDB moves to a version that names the database otherwise and has no backup.
func bumpDB(s *stack, variable string) {
	s.releaseModule("v2.0.0", func(module *stack) {
		module.write("main.tf", hclBlock(`variable "`+variable+`"`, `default = "small"`)+petBlock("db", `prefix = "database-${var.`+variable+`}"`))
	})
	s.edit("main.tf", "v1.0.0", "v2.0.0")
	s.edit("main.tf", "size =", variable+" =")
	s.init()
}

var moduleSituations = []situation{
	{
		name: "a bump asks for nothing", main: dbCall, files: dbModule, setUp: downloadDB,
		then: func(s *stack) {
			bumpDB(s, "size")
			s.proposes("replace module.db.random_pet.db unrequested module-changed", "delete module.db.random_pet.backup unrequested module-changed")
		},
	},
	{
		name: "a bump of one's own module is a request", main: dbCall, files: dbModule, setUp: downloadDB,
		then: func(s *stack) {
			s.write(".planblame.hcl", `own_modules = ["git::file:///published/*"]`+"\n")
			bumpDB(s, "size")
			s.commitOnBranch()
			s.plan()
			s.checks("--prove", "replace module.db.random_pet.db requested module-changed", "delete module.db.random_pet.backup requested module-changed")
		},
	},
	{
		name: "a bump renames an input", main: dbCall, files: dbModule, setUp: downloadDB,
		then: func(s *stack) {
			bumpDB(s, "capacity")
			s.proposes("replace|delete * unrequested|unknown")
			s.checks("--base main", "replace|delete * unrequested|unknown")
		},
	},
	{
		name: "a local copy gives way to somebody else's newer one", main: dbCall, files: dbModule,
		then: func(s *stack) {
			downloadDB(s)
			bumpDB(s, "size")
			s.proposes("replace|delete * unrequested|unknown")
		},
	},
}

// cloneElsewhere carries on in a fresh clone that has the state and what git ignores beside it.
func (s *stack) cloneElsewhere(flags ...string) {
	s.t.Helper()
	clone := s.t.TempDir()
	s.must("git", append(append([]string{"clone", "--quiet"}, flags...), "file://"+filepath.ToSlash(s.root), clone)...)
	within, err := filepath.Rel(s.root, s.dir)
	s.check(err)
	states, err := filepath.Glob(s.path("*.tfstate"))
	s.check(err)
	s.root, s.dir = clone, filepath.Join(clone, within)
	for _, state := range states {
		s.check(os.Rename(state, s.path(filepath.Base(state))))
	}
	s.init()
}
