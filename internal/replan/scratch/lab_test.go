package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/enginetest"
	"github.com/planblame/planblame/internal/paths"
)

var check, wantChanges = enginetest.Check, enginetest.WantChanges

func envFor(t *testing.T, name string, providers ...string) []string {
	return toolchain.Env(t, toolchain.Mirror(t, providers...), toolchain.Engine(t, name, toolchain.DefaultVersion(name)))
}

// open returns a lab, and checks at the end that it left no trace.
func open(t *testing.T, p *enginetest.Project, options Options) *Lab {
	t.Helper()
	t.Cleanup(p.Guard())
	lab, err := New(t.Context(), p.Open(), options)
	check(t, err)
	t.Cleanup(func() { check(t, lab.Close()) })
	return lab
}

func run(t *testing.T, lab *Lab, experiment Experiment) *Result {
	t.Helper()
	result, err := lab.Plan(t.Context(), experiment)
	check(t, err)
	return result
}

func wantFailure(t *testing.T, lab *Lab, experiment Experiment, kind Kind) []engine.Diagnostic {
	t.Helper()
	_, err := lab.Plan(t.Context(), experiment)
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.Kind != kind {
		t.Fatalf("got %v, want %q", err, kind)
	}
	return failure.Diagnostics
}

func withFile(name, text string) Experiment {
	return Experiment{Files: map[string][]byte{name: []byte(text)}}
}

func data(name, input string) string {
	return fmt.Sprintf("resource \"terraform_data\" %q {\n  input = %s\n}\n", name, input)
}

func TestExperimentsLeaveTheBackendAlone(t *testing.T) {
	for _, name := range []string{"terraform", "tofu"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			backend := enginetest.NewBackend(t)
			p := enginetest.New(t, envFor(t, name), "live/app", map[string]string{
				"live/app/main.tf": "terraform {\n backend \"http\" {}\n}\nvariable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" {}\n" +
					"module \"m\" { source = \"../../modules/m\" }\n" + data("vars", "[var.a, var.b, var.c]"),
				"modules/m/main.tf": data("m", `file("${path.module}/../../texts/m.txt")`),
				"texts/m.txt":       "m",
				"shared/linked.tf":  data("linked", "1"),
				"live/prod.tfvars":  `a = "a"`,
			})
			check(t, os.Symlink(filepath.Join(p.Root, "shared/linked.tf"), filepath.Join(p.Dir, "linked.tf")))
			p.Run(name, append([]string{"init"}, backend.Flags()...)...)
			p.Run(name, "apply", "-auto-approve", "-var-file=../prod.tfvars", "-var=b=b", "-var=c=c")
			backend.Requests()
			p.Env = p.Env.With("TF_CLI_ARGS_plan", "-var 'b=b' -out="+filepath.Join(p.Dir, "hidden")).
				With("TF_CLI_ARGS_init", "-upgrade -migrate-state").With("TF_LOG", "debug").With("TF_LOG_PATH", filepath.Join(p.Dir, "log"))

			lab := open(t, p, Options{PlanFlags: []string{"-var-file", "../prod.tfvars"}, Variables: map[string]string{"a": "loses", "c": "c"}})
			if requests := backend.Requests(); len(requests) != 1 || requests["GET"] == 0 || !strings.Contains(string(lab.State()), `"linked"`) {
				t.Errorf("pulling the state took %v and gave %s", requests, lab.State())
			}
			if info, err := os.Stat(filepath.Dir(lab.Root())); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("the copy is not private: %v, %v", info, err)
			}
			edited := run(t, lab, Experiment{
				Files: map[string][]byte{"../../texts/m.txt": []byte("new"), "linked.tf": []byte(data("linked", "2")), "new.tf": []byte(data("new", "1"))},
			})
			removed := run(t, lab, Experiment{Files: map[string][]byte{"linked.tf": nil}})
			wantChanges(t, run(t, lab, Experiment{}).JSON)
			wantChanges(t, removed.JSON, "terraform_data.linked [delete]")
			wantChanges(t, edited.JSON, "terraform_data.linked [update]", "terraform_data.new [create]",
				"module.m.terraform_data.m [update]")

			diagnostics := wantFailure(t, lab, withFile("../../modules/m/main.tf", "resource \"terraform_data\" \"m\" {\n  nope = \"S3CR3T\"\n}\n"), Rejected)
			if d := diagnostics[0]; d.File != "../../modules/m/main.tf" || d.Line != 2 || strings.Contains(fmt.Sprint(diagnostics), "S3CR3T") {
				t.Errorf("got %v", diagnostics)
			}
			if _, err := lab.Plan(t.Context(), withFile(strings.Repeat("../", 40)+filepath.Join(p.Dir, "main.tf"), "")); err == nil {
				t.Error("a path out of the copy was accepted")
			}
			if requests := backend.Requests(); len(requests) != 0 || lab.Plans() != 4 {
				t.Errorf("%d plans sent %v to the backend", lab.Plans(), requests)
			}
		})
	}
}

func TestWorkspaceDataDirAndDownloadedModule(t *testing.T) {
	t.Parallel()
	p := enginetest.New(t, envFor(t, "terraform"), "app", map[string]string{"source/main.tf": data("m", "1")})
	for _, version := range []string{"1", "2"} {
		p.Write("source/main.tf", data("m", version))
		for _, command := range []string{"init", "add .", "commit -m " + version, "tag v" + version} {
			p.Run("git", strings.Fields("-C ../source "+command)...)
		}
	}
	call := func(ref string) string {
		return fmt.Sprintf("module \"m\" { source = \"git::file://%s/source?ref=%s\" }\n", p.Root, ref) + data("name", "terraform.workspace")
	}
	p.Write("app/main.tf", call("v2"))
	p.Env = p.Env.With("TF_DATA_DIR", filepath.Join(p.Root, "data"))
	p.Run("terraform", "init")
	p.Run("terraform", "workspace", "new", "prod")
	p.Run("terraform", "apply", "-auto-approve")

	lab := open(t, p, Options{})
	older := run(t, lab, withFile("main.tf", call("v1")))
	patched := run(t, lab, Experiment{ModuleFiles: map[string]map[string][]byte{"m": {"x_override.tf": []byte(data("m", "3"))}}})
	control := run(t, lab, Experiment{})
	wantChanges(t, control.JSON)
	wantChanges(t, older.JSON, "module.m.terraform_data.m [update]")
	wantChanges(t, patched.JSON, "module.m.terraform_data.m [update]")
	wantFailure(t, lab, withFile("main.tf", call("v9")), CannotInstall)

	p.Env = p.Env.With("TF_WORKSPACE", "prdo")
	if _, err := New(t.Context(), p.Open(), Options{}); err == nil || !strings.Contains(err.Error(), "prdo") {
		t.Errorf("a mistyped workspace gave %v", err)
	}
}

func TestFolderThatIsNotInitialised(t *testing.T) {
	t.Parallel()
	backend := enginetest.NewBackend(t)
	p := enginetest.New(t, envFor(t, "tofu", "random=3.9.0"), ".", map[string]string{
		"main.tf": "terraform {\n backend \"http\" {}\n}\nresource \"random_pet\" \"a\" {}\n",
	})
	p.Env = p.Env.With("TF_CLI_ARGS_init", strings.Join(backend.Flags(), " "))
	p.Run("tofu", "init")
	p.Run("tofu", "apply", "-auto-approve")
	check(t, errors.Join(os.RemoveAll(filepath.Join(p.Dir, ".terraform")), os.Remove(filepath.Join(p.Dir, ".terraform.lock.hcl"))))
	backend.Requests()
	wantChanges(t, run(t, open(t, p, Options{}), Experiment{}).JSON)
	if requests := backend.Requests(); len(requests) != 1 {
		t.Errorf("the backend got %v", requests)
	}
}

func TestEncryptedStateAndPreventDestroy(t *testing.T) {
	t.Parallel()
	const guarded = "resource \"terraform_data\" \"a\" {\n triggers_replace = %d\n lifecycle { prevent_destroy = true }\n}\n"
	p := enginetest.New(t, envFor(t, "tofu"), ".", map[string]string{"main.tf": fmt.Sprintf(guarded, 1), "encryption.tf": `
variable "passphrase" {}
terraform {
  encryption {
    key_provider "pbkdf2" "k" {
      passphrase = var.passphrase
      iterations = 200000
      hash_function = "sha256" # The quickest that the engine allows.
    }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state {
      method   = method.aes_gcm.m
      enforced = true
    }
    plan { method = method.aes_gcm.m }
  }
}`})
	const key = "-var=passphrase=sixteen-characters-or-more"
	p.Run("tofu", "apply", "-auto-approve", key)
	lab := open(t, p, Options{PlanFlags: []string{key}})
	wantChanges(t, run(t, lab, Experiment{}).JSON)
	stopped := run(t, lab, withFile("main.tf", fmt.Sprintf(guarded, 2)))
	wantChanges(t, stopped.JSON, "terraform_data.a [delete create]")
	if len(stopped.Diagnostics) != 1 {
		t.Errorf("got %v", stopped.Diagnostics)
	}
}

func TestRefusedFlags(t *testing.T) {
	t.Parallel()
	workspace := enginetest.New(t, envFor(t, "tofu"), ".", nil).Open()
	for _, flags := range []string{"-refresh=false", "--refresh=0", "-out x", "-state=x", "-refresh-only", "-generate-config-out=x"} {
		if _, err := New(t.Context(), workspace, Options{PlanFlags: strings.Fields(flags)}); err == nil || !strings.Contains(err.Error(), "leave it out") {
			t.Errorf("%s gave %v", flags, err)
		}
	}
	hidden := workspace.At(workspace.Dir, workspace.Env().With("TF_CLI_ARGS_plan", "-state prod.tfstate"))
	if _, err := New(t.Context(), hidden, Options{}); err == nil || !strings.Contains(err.Error(), "local backend") {
		t.Errorf("a hidden -state gave %v", err)
	}
}

func TestLargeRepositoryIsCopiedInPart(t *testing.T) {
	t.Parallel()
	p := enginetest.New(t, envFor(t, "tofu"), "app", map[string]string{
		".git/HEAD": "", "big/blob": "", "texts/a.txt": "a", "given/b.txt": "b",
		"app/main.tf": "variable \"n\" { default = \"a\" }\n" + data("a", `[file("../texts/${var.n}.txt"), file(join("/", ["..", "given", "b.txt"]))]`),
	})
	check(t, os.Truncate(filepath.Join(p.Root, "big/blob"), smallBytes+1))
	lab := open(t, p, Options{Include: []string{"../given/b.txt"}})
	wantChanges(t, run(t, lab, Experiment{}).JSON, "terraform_data.a [create]")
	for _, name := range []string{"big", ".git"} {
		if paths.Exists(filepath.Join(lab.Root(), p.Root, name)) {
			t.Errorf("%s was copied", name)
		}
	}
}
