package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// entries is a for_each map: each key's value.
type entries map[string]string

func numberedEntries(n int, entry func(i int) (key, value string)) entries {
	all := entries{}
	for i := range n {
		key, value := entry(i)
		all[key] = value
	}
	return all
}

func (e entries) spell(format string) string {
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(e)) {
		fmt.Fprintf(&b, format, key, e[key])
	}
	return b.String()
}

func (e entries) assign(name string) string { return name + " = {\n" + e.spell("  %s = %q\n") + "}\n" }

func original(n int) entries {
	return numberedEntries(n, func(i int) (string, string) { return fmt.Sprint("k", i), fmt.Sprint("value-", i) })
}

// edits gives each entry's key and value afterwards. Before, entry i is k<i> = value-<i>.
var edits = map[string]func(i int) (key, value string){
	"edited":   func(i int) (string, string) { return fmt.Sprint("k", i), fmt.Sprint("new-", i) },
	"re-keyed": func(i int) (string, string) { return fmt.Sprint("j", i), fmt.Sprint("value-", i) },
	"swapped":  func(i int) (string, string) { return fmt.Sprint("k", i), fmt.Sprint("value-", i^1) },
}

// form is one way to write the entries.
type form struct {
	address string
	files   func(entries) map[string]string
}

func forEach(expression string) string {
	return "resource \"acme_thing\" \"x\" {\n  for_each = " + expression + "\n  name     = each.value\n}\n"
}

var typedVariable = "variable \"all\" {\n  type    = map(string)\n  default = {}\n}\n" + forEach("var.all")

var forms = map[string]form{
	"hcl": {`acme_thing.x["%s"]`, func(e entries) map[string]string {
		return map[string]string{"main.tf": "locals {\n  all = {\n" + e.spell("    %s = %q\n") + "  }\n}\n" + forEach("local.all")}
	}},
	"one-line": {`acme_thing.x["%s"]`, func(e entries) map[string]string {
		return map[string]string{"main.tf": forEach("{ " + e.spell("%s = %q, ") + "}")}
	}},
	"yaml": {`acme_thing.x["%s"]`, func(e entries) map[string]string {
		return map[string]string{"main.tf": forEach(`yamldecode(file("all.yaml"))`), "all.yaml": e.spell("%s: %s\n")}
	}},
	"lookup": {`acme_thing.x["%s"]`, func(e entries) map[string]string {
		block := strings.Replace(forEach("toset(keys(local.all))"), "each.value", `lookup(local.all, each.key, "")`, 1)
		return map[string]string{"main.tf": "locals {\n  all = {\n" + e.spell("    %s = %q\n") + "  }\n}\n" + block}
	}},
	"typed": {`acme_thing.x["%s"]`, func(e entries) map[string]string {
		return map[string]string{"main.tf": typedVariable, "terraform.tfvars": e.assign("all")}
	}},
	"blocks": {"acme_thing.%s", func(e entries) map[string]string {
		return map[string]string{"main.tf": e.spell("resource \"acme_thing\" %q {\n  name = %q\n}\n")}
	}},
}

// A massChange is what the entries and the files were at the last apply, and are now.
type massChange struct {
	address     string
	was, now    entries
	base, files map[string]string
	// appliedWith are the flags of the last apply.
	appliedWith []string
}

// massChanges makes each case in a given size: every edit in every form, and what else can happen to a variable.
func massChanges() map[string]func(n int) massChange {
	address := forms["typed"].address
	all := map[string]func(int) massChange{
		"passed/typed": func(n int) massChange {
			files := map[string]string{"main.tf": typedVariable}
			return massChange{address: address, was: original(n), now: numberedEntries(n, edits["edited"]), base: files, files: files}
		},
		"misspelled/typed": func(n int) massChange {
			files := map[string]string{"main.tf": typedVariable, "terraform.tfvars": original(n).assign("al")}
			return massChange{address: address, was: original(n), now: entries{}, base: forms["typed"].files(original(n)), files: files}
		},
		"forgotten/typed": func(n int) massChange {
			files := map[string]string{"main.tf": typedVariable, "prod.tfvars": original(n).assign("all")}
			return massChange{address: address, was: original(n), now: entries{}, base: files, files: files, appliedWith: []string{"--var-file", "prod.tfvars"}}
		},
	}
	for editName, edit := range edits {
		for formName, f := range forms {
			all[editName+"/"+formName] = func(n int) massChange {
				was, now := original(n), numberedEntries(n, edit)
				return massChange{address: f.address, was: was, now: now, base: f.files(was), files: f.files(now)}
			}
		}
	}
	return all
}

// BenchmarkManyEdits reports what 10,000 edits at once cost against 1,000. Run it with -benchtime 1x.
func BenchmarkManyEdits(b *testing.B) {
	binary, changes := build(b), massChanges()
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		tenfold := func(explain func(massChange, *testing.B, string) []string) func(*testing.B) {
			return func(b *testing.B) {
				few, many := explain(changes[name](1_000), b, binary), explain(changes[name](10_000), b, binary)
				for b.Loop() {
					usages := measure(b, fewRounds, few, many)
					b.ReportMetric(usages[1].cpuSeconds/usages[0].cpuSeconds, "tenfold-cost")
				}
			}
		}
		b.Run(name+"/base", tenfold(massChange.explainWithBase))
		b.Run(name+"/receipt", tenfold(massChange.explainWithReceipt))
	}
}

func writeAll(b *testing.B, dir string, files map[string]string) string {
	for name, content := range files {
		write(b, filepath.Join(dir, name), content)
	}
	return dir
}

func (c massChange) explainWithBase(b *testing.B, binary string) []string {
	return []string{binary, "explain", c.writePlan(b, c.was, c.now), "--dir", writeAll(b, b.TempDir(), c.files), "--base-dir", writeAll(b, b.TempDir(), c.base)}
}

func (c massChange) explainWithReceipt(b *testing.B, binary string) []string {
	dir := writeAll(b, b.TempDir(), c.base)
	git(b, dir, "init")
	git(b, dir, "add", "--all")
	git(b, dir, "commit", "--message", "Build the stack")

	write(b, filepath.Join(dir, "terraform.tfstate"), c.state())
	engine := toolchain.Engine(b, "tofu", toolchain.OpenTofu)
	record := exec.CommandContext(b.Context(), binary, append([]string{"record", c.writePlan(b, nil, c.was), "--engine", engine}, c.appliedWith...)...)
	record.Dir, record.Env = dir, toolchain.Env(b, b.TempDir())
	if out, err := record.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}

	git(b, writeAll(b, dir, c.files), "commit", "--all", "--allow-empty", "--message", "Carry on")
	return []string{binary, "explain", c.writePlan(b, c.was, c.now), "--dir", dir}
}

func storedValues(key, value string) string {
	return fmt.Sprintf(`{"id":"id-%s","name":%q}`, key, value)
}

// state is the engine's file after the last apply.
func (c massChange) state() string {
	const resource = `{"mode":"managed","type":"acme_thing","name":%q,"provider":"provider[\"registry.opentofu.org/hashicorp/acme\"]","instances":[%s]}`
	var blocks, instances []string
	for key, value := range c.was {
		blocks = append(blocks, fmt.Sprintf(resource, key, `{"attributes":`+storedValues(key, value)+`}`))
		instances = append(instances, fmt.Sprintf(`{"index_key":%q,"attributes":%s}`, key, storedValues(key, value)))
	}
	if c.address != forms["blocks"].address {
		blocks = []string{fmt.Sprintf(resource, "x", strings.Join(instances, ","))}
	}
	return `{"version":4,"serial":1,"lineage":"one","resources":[` + strings.Join(blocks, ",") + `]}`
}

func (c massChange) writePlan(b *testing.B, was, now entries) string {
	var changes, stored []string
	both := maps.Clone(now)
	maps.Copy(both, was)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		object := fmt.Sprintf(`"address":%q,"mode":"managed","type":"acme_thing"`, fmt.Sprintf(c.address, key))
		before, after := storedValues(key, was[key]), fmt.Sprintf(`{"name":%q},"after_unknown":{"id":true}`, now[key])
		change := `["delete","create"],"replace_paths":[["name"]],"before":` + before + `,"after":` + after
		switch {
		case now[key] == "":
			change = `["delete"],"before":` + before
		case was[key] == "":
			change = `["create"],"after":` + after
		}
		if changes = append(changes, `{`+object+`,"change":{"actions":`+change+`}}`); was[key] != "" {
			stored = append(stored, `{`+object+`,"values":`+before+`}`)
		}
	}
	variables := ""
	if c.files["main.tf"] == typedVariable {
		value, _ := json.Marshal(now)
		variables = `"all":{"value":` + string(value) + `}`
	}
	return write(b, filepath.Join(b.TempDir(), "plan.json"), fmt.Sprintf(
		`{"format_version":"1.2","terraform_version":"1.15.5","variables":{%s},"resource_changes":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}}}`,
		variables, strings.Join(changes, ","), strings.Join(stored, ",")))
}
