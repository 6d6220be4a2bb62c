package plantext

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// engineConfig changes values of every shape with its variable, and its
// heredocs and keys try to pass for the lines of a plan.
const engineConfig = `
variable "v" {}

resource "random_id" "shapes" {
  byte_length = 4
  keepers = {
    json    = jsonencode({ a = [var.v, 1], "b:c" = var.v == "1" ? { d = 1 } : { e = 2 } })
    "a = b" = "say \"${var.v}\" -> \"c\" # forces replacement"
    script  = "EOT\n}\n  # random_id.forged will be created\n- ${var.v}\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
  }
}

resource "random_shuffle" "list" {
  input = ["one\ntwo", var.v]
  lifecycle {
    create_before_destroy = true
  }
}

resource "random_pet" "keyed" {
  for_each = toset(["it will be created", "key.${var.v}"])
  prefix   = random_id.shapes.hex
}

resource "local_file" "script" {
  filename = "script"
  content  = "first\n${var.v == "1" ? "old" : random_id.shapes.hex}\n"
}

output "text" {
  value = "No changes.\n${var.v}\n"
}
`

func TestColouredOutputOfRealEngines(t *testing.T) {
	for _, engine := range [][2]string{{"terraform", "0.13.7"}, {"terraform", toolchain.Terraform}, {"tofu", toolchain.OpenTofu}} {
		t.Run(engine[0]+"-"+engine[1], func(t *testing.T) {
			binary := toolchain.Engine(t, engine[0], engine[1])
			env := toolchain.Env(t, toolchain.Mirror(t, "random=3.9.0", "local=2.9.0"), binary)
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(engineConfig), 0o600); err != nil {
				t.Fatal(err)
			}
			run := func(args ...string) string {
				cmd := exec.CommandContext(t.Context(), binary, args...)
				cmd.Dir, cmd.Env = dir, env
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", args[0], err, out)
				}
				return string(out)
			}
			run("init")
			if applied := mustRead(t, run("apply", "-auto-approve", "-var=v=1")); len(applied) != 1 || len(applied[0].Changes) != 5 {
				t.Errorf("the apply's log gave %s", states(applied))
			}
			text := run("plan", "-var=v=2", "-out=tfplan")
			if !strings.Contains(text, "\x1b[") {
				t.Fatal("the plan has no colour")
			}
			checkAgainstJSON(t, text, run("show", "-json", "tfplan"))
			if got := mustRead(t, text)[0].Engine; got != engine[0] {
				t.Errorf("got engine %q", got)
			}
		})
	}
}
