package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/folders"
)

var check, wantChanges = enginetest.Check, enginetest.WantChanges

func pinned(t *testing.T, name string) string {
	return toolchain.Engine(t, name, toolchain.DefaultVersion(name))
}

func project(t *testing.T, files map[string]string, binaries ...string) *enginetest.Project {
	return enginetest.New(t, toolchain.Env(t, toolchain.Mirror(t, "random=3.9.0"), binaries...), ".", files)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "S3CR3T") {
		t.Errorf("got %v, want %q", err, text)
	}
}

func TestOpenFindsTheEngine(t *testing.T) {
	t.Parallel()
	const tofuLock, terraformLock = `provider "registry.opentofu.org/a/b" {}`, `provider "registry.terraform.io/a/b" {}`
	for name, c := range map[string]struct {
		files   map[string]string
		options engine.Options
		want    string
	}{
		"PATH":              {want: "terraform false"},
		".tofu files":       {files: map[string]string{"a.tofu": ""}, want: "tofu false"},
		"lock":              {files: map[string]string{".terraform.lock.hcl": tofuLock}, want: "tofu false"},
		"hint over lock":    {map[string]string{".terraform.lock.hcl": terraformLock}, engine.Options{Hint: engine.Hint{Name: "tofu"}}, "tofu false"},
		"hinted version":    {nil, engine.Options{Hint: engine.Hint{Version: toolchain.OpenTofu}}, "tofu false"},
		"flag over hint":    {nil, engine.Options{Engine: pinned(t, "tofu"), Hint: engine.Hint{Name: "terraform"}}, "tofu false"},
		"unit":              {files: map[string]string{"terragrunt.hcl": ""}, want: "tofu true"},
		"computed choice":   {files: map[string]string{"terragrunt.hcl": `terraform_binary = lower("Terraform")`}, want: "terraform true"},
		"unit's own choice": {files: map[string]string{"terragrunt.hcl": `terraform_binary = "terraform"`}, want: "terraform true"},
	} {
		p := project(t, c.files, pinned(t, "terraform"), pinned(t, "tofu"), pinned(t, "terragrunt"))
		leftNoTrace := p.Guard()
		c.options.Dir, c.options.Env = p.Dir, p.Env
		w, err := engine.Open(t.Context(), c.options)
		if err != nil || fmt.Sprint(w.Name, " ", w.IsTerragrunt()) != c.want || w.HasExclude() != (w.Name == "tofu") {
			t.Errorf("%s: got %+v, %v", name, w, err)
		}
		leftNoTrace()
	}
}

func TestOpenSaysWhatToInstall(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{"a.tf": "install Terraform", "a.tofu": "install OpenTofu", "terragrunt.hcl": "install Terragrunt"} {
		p := project(t, map[string]string{file: ""})
		_, err := engine.Open(t.Context(), engine.Options{Dir: p.Dir, Env: p.Env})
		wantError(t, err, want)
	}
	_, err := engine.Open(t.Context(), engine.Options{Engine: "git", Env: project(t, nil).Env})
	wantError(t, err, "neither Terraform nor OpenTofu")
}

func TestOpenGetsBehindTheWrapper(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "tofu"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	check(t, os.Symlink(pinned(t, "tofu"), filepath.Join(dir, "tofu-bin")))
	p := project(t, nil, filepath.Join(dir, "tofu"))
	p.Env = p.Env.With("TOFU_CLI_PATH", dir)
	if w := p.Open(); w.Name != engine.Tofu {
		t.Errorf("got %s", w.Name)
	}
}

const guarded = `
variable "size" {}
resource "terraform_data" "a" {
  for_each         = toset(["x: \"y\""])
  triggers_replace = var.size
  lifecycle { prevent_destroy = true }
}
`

func TestPlanAndApply(t *testing.T) {
	for name, binaries := range map[string][]string{
		"terraform 1.5":   {toolchain.Engine(t, "terraform", "1.5.7")},
		"terraform":       {pinned(t, "terraform")},
		"tofu":            {pinned(t, "tofu")},
		"terragrunt 0.79": {pinned(t, "terraform"), toolchain.Engine(t, "terragrunt", "0.79.3")},
		"terragrunt":      {pinned(t, "tofu"), pinned(t, "terragrunt")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project(t, map[string]string{"main.tf": guarded}, binaries...)
			if len(binaries) > 1 {
				p.Write("terragrunt.hcl", "terraform {\n before_hook \"noise\" {\n commands = [\"state\", \"show\"]\n execute = [\"sh\", \"-c\", \"echo {}\"]\n }\n}\n")
			}
			p.Env = p.Env.With("TF_CLI_ARGS_show", "-nope")
			w, ctx := p.Open(), t.Context()
			var output strings.Builder
			plan, err := w.PlanToApply(ctx, []string{"-var", "size=1", "-detailed-exitcode"}, &output)
			check(t, err)
			defer plan.Close()
			const address = `terraform_data.a["x: \"y\""]`
			wantChanges(t, plan.JSON, address+" [create]")
			steps, err := w.Apply(ctx, plan, &output)
			check(t, err)
			if diff := cmp.Diff([]engine.Completion{{Address: address, Step: "create"}}, steps); diff != "" {
				t.Error(diff)
			}
			if text := output.String(); !strings.Contains(text, "\nPlan: 1 to add") || !strings.Contains(text, "\nApply complete!") {
				t.Errorf("got %s", text)
			}
			_, err = w.Apply(ctx, plan, nil)
			wantError(t, err, "stale")
			if state, err := w.PullState(ctx); !strings.HasPrefix(string(state), "{\n  \"version\"") && !strings.HasPrefix(string(state), `{"version"`) {
				t.Errorf("got %s, %v", state, err)
			}

			stopped, err := w.Plan(ctx, []string{"-var=size=2"}, nil)
			check(t, err)
			defer stopped.Close()
			if d := stopped.Failure.Diagnostics; len(d) != 1 || d[0].File != "main.tf" || d[0].Line != 3 || !strings.Contains(d[0].Detail, "prevent_destroy") {
				t.Errorf("got %+v", d)
			}
			_, err = w.Apply(ctx, stopped, nil)
			wantError(t, err, "cannot be applied")
		})
	}
}

func TestPlanWritesNothingAndLeaksNothing(t *testing.T) {
	t.Parallel()
	p := project(t, map[string]string{"main.tf": guarded + "locals { n = var.size + 1 }\n"}, pinned(t, "tofu"))
	p.Env = p.Env.With("TF_CLI_ARGS", "-var=size=1")
	defer p.Guard()()
	w := p.Open()
	plan, err := w.Plan(t.Context(), nil, nil)
	check(t, err)
	check(t, plan.Close())

	_, err = w.Plan(t.Context(), []string{"-out", "x"}, nil)
	wantError(t, err, "leave out -out")
	_, err = w.Plan(t.Context(), []string{"-var=size=a", "S3CR3T"}, nil)
	wantError(t, err, "argument 2")
	for want, flags := range map[string][]string{"main.tf:8: Invalid operand": {"-var=size=S3CR3T"}, "No value for required variable": nil} {
		if plan, err = w.At(w.Dir, p.Env.Without("TF_CLI_ARGS")).Plan(t.Context(), flags, nil); err == nil {
			err = plan.Failure
			plan.Close()
		}
		wantError(t, err, want)
	}
}

func TestShow(t *testing.T) {
	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project(t, map[string]string{"main.tf": `module "m" { source = "./m" }`, "m/main.tf": `resource "random_pet" "a" {}`}, pinned(t, name))
			w := p.Open()
			initialise(t, w)
			if binaries, err := w.ProviderBinaries(); len(binaries) != 1 {
				t.Errorf("got %v, %v", binaries, err)
			}
			plan, err := w.Plan(t.Context(), nil, nil)
			check(t, err)
			defer plan.Close()
			want, err := os.ReadFile(plan.JSON)
			check(t, err)
			for _, dir := range []string{p.Dir, t.TempDir(), ""} {
				elsewhere, err := engine.Open(t.Context(), engine.Options{Dir: dir, Env: p.Env})
				check(t, err)
				shown, err := elsewhere.Show(t.Context(), plan.SavedPlan)
				check(t, err)
				if got, _ := os.ReadFile(shown.JSON); string(got) != string(want) {
					t.Errorf("in %q: %s", dir, cmp.Diff(string(want), string(got)))
				}
				check(t, shown.Close())
			}
			older, err := engine.Open(t.Context(), engine.Options{Dir: p.Dir, Env: p.Env, Engine: toolchain.Engine(t, "terraform", "1.5.7")})
			check(t, err)
			_, err = older.Show(t.Context(), plan.SavedPlan)
			wantError(t, err, "exact engine version")
		})
	}
}

func TestTerragruntUnit(t *testing.T) {
	for _, version := range []string{"0.79.3", toolchain.Terragrunt} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			p := project(t, map[string]string{
				"terragrunt.hcl":       "terraform { source = \"./modules//a\" }\n",
				"modules/a/main.tf":    guarded,
				"other/terragrunt.hcl": "",
			}, pinned(t, "tofu"), toolchain.Engine(t, "terragrunt", version))
			w := p.Open()
			for dir, want := range map[string]string{".": "./modules//a", "other": ""} {
				if source, err := w.UnitSource(t.Context(), filepath.Join(p.Dir, dir)); source != want || err != nil {
					t.Errorf("got %s, %v", source, err)
				}
			}
			initialise(t, w)
			if dir := p.Open().WorkDir(); !strings.Contains(dir, folders.TerragruntCache) || filepath.Base(dir) != "a" || engine.IsUnit(dir) {
				t.Errorf("the engine runs in %s", dir)
			}
		})
	}
}

func TestErrorsSurviveAHiddenJSONFlag(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"terraform", "tofu"} {
		p := project(t, map[string]string{"main.tf": "nope {}"}, pinned(t, name))
		p.Env = p.Env.With("TF_CLI_ARGS_plan", "-json")
		_, err := p.Open().Plan(t.Context(), nil, nil)
		wantError(t, err, "main.tf:1: Unsupported block type")
	}
}

func initialise(t *testing.T, w *engine.Workspace, flags ...string) {
	t.Helper()
	_, err := w.Run(t.Context(), append([]string{"init", "-input=false"}, flags...)...)
	check(t, err)
}
