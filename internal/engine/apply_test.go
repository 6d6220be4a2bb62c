package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine"
)

const sized = "variable \"size\" { default = 1 }\nresource \"terraform_data\" \"a\" { input = var.size }\n"

func planAndApply(t *testing.T, w *engine.Workspace, flags ...string) {
	t.Helper()
	plan, err := w.PlanToApply(t.Context(), flags, nil)
	check(t, err)
	defer plan.Close()
	steps, err := w.Apply(t.Context(), plan, nil)
	if want := []engine.Completion{{Address: "terraform_data.a", Step: "create"}}; err != nil || !slices.Equal(steps, want) {
		t.Errorf("got %v, %v", steps, err)
	}
}

func TestFlagsOnlyForApplyAreNotPlannedWithout(t *testing.T) {
	t.Parallel()
	p := project(t, map[string]string{"main.tf": sized}, toolchain.Engine(t, "terraform", "1.5.7"))
	w := p.Open()
	for _, flag := range []string{"-target=a.b", "-destroy", "-refresh-only", "-var-file prod.tfvars", "-var size=S3CR3T"} {
		_, err := w.At(w.Dir, p.Env.With("TF_CLI_ARGS_apply", flag)).PlanToApply(t.Context(), []string{"-var-file=other.tfvars"}, nil)
		wantError(t, err, "give the same flag in TF_CLI_ARGS_plan")
	}
}

func TestApplyWithFlagsFromTheEnvironment(t *testing.T) {
	for name, c := range map[string]struct{ binary, hiding string }{
		"terraform 1.5": {toolchain.Engine(t, "terraform", "1.5.7"), "-json"},
		"terraform":     {pinned(t, "terraform"), "-json"},
		"tofu":          {pinned(t, "tofu"), "-concise"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := project(t, map[string]string{"main.tf": sized, "prod.tfvars": "size = 2"}, c.binary)
			p.Env = p.Env.With("TF_CLI_ARGS_plan", "-var-file prod.tfvars -state=own.tfstate").
				With("TF_CLI_ARGS_apply", "-var-file=prod.tfvars -auto-approve "+c.hiding)
			planAndApply(t, p.Open())
			if states, _ := filepath.Glob(filepath.Join(p.Dir, "*.tfstate")); len(states) != 1 || filepath.Base(states[0]) != "own.tfstate" {
				t.Errorf("the state went to %v", states)
			}
		})
	}
}

func TestTerragruntFilterReachesNoOtherUnit(t *testing.T) {
	t.Parallel()
	p := project(t, map[string]string{"terragrunt.hcl": "", "main.tf": sized, "other/terragrunt.hcl": "", "other/main.tf": sized},
		pinned(t, "tofu"), pinned(t, "terragrunt"))
	p.Env = p.Env.With("TG_FILTER", "./**")
	planAndApply(t, p.Open())
	if entries, _ := os.ReadDir(filepath.Join(p.Dir, "other")); len(entries) != 2 {
		t.Errorf("the other unit holds %v", entries)
	}
}

func TestFlagsKeepTheirValues(t *testing.T) {
	flags, err := engine.ParseFlags([]string{"-lockfile", "readonly", "--deprecation", "module:none", "-backend-config=", "-upgrade"})
	want := []string{"-lockfile=readonly", "-deprecation=module:none", "-backend-config=", "-upgrade"}
	if got := engine.Args(flags); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
