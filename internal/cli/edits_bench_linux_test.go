package cli_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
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
		return map[string]string{"main.tf": `variable "all" { type = map(string) }` + "\n" + forEach("var.all"), "terraform.tfvars": "all = {\n" + e.spell("  %s = %q\n") + "}\n"}
	}},
	"blocks": {"acme_thing.%s", func(e entries) map[string]string {
		return map[string]string{"main.tf": e.spell("resource \"acme_thing\" %q {\n  name = %q\n}\n")}
	}},
}

// BenchmarkManyEdits reports what 10,000 edits at once cost against 1,000. Run it with -benchtime 1x.
func BenchmarkManyEdits(b *testing.B) {
	binary := build(b)
	for _, edit := range slices.Sorted(maps.Keys(edits)) {
		for _, name := range slices.Sorted(maps.Keys(forms)) {
			b.Run(edit+"/"+name, func(b *testing.B) {
				few, many := writeEdits(b, binary, 1_000, edits[edit], forms[name]), writeEdits(b, binary, 10_000, edits[edit], forms[name])
				for b.Loop() {
					usages := measure(b, fewRounds, few, many)
					b.ReportMetric(usages[1].cpuSeconds/usages[0].cpuSeconds, "tenfold-cost")
				}
			})
		}
	}
}

// writeEdits returns the command that explains the edits.
func writeEdits(b *testing.B, binary string, n int, edit func(int) (string, string), f form) []string {
	b.Helper()
	dir := b.TempDir()
	was := numberedEntries(n, func(i int) (string, string) { return fmt.Sprint("k", i), fmt.Sprint("value-", i) })
	now := numberedEntries(n, edit)
	for folder, all := range map[string]entries{"base": was, "now": now} {
		for name, content := range f.files(all) {
			write(b, filepath.Join(dir, folder, name), content)
		}
	}
	var changes, stored []string
	both := maps.Clone(was)
	maps.Copy(both, now)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		object := fmt.Sprintf(`"address":%q,"mode":"managed","type":"acme_thing"`, fmt.Sprintf(f.address, key))
		before, after := fmt.Sprintf(`{"id":"id-%s","name":%q}`, key, was[key]), fmt.Sprintf(`{"name":%q},"after_unknown":{"id":true}`, now[key])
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
	planned := write(b, filepath.Join(dir, "plan.json"), fmt.Sprintf(
		`{"format_version":"1.2","terraform_version":"1.15.5","resource_changes":[%s],"prior_state":{"values":{"root_module":{"resources":[%s]}}}}`,
		strings.Join(changes, ","), strings.Join(stored, ",")))
	return []string{binary, "explain", planned, "--dir", filepath.Join(dir, "now"), "--base-dir", filepath.Join(dir, "base")}
}
