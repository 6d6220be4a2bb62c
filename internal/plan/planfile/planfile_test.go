package planfile_test

import (
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine/enginetest"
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
