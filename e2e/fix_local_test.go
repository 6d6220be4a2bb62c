package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

// localFixStack applies files that need no cloud, lets event happen, and commits both.
func localFixStack(t *testing.T, base func(*stack), event func(*stack)) *stack {
	t.Helper()
	s := newStack(t, tofu)
	toolchain.AddProviders(t, s.mirror, "random=3.9.0", "local=2.9.0")
	base(s)
	s.init()
	s.apply()
	s.commit("Build the stack")
	event(s)
	s.init()
	s.commit("Carry on")
	return s
}

// copyOf returns a step that puts one version of a recorded case in place.
func copyOf(name, version string) func(*stack) {
	return func(s *stack) {
		from := filepath.Join("..", "testdata", "cases", name, version)
		for _, pattern := range []string{"*.tf", "modules/*/*"} {
			paths, _ := filepath.Glob(filepath.Join(from, pattern))
			for _, path := range paths {
				content, err := os.ReadFile(path)
				s.check(err)
				s.write(strings.TrimPrefix(path, from), string(content))
			}
		}
	}
}

func TestFixClearsLocalCases(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, text string
		left       map[string]string
		args       []string
	}{
		{"local-release-stamp", `ignore_changes = [keepers["built"]]`, map[string]string{"local_file.banner": "replace"}, nil},
		{"local-tenant-keys", `to   = random_id.tenant["south"]`, nil, nil},
		{"local-worker-list", "for_each = toset(local.workers)", map[string]string{"local_file.worker[0]": "delete"}, nil},
		{"local-module-ordering", "# No depends_on", map[string]string{"terraform_data.schema": "update"}, []string{"module.app.random_id.signing_key"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := localFixStack(t, copyOf(c.name, "base"), copyOf(c.name, "now"))
			if c.args != nil {
				s.wantUntouched(2, "--write")
			}
			s.wantFixed(c.left, 4, c.args...)
			s.wantText("main.tf", c.text)
		})
	}
}

func TestFixIsNotFailedByAChangeThatArisesMeanwhile(t *testing.T) {
	t.Parallel()
	notice := filepath.Join(t.TempDir(), "notice")
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", fmt.Sprintf(`
resource "random_id" "build" {
  byte_length = 4
  keepers     = { at = timestamp() }
}

resource "local_file" "notice" {
  filename = %q
  content  = "hello"
}
`, notice))
	}, func(*stack) {})
	emptiesAfterAPlan := s.interpose(fmt.Sprintf(`[ "$1" != show ] || : > %q`, notice))

	got, _ := s.fix("--write", "--engine", emptiesAfterAPlan)
	if len(got.Fixes) != 1 || len(got.Fixes[0].Rejected) > 0 || got.Plans != 3 {
		t.Errorf("want the first candidate after 3 plans, got %+v", got)
	}
	if notes := strings.Join(got.Notes, " "); !strings.Contains(notes, "local_file.notice changed by itself") {
		t.Errorf("the notes are %q", notes)
	}
	s.wantPlan(map[string]string{"local_file.notice": "create"})
}

func TestFixIsFailedByAChangeThatItsCandidateCauses(t *testing.T) {
	t.Parallel()
	const block = "resource \"random_string\" %q {\n  length = local.length\n}\n"
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", "locals {\n  length = 8\n}\n"+fmt.Sprintf(block, "own"))
	}, func(s *stack) {
		s.write("adopted.tf", fmt.Sprintf(block, "adopted"))
		s.must(tofu, "import", "random_string.adopted", "twelve-chars")
	})
	got := s.wantFixed(nil, 4)
	if rejected := got.Fixes[0].Rejected; len(rejected) != 1 || rejected[0].Why != "random_string.own would be replaced, which is new" || len(got.Notes) > 0 {
		t.Errorf("rejected %+v, with the notes %q", rejected, got.Notes)
	}
}

func TestFixClosesAnImportGapAndShowsNoSecret(t *testing.T) {
	t.Parallel()
	const password = "Tr0ub4dor-and-3-more"
	s := localFixStack(t, copyOf("local-adopted-password", "base"), func(s *stack) {
		copyOf("local-adopted-password", "now")(s)
		s.edit("main.tf", "  min_numeric", "  # was "+password+"\n  min_numeric")
		s.init()
		s.must(tofu, "import", "random_password.ledger", password)
	})
	got := s.wantFixed(nil, 4)
	s.wantText("main.tf", "ignore_changes = [min_numeric, override_special]")
	if diff := got.Fixes[0].Diff; strings.Contains(diff, password) || !strings.Contains(diff, "# was ") {
		t.Errorf("the diff should show the comment without the password:\n%s", diff)
	}
}

func TestFixReadsADataSourceEarlyThroughALocal(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", `resource "terraform_data" "topic" { input = "old" }
data "local_file" "policy" { filename = terraform_data.topic.id == "" ? "" : ".gitignore" }
resource "random_id" "key" {
  byte_length = 4
  keepers     = { policy = data.local_file.policy.content }
}
`)
	}, func(s *stack) { s.edit("main.tf", `"old"`, `"new"`) })
	s.wantFixed(map[string]string{"terraform_data.topic": "update"}, 4)
	s.wantText("main.tf", "policy_topic_id = terraform_data.topic.id")
}

func TestFixKeysAShiftThatOthersReferTo(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", `locals {
  shards = [{ name = "a", size = 2 }, { name = "c", size = 4 }, { name = "d", size = 5 }]
}
resource "random_id" "shard" {
  count       = length(local.shards)
  prefix      = local.shards[count.index].name
  byte_length = local.shards[count.index].size
}
resource "local_file" "shard" {
  count    = length(local.shards)
  filename = "out/${local.shards[count.index].name}"
  content  = random_id.shard[count.index].hex
}
resource "terraform_data" "first" { triggers_replace = random_id.shard[0].hex }
output "all" { value = random_id.shard[*].hex }
`)
	}, func(s *stack) { s.edit("main.tf", `{ name = "c"`, `{ name = "b", size = 3 }, { name = "c"`) })
	s.wantFixed(map[string]string{`random_id.shard["b"]`: "create", `local_file.shard["b"]`: "create"}, 4)
}

// No resource holds the token, so the plan marks it nowhere.
func TestFixKeysAShiftByNoSecret(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("m/main.tf", "variable \"tenant\" {}\nvariable \"dsn\" { sensitive = true }\nvariable \"dial\" {}\n"+petBlock("db", "prefix = var.tenant"))
		s.write("terraform.tfvars", `all = [{ dial = "S3CR3T-canary-1", tenant = "orders" }, { dial = "S3CR3T-canary-2", tenant = "users" }]`)
		s.write("main.tf", "variable \"all\" {}\n"+hclBlock(`module "m"`, `source = "./m"`, "count = length(var.all)",
			"tenant = var.all[count.index].tenant", "dial = var.all[count.index].dial", `dsn = "S3CR3T-canary-3"`))
	}, func(s *stack) { s.edit("terraform.tfvars", `{ dial = "S3CR3T-canary-1", tenant = "orders" }, `, "") })

	got := s.wantFixed(map[string]string{`module.m[0].random_pet.db`: "delete"}, 2)

	s.wantText("main.tf", `module.m["users"]`)
	wantNoCanary(t, "the diff", got.Fixes[0].Diff)
}

func TestFixMovesIntoAModule(t *testing.T) {
	t.Parallel()
	const objects = `resource "random_id" "key" {
  prefix      = "key-"
  byte_length = 4
}
resource "local_file" "key" {
  filename = "out/key"
  content  = random_id.key.hex
}
`
	s := localFixStack(t, func(s *stack) { s.write("main.tf", objects) }, func(s *stack) {
		s.write("keys/main.tf", objects)
		s.write("main.tf", `module "keys" { source = "./keys" }`)
	})
	s.wantFixed(nil, 4)
}

// Twenty changes of several kinds, of which one needs a second candidate.
func TestFixBatchesIndependentChanges(t *testing.T) {
	t.Parallel()
	var b strings.Builder
	for i := range 12 {
		fmt.Fprintf(&b, "resource \"random_id\" \"stamp%d\" {\r\n  byte_length = 4\r\n  keepers = { at = timestamp() }\r\n}\r\n", i)
	}
	for i := range 4 {
		fmt.Fprintf(&b, "resource \"terraform_data\" \"run%d\" { triggers_replace = uuid() }\r\n", i)
	}
	for i := range 3 {
		fmt.Fprintf(&b, "resource \"local_file\" \"old%d\" {\r\n  filename = \"out/%[1]d\"\r\n  content = \"x\"\r\n}\r\n", i)
	}
	b.WriteString("resource \"terraform_data\" \"nested\" { triggers_replace = toset([{ at = plantimestamp() }]) }\r\n")
	s := localFixStack(t, func(s *stack) { s.write("main.tf", b.String()) }, func(s *stack) {
		s.write("main.tf", strings.ReplaceAll(b.String(), `"old`, `"new`))
		time.Sleep(time.Second) // Within the second of the apply, plantimestamp has not moved.
	})
	s.wantFixed(nil, 6)
	if text := s.read("main.tf"); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("the line endings are mixed:\n%q", text)
	}
}

func TestFixMendsAPlanThatPreventDestroyStops(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", `resource "random_id" "key" {
  byte_length = 4
  keepers     = { at = timestamp() }
  lifecycle { prevent_destroy = true }
}
resource "terraform_data" "note" { input = "old ${random_id.key.hex}" }
`)
	}, func(s *stack) { s.edit("main.tf", "old", "new") })
	s.wantFixed(map[string]string{"terraform_data.note": "update"}, 4)
}

func TestFixPairsLookAlikesByNameWhenAsked(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("keys/main.tf", "resource \"random_id\" \"a\" { byte_length = 4 }\nresource \"random_id\" \"b\" { byte_length = 4 }\n")
		s.write("main.tf", `module "old" { source = "./keys" }`)
	}, func(s *stack) { s.edit("main.tf", "old", "new") })
	s.wantFixed(nil, 4, "module.new.random_id.a", "module.new.random_id.b")
	s.wantText("main.tf", "from = module.old\n  to   = module.new\n")
}

func TestFixWritesNothingUnprovedUnasked(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("main.tf", hclBlock(`data "local_file" "mounted"`, `filename = "only-in-the-service"`)+dataBlock("run", "triggers_replace = uuid()"))
		s.write("only-in-the-service", "")
	}, func(*stack) {})
	s.plan()
	s.check(os.Remove(s.path("only-in-the-service")))
	got := s.wantUntouched(2, "--write", "--plan", "plan.json")
	if len(got.Fixes) != 1 || got.Fixes[0].Status != report.FixUnproved || got.Fixes[0].Diff == "" {
		t.Errorf("fixes = %+v, want one that is unproved", got.Fixes)
	}
}

// Keying the shards breaks an output in JSON, and the engine's error names no candidate.
func TestFixSavesTheRestOfARejectedBatch(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("outputs.tf.json", `{"output": {"first": {"value": "${random_id.shard[0].hex}"}}}`)
		s.write("main.tf", `locals { shards = ["a", "b", "c"] }
resource "random_id" "shard" {
  count       = length(local.shards)
  prefix      = local.shards[count.index]
  byte_length = 4
}
resource "terraform_data" "run" { triggers_replace = uuid() }
`)
	}, func(s *stack) { s.edit("main.tf", `"a", `, "") })
	got, exit := s.fix("--write")
	if exit != 2 || len(got.Fixes) != 2 || len(got.Fixes[0].Rejected) != 1 || !strings.HasPrefix(got.Fixes[0].Rejected[0].Why, "the engine stops") {
		t.Errorf("exit %d with %+v, want 2 and a first fix that the engine rejects", exit, got.Fixes)
	}
	s.wantPlan(map[string]string{"random_id.shard[0]": "replace", "random_id.shard[1]": "replace", "random_id.shard[2]": "delete"})
}

func TestFixDoesNotPassAShiftOffAsARequest(t *testing.T) {
	t.Parallel()
	files := func(names string) func(*stack) {
		return func(s *stack) {
			s.write("main.tf", hclBlock("locals", "names = "+names)+
				dataBlock("net", "count = length(local.names)", `triggers_replace = { name = local.names[count.index], range = cidrsubnet("10.0.0.0/16", 8, count.index) }`))
		}
	}
	got := localFixStack(t, files(`["a", "c", "d"]`), files(`["a", "b", "c", "d"]`)).wantUntouched(2, "--write")
	if len(got.Fixes) != 1 || got.Fixes[0].Status != report.FixNone || !strings.Contains(got.Fixes[0].Rejected[0].Why, "computed from its index") {
		t.Errorf("got %+v", got.Fixes)
	}
}

func TestFixWritesNothingForAForgottenFileOrThroughALink(t *testing.T) {
	t.Parallel()
	s := localFixStack(t, func(s *stack) {
		s.write("shared.tf", dataBlock("run", "triggers_replace = uuid()"))
		s.dir = filepath.Join(s.root, "app")
		s.write("main.tf", `variable "env" { default = "dev" }`+"\n"+petBlock("name", "prefix = var.env"))
		s.write("prod.tfvars", `env = "prod"`+"\n")
		s.check(os.Symlink("../shared.tf", s.path("linked.tf")))
		s.env = append(s.env, "TF_VAR_env=prod")
	}, func(s *stack) { s.write("README", "") })
	s.env = s.env[:len(s.env)-1]
	got := s.wantUntouched(2, "--write").Fixes
	if len(got) != 2 || !strings.Contains(got[0].Advice, "prod.tfvars") || !strings.Contains(got[1].Choice, "../shared.tf") {
		t.Errorf("want the file to pass, and a choice for the linked one: %+v", got)
	}
}
