package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestVerdictsByKindOfRepository(t *testing.T) { runSituations(t, repositorySituations) }

// editedAndNot has one object to edit, and one that a new image replaces.
var editedAndNot = petBlock("db", `prefix = "small"`) + petBlock("vm", `prefix = local.image`)

const (
	dbAsked   = "replace random_pet.db requested config-edit main.tf:2"
	vmUnasked = "replace random_pet.vm unrequested input-changed"
)

func editDBAndPublishImage(s *stack) {
	s.edit("main.tf", "small", "large")
	s.publishImage("image-2")
}

var sizedVM = hclBlock(`variable "size"`, `default = "small"`) + petBlock("vm", `prefix = "${var.size}-${local.image}"`)

var repositorySituations = []situation{
	{
		name: "uncommitted edits", main: editedAndNot,
		then: func(s *stack) {
			editDBAndPublishImage(s)
			s.write("new.tf", petBlock("new"))
			s.plan()
			for _, c := range s.checks("", dbAsked, vmUnasked, "create random_pet.new requested config-edit new.tf:1").Changes {
				if c.Verdict == "requested" && (c.Commit == nil || c.Commit.Hash != "") {
					s.t.Errorf("%s is put down to commit %q, want an uncommitted edit", c.Address, c.Commit)
				}
			}
		},
	},
	{
		name: "a shallow clone", main: editedAndNot,
		then: func(s *stack) {
			editDBAndPublishImage(s)
			s.commit("Grow the database")
			s.cloneElsewhere("--depth=1")
			s.plan()
			s.wantMention(s.checks("", "replace random_pet.db unknown", "replace random_pet.vm unknown|unrequested"), "fetch-depth: 0")
			s.must("git", "fetch", "--quiet", "--unshallow")
			s.checks("", dbAsked, vmUnasked)
		},
	},
	{
		name: "a sub-folder of a monorepo", dir: "infra/prod", main: editedAndNot,
		then: func(s *stack) {
			editDBAndPublishImage(s)
			s.commit("Grow the database")
			edit := s.headCommit()
			s.write("../staging/main.tf", editedAndNot)
			s.commit("Start staging")
			s.plan()
			for _, c := range s.checks("", dbAsked, vmUnasked).Changes {
				if c.Verdict == "requested" && (c.Commit == nil || c.Commit.Hash != edit) {
					s.t.Errorf("%s is put down to commit %q, want %s", c.Address, c.Commit, edit)
				}
			}
			s.check(os.Rename(s.path("plan.json"), filepath.Join(s.root, "plan.json")))
			s.dir = s.root
			s.checks("--dir infra/prod", dbAsked, vmUnasked)
		},
	},
	{
		name: "a folder that does not match the plan", dir: "prod", main: editedAndNot,
		files: map[string]string{"../other/main.tf": petBlock("vm", `prefix = "image-1"`) + petBlock("queue")},
		then: func(s *stack) {
			s.publishImage("image-2")
			s.plan()
			s.check(os.Rename(s.path("plan.json"), s.path("../other/plan.json")))
			s.dir = s.path("../other")
			s.edit("main.tf", "image-1", "image-2")
			s.wantMention(s.checks("", "replace random_pet.vm unknown"), "--dir")
		},
	},
	{
		name: "no git", dir: "now", main: editedAndNot,
		files: map[string]string{"../applied/main.tf": editedAndNot, "../applied/image.tf": imageLookup},
		then: func(s *stack) {
			s.check(os.RemoveAll(filepath.Join(s.root, ".git")))
			editDBAndPublishImage(s)
			s.plan()
			s.wantMention(s.checks("", "replace * unknown"), "--base-dir")
			s.checks("--base-dir ../applied", dbAsked, vmUnasked)
		},
	},
	{
		name: "CI's variables", main: editedAndNot,
		then: func(s *stack) {
			deployed, env := s.headCommit(), s.env
			s.must("git", "branch", "release")
			editDBAndPublishImage(s)
			s.commit("Grow the database")
			s.write("outputs.tf", hclBlock(`output "db"`, `value = random_pet.db.id`))
			s.commit("Publish its name")
			s.plan()
			s.checks("", "replace random_pet.db unknown", vmUnasked)
			s.write("event.json", `{"before": "`+deployed+`"}`)
			for _, variable := range []string{
				"GITHUB_BASE_REF=release", "GITHUB_EVENT_PATH=" + s.path("event.json"), "BASE_BRANCH_NAME=release",
				"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + deployed, "CI_COMMIT_BEFORE_SHA=" + deployed,
			} {
				s.env = append(slices.Clip(env), variable)
				if base := s.checks("", dbAsked, vmUnasked).Base; base == nil || base.Kind != "ci" || base.Commit != deployed {
					s.t.Errorf("with %s the base is %+v, want CI's %s", variable, base, deployed)
				}
			}
		},
	},
	{
		name: "a variable file that git ignores", main: sizedVM,
		files: map[string]string{"terraform.tfvars": `size = "medium"`},
		setUp: func(s *stack) { s.write(".gitignore", s.read(".gitignore")+"*.tfvars\n") },
		then: func(s *stack) {
			s.write("terraform.tfvars", `size = "large"`)
			s.wantMention(s.proposes("replace random_pet.vm unknown"), "terraform.tfvars")
		},
	},
	{
		name: "a variable file is renamed", main: sizedVM,
		files: map[string]string{"prod.tfvars": `size = "medium"`}, applyFlags: []string{"-var-file=prod.tfvars"},
		then: func(s *stack) {
			s.must("git", "mv", "prod.tfvars", "production.tfvars")
			s.publishImage("image-2")
			s.commitOnBranch()
			s.plan("-var-file=production.tfvars")
			s.checks("", "replace random_pet.vm unrequested|unknown")
			s.checks("--base main", "replace random_pet.vm unrequested|unknown")
		},
	},
	{
		name: "a variable file is renamed and edited", main: sizedVM,
		files: map[string]string{"prod.tfvars": `size = "medium"`}, applyFlags: []string{"-var-file=prod.tfvars"},
		then: func(s *stack) {
			s.must("git", "mv", "prod.tfvars", "production.tfvars")
			s.edit("production.tfvars", "medium", "large")
			s.commitOnBranch()
			s.plan("-var-file=production.tfvars")
			s.checks("--var-file production.tfvars", "replace random_pet.vm requested config-edit")
		},
	},
	{
		name: "a new variable file takes the place of two", main: sizedVM,
		files: map[string]string{"prod.tfvars": `size = "medium"`, "dev.tfvars": `size = "tiny"`}, applyFlags: []string{"-var-file=prod.tfvars"},
		then: func(s *stack) {
			s.must("git", "rm", "--quiet", "prod.tfvars", "dev.tfvars")
			s.write("all.tfvars", `size = "large"`)
			s.commitOnBranch()
			s.plan("-var-file=all.tfvars")
			s.checks("--prove --var-file all.tfvars", "replace random_pet.vm unknown")
		},
	},
	{
		name: "variable files are renamed, and the wrong one is passed", main: sizedVM,
		files: map[string]string{"prod.tfvars": `size = "medium"`}, applyFlags: []string{"-var-file=prod.tfvars"},
		then: func(s *stack) {
			s.must("git", "mv", "prod.tfvars", "production.tfvars")
			s.write("staging.tfvars", `size = "tiny"`)
			s.commitOnBranch()
			s.plan("-var-file=staging.tfvars")
			s.checks("--var-file staging.tfvars", "replace random_pet.vm unknown")
		},
	},
	{
		name: "a rename changes which variable file wins", main: sizedVM,
		files: map[string]string{"1.auto.tfvars": `size = "tiny"`, "2.auto.tfvars": `size = "medium"`},
		then: func(s *stack) {
			s.must("git", "mv", "1.auto.tfvars", "shared.auto.tfvars")
			s.must("git", "mv", "2.auto.tfvars", "prod.auto.tfvars")
			s.wantMention(s.proposes("replace random_pet.vm unknown"), "has become prod.auto.tfvars")
		},
	},
	{
		name: "an automatic variable file is a link", main: sizedVM, files: map[string]string{"env/prod.tfvars": `size = "medium"`},
		setUp: func(s *stack) { s.check(os.Symlink("env/prod.tfvars", s.path("terraform.tfvars"))) },
		then: func(s *stack) {
			s.edit("env/prod.tfvars", "medium", "large")
			s.commit("Grow the machine")
			got, _ := s.report("check", "--run")
			s.wantRulings(got.Changes, "replace random_pet.vm requested config-edit")
		},
	},
	{
		name: "an automatic variable file leaves its place", main: sizedVM,
		files: map[string]string{"prod.auto.tfvars": `size = "medium"`},
		then: func(s *stack) {
			s.must("git", "mv", "prod.auto.tfvars", "prod.bak")
			s.wantMention(s.proposes("replace random_pet.vm unknown"), "has become prod.bak")
			s.must("git", "rm", "--quiet", "prod.bak")
			s.proposes("replace random_pet.vm requested config-edit")
			s.write(".gitignore", s.read(".gitignore")+"*.tfvars\n")
			s.wantMention(s.proposes("replace random_pet.vm unknown"), "taken out of git")
		},
	},
	{
		name: "a branch is behind main", main: petBlock("db", `prefix = "small"`),
		then: func(s *stack) {
			s.must("git", "branch", "stale")
			s.write("main.tf", petBlock("db", `prefix = "large"`)+petBlock("queue"))
			s.deploy()
			s.must("git", "checkout", "--quiet", "stale")
			s.proposes("replace|delete * unrequested|unknown")
			s.checks("--base main", "replace|delete * unrequested|unknown")
		},
	},
	{
		name: "the newest edit is applied already",
		main: petBlock("vm", `prefix = local.image`, `lifecycle { ignore_changes = [prefix] }`) + petBlock("disk", `prefix = local.image`) +
			petBlock("mount", `prefix = "v1-${random_pet.disk.id}"`),
		then: func(s *stack) {
			s.edit("main.tf", "v1-", "v2-")
			s.edit("main.tf", "[prefix]", "[]")
			s.deploy()
			s.publishImage("image-2")
			s.plan()
			s.checks("", "replace * unrequested|unknown")
		},
	},
	{
		name: "JSON, .tofu and override files", main: petBlock("plain", `prefix = "a"`) + petBlock("masked", `prefix = "a"`),
		files: map[string]string{
			"json.tf.json": `{"resource": {"random_pet": {"json": {"prefix": "${upper(\"a\")}"}}}}`,
			"pair.tofu":    petBlock("tofu", `prefix = "a"`) + petBlock("shadowed", `prefix = local.image`),
			"pair.tf":      petBlock("shadowed", `prefix = "a"`),
			"override.tf":  petBlock("masked", `prefix = local.image`),
			"image.tf":     imageLookup,
		},
		setUp: func(s *stack) { s.publishImage("image-1") },
		then: func(s *stack) {
			s.edit("json.tf.json", `\"a\"`, `\"b\"`)
			s.edit("pair.tofu", `"a"`, `"b"`)
			s.write("plain_override.tf", petBlock("plain", `prefix = "b"`))
			// The engine reads neither of these two edits.
			s.edit("pair.tf", `"a"`, `"image-2"`)
			s.write("main.tf", petBlock("plain", `prefix = "a"`)+petBlock("masked", `prefix = "image-2"`))
			s.publishImage("image-2")
			s.proposes("replace random_pet.json requested config-edit json.tf.json:1", "replace random_pet.tofu requested config-edit pair.tofu:2",
				"replace random_pet.plain requested config-edit plain_override.tf:2",
				"replace random_pet.shadowed unrequested input-changed", "replace random_pet.masked unrequested input-changed")
		},
	},
}
