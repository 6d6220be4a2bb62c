package planfile_test

import (
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planfile"
)

func TestHeaderOfRealPlans(t *testing.T) {
	type mode struct{ destroy, targeted bool }
	for name, narrowing := range map[string]string{"terraform": "-target=terraform_data.a", "tofu": "-exclude=terraform_data.a"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := toolchain.Env(t, toolchain.Mirror(t), toolchain.Engine(t, name, toolchain.DefaultVersion(name)))
			p := enginetest.New(t, append(env, "TF_WORKSPACE=prod"), ".", map[string]string{"main.tf": `resource "terraform_data" "a" {}`})
			for flag, want := range map[string]mode{"-replace=terraform_data.a": {}, "-refresh-only": {}, "-destroy": {destroy: true}, narrowing: {targeted: true}} {
				p.Run(name, "plan", "-out=saved", flag)
				saved, err := planfile.Open(p.Dir + "/saved")
				enginetest.Check(t, err)
				if (mode{saved.Destroy, saved.Targeted}) != want || saved.Workspace != "prod" || saved.Modules[""].Files["main.tf"] == nil {
					t.Errorf("%s gave %+v", flag, saved)
				}
			}
		})
	}
}

func TestEngineOfRealPlans(t *testing.T) {
	const providers = `terraform {
  required_providers {
    a = { source = "registry.terraform.io/hashicorp/random" }
    b = { source = "registry.opentofu.org/hashicorp/random" }
  }
}`
	for name, other := range map[string]string{"terraform": "tofu", "tofu": "terraform"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := toolchain.Env(t, toolchain.Mirror(t, "random=3.9.0"), toolchain.Engine(t, name, toolchain.DefaultVersion(name)))
			for _, source := range []string{`resource "terraform_data" "a" {}`, providers} {
				p := enginetest.New(t, env, ".", map[string]string{
					"main.tf": source, ".terraform.lock.hcl": `# This file is maintained automatically by "` + other + " init\".\n",
				})
				p.Run(name, "init")
				p.Run(name, "plan", "-out=saved")
				saved, err := planfile.Open(p.Dir + "/saved")
				enginetest.Check(t, err)
				attached := &plan.Plan{Engine: other}
				if enginetest.Check(t, saved.Attach(attached)); attached.Engine != name {
					t.Errorf("got %q for %s", attached.Engine, source)
				}
			}
		})
	}
}

func TestEngineWithoutALockFile(t *testing.T) {
	for version, want := range map[string]string{"0.13.7": "terraform", "1.9.1": "", "": ""} {
		if got := (&planfile.Saved{EngineVersion: version}).Engine(); got != want {
			t.Errorf("version %q gave %q", version, got)
		}
	}
}
