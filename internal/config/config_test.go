package config_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func load(files map[string]string, tofu bool) (*config.Evaluator, error) {
	overlay := &config.Overlay{Contents: map[string][]byte{}}
	for name, content := range files {
		overlay.Contents[name] = []byte(content)
	}
	loaded, err := config.Load(overlay, config.Options{Parser: &config.Parser{}, Tofu: tofu, AbsDir: "/repo/live/app"})
	if err != nil {
		return nil, err
	}
	inputs, err := loaded.Inputs(nil)
	return config.NewEvaluator(loaded, inputs, config.WorldsOf(&plan.Plan{}).At(config.Refreshed)), err
}

func instance(t *testing.T, files map[string]string, address plan.Address) *config.Instance {
	t.Helper()
	evaluator, err := load(files, true)
	if err != nil {
		t.Fatal(err)
	}
	parsed, _ := address.Parse()
	return evaluator.Instance(parsed)
}

func TestArguments(t *testing.T) {
	const resource = "resource \"t\" \"n\" {\n v = var.v\n}\n"
	for name, c := range map[string]struct {
		files   map[string]string
		address plan.Address
		want    string
	}{
		"tfvars in order": {map[string]string{"main.tf": `variable "v" { default = 0 }` + "\n" + resource, "terraform.tfvars": "v = 1", "a.auto.tfvars.json": `{"v": 2}`}, "t.n", "{ v = 2 }"},
		"optional":        {map[string]string{"main.tf": "variable \"v\" {\n type = object({ a = optional(number, 7) })\n default = {}\n}\n" + resource}, "t.n", "{ v = { a = 7 } }"},
		"tofu hides tf":   {map[string]string{"a.tf": `resource "t" "n" { v = 1 }`, "a.tofu": `resource "t" "n" { v = 2 }`}, "t.n", "{ v = 2 }"},
		"json":            {map[string]string{"a.tf.json": `{"locals":{"x":3},"resource":{"t":{"n":{"v":"${local.x}","lifecycle":{"ignore_changes":["v"]}}}}}`}, "t.n", "{ v = 3 }"},
		"override replaces blocks": {map[string]string{
			"a.tf": "resource \"t\" \"n\" {\n v = 1\n b { x = 1 }\n b { x = 2 }\n}", "override.tf": "resource \"t\" \"n\" {\n b { y = 3 }\n}",
		}, "t.n", "{ b = [{ y = 3 }], v = 1 }"},
		"nested dynamic": {map[string]string{
			"a.tf": "resource \"t\" \"n\" {\n dynamic \"b\" {\n for_each = { k = [5] }\n iterator = it\n content {\n dynamic \"c\" {\n for_each = it.value\n content { x = \"${it.key}${c.value}\" }\n}\n}\n}\n}",
		}, "t.n", `{ b = [{ c = [{ x = "k5" }] }] }`},
		"modules that feed each other": {map[string]string{
			"a.tf":   "module \"p\" {\n source = \"./m\"\n v = module.q[\"k\"].fixed\n}\nmodule \"q\" {\n source = \"./m\"\n for_each = { k = 1 }\n v = module.p.passed\n}",
			"m/m.tf": "variable \"v\" {}\noutput \"fixed\" { value = 4 }\noutput \"passed\" { value = var.v }\n" + resource,
		}, `module.q["k"].t.n`, "{ v = 4 }"},
		"source from a local": {map[string]string{
			"a.tf": "locals { s = \"./m\" }\nmodule \"p\" {\n source = local.s\n v = \"n\"\n}", "m/m.tf": "variable \"v\" {}\nmodule \"q\" {\n source = \"../${var.v}\"\n v = 6\n}",
			"n/n.tf": "variable \"v\" {}\n" + resource,
		}, "module.p.module.q.t.n", "{ v = 6 }"},
		"json try hides no unknown call": {map[string]string{"a.tf.json": `{"resource":{"t":{"n":{"v":["${try(novel(), 1)}"]}}}}`}, "t.n", "{ v = [(known after apply)] }"},
		"terragrunt in json":             {map[string]string{"terragrunt.hcl.json": `{"inputs":{"v":8}}`, "m.tf": "variable \"v\" {}\n" + resource}, "t.n", `{ v = "8" }`},
		"terragrunt deep merge": {map[string]string{
			"terragrunt.hcl": "include \"root\" {\n path = \"../root.hcl\"\n merge_strategy = \"deep\"\n}\ninputs = { v = { a = 2, l = [2] } }",
			"../root.hcl":    "inputs = { v = { a = 1, b = 1, l = [1] } }", "m.tf": "variable \"v\" { type = any }\n" + resource,
		}, "t.n", "{ v = { a = 2, b = 1, l = [1, 2] } }"},
		"terragrunt skips a file that exists": {map[string]string{
			"terragrunt.hcl": "generate \"g\" {\n path = \"m.tf\"\n if_exists = \"skip\"\n contents = \"\"\n}", "m.tf": `resource "t" "n" { v = 9 }`,
		}, "t.n", "{ v = 9 }"},
		"cycle":                     {map[string]string{"a.tf": "locals { a = local.a }\nresource \"t\" \"n\" { v = local.a }"}, "t.n", "{ v = (known after apply) }"},
		"try hides no unknown call": {map[string]string{"a.tf": `resource "t" "n" { v = try(novel(), 1) }`}, "t.n", "{ v = (known after apply) }"},
		"terragrunt": {map[string]string{
			"terragrunt.hcl": "include \"root\" {\n path = find_in_parent_folders(\"root.hcl\")\n expose = true\n}\nterraform { source = \"../../modules//m\" }\ninputs = { v = \"${include.root.locals.env}-${local.a}\" }\nlocals {\n a = local.b\n b = 1\n}",
			"../../root.hcl": "locals { env = path_relative_to_include() }\ninputs = { v = 0 }", "../../modules/m/m.tf": "variable \"v\" {}\n" + resource,
		}, "t.n", `{ v = "live/app-1" }`},
	} {
		if got := instance(t, c.files, c.address).Arguments().Value.String(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOriginsAndReadsStayWithOneEntry(t *testing.T) {
	files := map[string]string{
		"a.tf":             "variable \"sizes\" {}\nmodule \"m\" {\n source = \"./m\"\n for_each = var.sizes\n in = merge({ at = timestamp() }, each.value)\n}",
		"m/m.tf":           "variable \"in\" {}\nresource \"t\" \"n\" { v = var.in }",
		"terraform.tfvars": "sizes = {\n a = { gb = 1 }\n b = { gb = 2 }\n}",
	}
	i, path := instance(t, files, `module.m["b"].t.n`), plan.Path{plan.Attr("v"), plan.Attr("gb")}
	origins := i.Origins(path)
	if last := origins[len(origins)-1].Expr; last.Location().String() != "terraform.tfvars:3" || last.Text() != "2" {
		t.Errorf("the value is traced to %s at %s", last.Text(), last.Location())
	}
	if reads := i.Argument(path).Reads; len(reads.Of(config.ReadsUnstable)) > 0 || len(reads.Of(config.ReadsVariable)) != 1 {
		t.Errorf("it reads %v", reads)
	}
}

func TestAFallbackReadsWhatFailedBeforeIt(t *testing.T) {
	for expression, want := range map[string]int{
		`try(var.given.none, 1)`: 1, `can(var.given.none) ? 1 : 2`: 1, `can(var.given.a) ? 1 : 2`: 1,
		`try(1, var.given.a)`: 0,
	} {
		files := map[string]string{"a.tf": "variable \"given\" { default = { a = 1 } }\nresource \"t\" \"n\" { v = " + expression + " }"}
		if reads := instance(t, files, "t.n").Argument(plan.Path{plan.Attr("v")}).Reads.Of(config.ReadsVariable); len(reads) != want {
			t.Errorf("%s reads %v, want %d of them", expression, reads, want)
		}
	}
}

func TestLimitsAndErrors(t *testing.T) {
	for source, want := range map[string]string{
		`module "m" { source = "./" }`:                "deeper than the limit",
		"locals { a = " + strings.Repeat("[", 20_000): "deeper than the limit",
		"\npassword = \"S3CR3T\" oops":                "a.tf:2",
	} {
		if _, err := load(map[string]string{"a.tf": source}, false); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "S3CR3T") {
			t.Errorf("%.30q: got %v, want %q", source, err, want)
		}
	}
}

func TestFunctionsAgreeWithTheEngine(t *testing.T) {
	const all = `[
  alltrue([true, false]), anytrue([false, true]), sum([1, 2.5]), index(["a", "b"], "b"), one([]), one(toset(["x"])), length("héllo"), length({ a = 1 }),
  matchkeys(["i", "j"], ["w", "e"], ["e"]), transpose({ a = ["1"], b = ["1", "2"] }), lookup({ a = 1 }, "b", null), coalesce("", "x"),
  replace("a1b", "/[0-9]/", "-"), replace("a.b", ".", "/"), startswith("ab", "a"), strcontains("ab", "c"), basename("a/b.c"), dirname("a/b.c"),
  timecmp("2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"), base64sha256("x"), sha1("x"), base64gzip("x"), urlencode("a b"), uuidv5("dns", "a"),
  cidrsubnet("10.0.0.0/8", 8, 2), cidrhost("10.0.0.0/24", -1), yamlencode({ a = [1] }), yamldecode("a: [1]"), jsonencode({ a = "<" }), 1 / 3,
  filemd5("t.tpl"), templatefile("t.tpl", { who = "w" }), fileset(".", "*.tpl"), fileexists("none"), templatestring(local.t, { a = 1 }), nonsensitive(sensitive(1)),
]`
	files := map[string]string{"a.tf": "locals { t = \"$${a}!\" }\nresource \"terraform_data\" \"n\" {\n input = " + all + "\n}", "t.tpl": "hi ${upper(who)}\n"}
	dir, binary := t.TempDir(), toolchain.Engine(t, "tofu", toolchain.OpenTofu)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "tofu plan -out=p >&2 && tofu show -json p")
	cmd.Dir, cmd.Env = dir, toolchain.Env(t, toolchain.Mirror(t), binary)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	plans, err := planjson.Read(strings.NewReader(string(out)))
	if err != nil {
		t.Fatal(err)
	}
	got := instance(t, files, "terraform_data.n").Argument(plan.Path{plan.Attr("input")}).Value
	for i, want := range plans[0].Changes[0].After.Field("input").Items() {
		if value := got.At(plan.Path{plan.Index(i)}); !value.Equal(want) {
			t.Errorf("element %d is %s, and the engine's is %s", i, value, want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	f.Add("locals { a = [for x in [1] : x] }\nresource \"t\" \"n\" {\n count = length(local.a)\n v = lookup({}, count.index, t.n[0].id)\n}")
	f.Fuzz(func(t *testing.T, source string) {
		evaluator, err := load(map[string]string{"a.tf": source}, false)
		if err != nil {
			return
		}
		i, path := evaluator.Instance(plan.Instance{Type: "t", Name: "n", Key: "0"}), plan.Path{plan.Attr("v")}
		if i.Origins(path); i.Fingerprint(path) != evaluator.In(config.WorldsOf(&plan.Plan{}).At(config.Refreshed)).Instance(i.Address).Fingerprint(path) {
			t.Error("one configuration has two fingerprints")
		}
	})
}

func TestTheLongSpellingOfAResourceIsARead(t *testing.T) {
	files := map[string]string{"a.tf": "resource \"t\" \"a\" {}\nresource \"t\" \"n\" { v = resource.t.a.id }"}
	if reads := instance(t, files, "t.n").Reads(); len(reads) != 1 || reads[0].Address != "t.a" {
		t.Errorf("got %v", reads)
	}
}

func TestAnOverrideReplacesIgnoreChangesButCannotClearIt(t *testing.T) {
	for lists, want := range map[[2]string]bool{{"[v]", "[w]"}: false, {"all", "[w]"}: true, {"[v]", "[]"}: true, {"[w]", "all"}: true} {
		block := func(list string) string {
			return "resource \"t\" \"n\" {\n lifecycle { ignore_changes = " + list + " }\n}"
		}
		if got := instance(t, map[string]string{"a.tf": block(lists[0]), "override.tf": block(lists[1])}, "t.n").Ignores(plan.Path{plan.Attr("v")}); got != want {
			t.Errorf("%s under %s: ignored is %t", lists[0], lists[1], got)
		}
	}
}
