package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/input"
	"github.com/planblame/planblame/internal/paths"
)

// folder writes files. A content that starts with "-> " makes a link.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "plans")
	for name, content := range files {
		path := write(t, filepath.Join(dir, name), content)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if os.Remove(path) != nil || os.Symlink(target, path) != nil {
				t.Skip("needs symbolic links")
			}
		}
	}
	return dir
}

func TestAFolderIsReadByContent(t *testing.T) {
	forms := func(name string) (asJSON, saved, text string) {
		return read(t, casePath(name, "plan.json")), read(t, casePath(name, "tfplan")), read(t, casePath(name, "plan.txt"))
	}
	asJSON, saved, text := forms("vpc-connector")
	otherJSON, otherSaved, otherText := forms("notebooks")
	const sealed = `{"meta":{},"encrypted_data":"AA==","encryption_version":"v0"}`
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"hidden folder":  {files{".terragrunt-stack/db/tfplan.json": asJSON}, ".terragrunt-stack/db/tfplan.json"},
		"any name":       {files{"a/prod": saved, "b/.x.dat": asJSON, "c/run.log": text, "d/prod.out": sealed}, "a/prod b/.x.dat c/run.log d/prod.out"},
		"named as one":   {files{"a/plan.prod": text, "b/plan.md": text}, "a/plan.prod b/plan.md"},
		"as saved":       {files{"a/out": utf16(t, asJSON), "b/out": "[command]terraform show\n" + asJSON}, "a/out b/out"},
		"linked folder":  {files{"../far/plan.json": asJSON, "near": "-> ../far"}, "near/plan.json"},
		"two ways there": {files{"a": "-> z", "z/plan.json": asJSON, "latest.json": "-> z/plan.json"}, "z/plan.json"},
		"loops":          {files{"a/plan.json": asJSON, "a/up": "-> ..", "out": "-> ..", "self": "-> self", "../plan.json": otherJSON}, "a/plan.json"},
		"named alike":    {files{"plan.json": asJSON, "plan.out": saved, "plan.txt": text}, "plan.json+plan.out"},
		"named apart":    {files{"a.json": asJSON, "b.json": otherJSON, "x": otherSaved, "y": saved, "z.log": text}, "a.json+y b.json+x"},
		"saved and text": {files{"tfplan": saved, "plan.txt": text}, "tfplan"},
		"encrypted":      {files{"tfplan": sealed, "tfplan.json": asJSON}, "tfplan.json+tfplan"},
		"other plans":    {files{"plan.json": asJSON, "tfplan": otherSaved, "run.txt": otherText}, "plan.json tfplan"},
		"other text":     {files{"plan.json": asJSON, "plan.txt": otherText}, "plan.json plan.txt"},
		"failed text":    {files{"plan.json": asJSON, "plan.txt": text + "Error: no\n"}, "plan.json plan.txt"},
		"equal units":    {files{"a/plan.json": asJSON, "b/plan.json": asJSON}, "a/plan.json b/plan.json"},
		"cache":          {files{"a/plan.json": asJSON, "a/.terragrunt-cache/x/y/plan.json": asJSON, "b/.terragrunt-cache/x/y/tfplan": saved}, "a/plan.json b/.terragrunt-cache/x/y/tfplan"},
		"look-alikes": {files{
			"a.json": asJSON, "plan.sh": "terraform plan", "README.md": text, "package.json": `{"name":"x"}`, "zones.json": `["a"]`, "plan.tf.json": `{"resource":{}}`,
			"terraform.tfstate": read(t, casePath("vpc-connector", "terraform.tfstate")), "notes.txt": "~ x = 1 -> 2", "code.zip": "PK\x03\x04index.js",
			"policy.json": `{"Statement": ${rules}}`, ".vscode/settings.json": "// none\n{}", ".planblame/default.receipt.json": `{"lineage":"x"}`,
			"prices.json": `{"plans":[]}`, ".terraform/modules/m/plan.json": otherJSON,
		}, "a.json"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, c.files)
			sources, err := input.Sources([]string{dir}, t.Logf)
			var got []string
			for _, source := range sources {
				if got = append(got, paths.Name(dir, source.Path)); source.Saved != "" {
					got[len(got)-1] += "+" + paths.Name(dir, source.Saved)
				}
			}
			if err != nil || !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestADamagedPlanFailsItsFolder(t *testing.T) {
	const harmless = `{"format_version":"1.2","planned_values":{}}`
	if out := run(t, "", "check", folder(t, map[string]string{"a/x": harmless, "b/y": harmless})); out.exit != 0 || !strings.Contains(out.stderr, "Reading 2 plans") {
		t.Fatalf("exit %d\n%s%s", out.exit, out.stdout, out.stderr)
	}
	asJSON, saved, text := read(t, casePath("vpc-connector", "plan.json")), read(t, casePath("vpc-connector", "tfplan")), read(t, casePath("vpc-connector", "plan.txt"))
	for name, content := range map[string]string{
		"cut.dat": asJSON[:len(asJSON)/2], "early.dat": asJSON[:30], "cut.bin": saved[:len(saved)/2], "cut.log": strings.Split(text, "Plan:")[0],
		"plan.out": "", "prod.json": "", "eu.json": "Error: no plan file", "us.json": `{"format_version":"1.0"}`, "tfplan": "\x00\x01",
		"gone.tfplan": "-> nowhere", "fine.tfplan": saved, "prod.log": "\x1b[31m│\x1b[0m \x1b[1mError: \x1b[0mNo valid credential sources found\n",
		"begun.log": "x_thing.a: Refreshing state... [id=1]\n",
	} {
		out := run(t, "", "check", folder(t, map[string]string{"fine.json": harmless, name: content}))
		if out.exit != 1 || !strings.Contains(out.stdout+out.stderr, name) {
			t.Errorf("%s: exit %d\n%s%s", name, out.exit, out.stdout, out.stderr)
		}
	}
}

func TestEverySavedPlanIsKnownForItsJSONs(t *testing.T) {
	saved, _ := filepath.Glob(casePath("*", "tfplan"))
	for _, path := range saved {
		dir := folder(t, map[string]string{"a": read(t, path), "b": read(t, filepath.Join(filepath.Dir(path), "plan.json"))})
		if sources, err := input.Sources([]string{dir}, t.Logf); err != nil || len(sources) != 1 {
			t.Errorf("%s: got %v, %v", path, sources, err)
		}
	}
	if len(saved) == 0 {
		t.Error("there is no saved plan")
	}
}

func TestSARIFSurvivesAnUnreadablePlan(t *testing.T) {
	dir := folder(t, map[string]string{"a/plan.json": read(t, casePath("vpc-connector", "plan.json")), "b/plan.json": "{"})
	out := run(t, "", "check", dir, "--format", "sarif")
	for _, want := range []string{`"executionSuccessful": true`, `"ruleId": "plan-error"`, "google_vpc_access_connector"} {
		if out.exit != 1 || !strings.Contains(out.stdout, want) {
			t.Errorf("exit %d, want 1 with %s in\n%s", out.exit, want, out.stdout)
		}
	}
}

func TestOutputThatHoldsNoPlanIsNamed(t *testing.T) {
	dir := folder(t, map[string]string{"a.json": `{"format_version":"1.2","planned_values":{}}`, "prod.log": "no credentials\n", "main.tf": "\n"})
	if out := run(t, "", "check", dir); out.exit != 0 || !strings.Contains(out.stderr, "prod.log") || strings.Contains(out.stderr, "main.tf") {
		t.Errorf("exit %d\n%s", out.exit, out.stderr)
	}
}
