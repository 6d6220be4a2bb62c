package ci_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/planblame/planblame/e2e/toolchain"
)

func TestNightlySpeaksUpOnlyForWhatIsNew(t *testing.T) {
	programs := []string{toolchain.Engine(t, "terraform", toolchain.Terraform), planblame(t)}
	for _, name := range []string{"jq", "mv"} {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Skip(err)
		}
		programs = append(programs, path)
	}
	dir, files := t.TempDir(), t.TempDir()
	env := append(toolchain.Env(t, toolchain.Mirror(t, "local=2.9.0"), programs...), "GITHUB_STEP_SUMMARY="+filepath.Join(files, "summary"))
	write(t, filepath.Join(dir, "main.tf"), `resource "local_file" "all" {
  for_each = toset(["a", "b"])
  filename = "`+filepath.ToSlash(files)+`/${each.key}"
  content  = "as configured"
}`)
	for _, line := range []string{"git init --quiet", "git add main.tf", "git commit --quiet --message Files", "terraform init", "terraform apply -auto-approve"} {
		mustRun(t, dir, env, "bash", "-c", line)
	}
	var workflow yaml.Node
	readYAML(t, "github/nightly.yml", &workflow)

	for night, c := range []struct {
		edited string
		exit   int
	}{{"a", 2}, {"a", 0}, {"b", 2}} {
		write(t, filepath.Join(files, c.edited), "by hand")
		if out, exit := run(t, dir, env, "bash", "-e", "-c", strings.Join(scripts(&workflow, false), "\n")); exit != c.exit {
			t.Fatalf("night %d: exit %d, want %d\n%s", night+1, exit, c.exit, out)
		}
	}
}
