package ci_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"github.com/planblame/planblame/e2e/toolchain"
)

func workflows(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob("github/*.yml")
	if len(files) == 0 {
		t.Fatalf("no workflows: %v", err)
	}
	return files
}

// scripts returns the shell code in a workflow, an action or a pipeline.
func scripts(node *yaml.Node, isScript bool) []string {
	if node.Kind == yaml.ScalarNode && isScript {
		return []string{node.Value}
	}
	var found []string
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode {
			isScript = i%2 == 1 && (node.Content[i-1].Value == "run" || strings.HasSuffix(node.Content[i-1].Value, "script"))
		}
		found = append(found, scripts(child, isScript)...)
	}
	return found
}

// hookLines returns each hook's command, without the words that are computed.
func hookLines(t *testing.T, file string) []string {
	t.Helper()
	parsed, diagnostics := hclsyntax.ParseConfig([]byte(read(t, file)), file, hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(diagnostics)
	}
	var lines []string
	_ = hclsyntax.VisitAll(parsed.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
		if attribute, ok := node.(*hclsyntax.Attribute); ok && attribute.Name == "execute" {
			line := ""
			for _, word := range attribute.Expr.(*hclsyntax.TupleConsExpr).Exprs {
				if value, diagnostics := word.Value(nil); !diagnostics.HasErrors() {
					line += value.AsString() + " "
				}
			}
			lines = append(lines, line)
		}
		return nil
	})
	return lines
}

var (
	invocation = regexp.MustCompile(`(?m)^\s*planblame ([a-z-]+)([^|;&\n]*)`)
	longFlag   = regexp.MustCompile(`--[a-z][a-z-]*`)
)

func TestRecipesUseRealCommandsAndFlags(t *testing.T) {
	recipes := map[string][]string{"terragrunt-hooks.hcl": hookLines(t, "terragrunt-hooks.hcl")}
	for _, file := range append(workflows(t), "gitlab-ci.yml", "atlantis.yaml", actionFile) {
		var document yaml.Node
		readYAML(t, file, &document)
		recipes[file] = scripts(&document, false)
	}
	for file, lines := range recipes {
		calls := invocation.FindAllStringSubmatch(strings.Join(lines, "\n"), -1)
		if len(calls) == 0 && !strings.Contains(read(t, file), "  plan: tfplan") {
			t.Errorf("%s neither runs planblame nor gives the action a plan", file)
		}
		for _, call := range calls {
			help, status := run(t, ".", []string{}, planblame(t), call[1], "--help")
			if status != 0 || !strings.Contains(help, "planblame "+call[1]) {
				t.Errorf("%s: there is no command %s", file, call[1])
				continue
			}
			for _, flag := range longFlag.FindAllString(call[2], -1) {
				if !regexp.MustCompile(`(?m)^\s+(-\w, )?` + flag + `\s`).MatchString(help) {
					t.Errorf("%s: %s has no flag %s", file, call[1], flag)
				}
			}
		}
	}
}

func TestPullRequestChecksRunInAMergeQueue(t *testing.T) {
	for _, file := range workflows(t) {
		var workflow struct{ On any }
		readYAML(t, file, &workflow)
		if events := fmt.Sprint(workflow.On); strings.Contains(events, "pull_request") && !strings.Contains(events, "merge_group") {
			t.Errorf("as a required check, %s would stall a merge queue", file)
		}
	}
}

// With the action in place, actionlint checks its metadata and the inputs given to it.
func TestWorkflowsPassActionlint(t *testing.T) {
	actionlint, dir := toolchain.Tool(t, "actionlint"), t.TempDir()
	env := toolchain.Env(t, t.TempDir())
	mustRun(t, dir, env, "git", "init", "--quiet")
	write(t, filepath.Join(dir, "tools/planblame/action.yml"), read(t, actionFile))
	for _, file := range workflows(t) {
		write(t, filepath.Join(dir, ".github/workflows", filepath.Base(file)), read(t, file))
	}
	write(t, filepath.Join(dir, ".github/workflows/steps.yml"), actionAsWorkflow(t))
	mustRun(t, dir, env, actionlint)

	misspelt := strings.Replace(read(t, "github/pull-request.yml"), "comment: true", "coment: true", 1)
	write(t, filepath.Join(dir, ".github/workflows/misspelt.yml"), misspelt)
	if out, _ := run(t, dir, env, actionlint); !strings.Contains(out, `input "coment" is not defined`) {
		t.Errorf("actionlint does not read the action:\n%s", out)
	}
}

// actionAsWorkflow exists because actionlint does not look at an action's steps.
func actionAsWorkflow(t *testing.T) string {
	t.Helper()
	type object = map[string]any
	var action struct {
		Inputs object
		Runs   struct{ Steps []object }
	}
	readYAML(t, actionFile, &action)
	for name := range action.Inputs {
		action.Inputs[name] = object{"type": "string"}
	}
	text, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": action.Inputs}},
		"jobs": object{"action": object{"runs-on": "ubuntu-latest", "steps": action.Runs.Steps}},
	})
	check(t, err)
	return string(text)
}

// unstableConfig is replaced on every run. The provisioner makes that matter to the gate.
const unstableConfig = `
resource "terraform_data" "job" {
  triggers_replace = timestamp()
  provisioner "local-exec" {
    when    = destroy
    command = "true"
  }
}
`

func TestTerragruntHooksStopTheApply(t *testing.T) {
	terragrunt := toolchain.Engine(t, "terragrunt", toolchain.Terragrunt)
	env := toolchain.Env(t, t.TempDir(), terragrunt, toolchain.Engine(t, "tofu", toolchain.OpenTofu), planblame(t))
	top := t.TempDir()
	unit, state := filepath.Join(top, "unit"), filepath.Join(t.TempDir(), "terraform.tfstate")
	write(t, filepath.Join(top, "root.hcl"), read(t, "terragrunt-hooks.hcl"))
	write(t, filepath.Join(unit, "terragrunt.hcl"), `include "root" { path = find_in_parent_folders("root.hcl") }`)
	write(t, filepath.Join(unit, "main.tf"), unstableConfig+"terraform {\n  backend \"local\" { path = \""+filepath.ToSlash(state)+"\" }\n}\n")
	mustRun(t, top, env, "git", "init", "--quiet")
	mustRun(t, top, env, "git", "add", ".")
	mustRun(t, top, env, "git", "commit", "--quiet", "--message", "Add a unit")

	mustRun(t, unit, env, terragrunt, "plan")
	mustRun(t, unit, env, terragrunt, "apply", "-auto-approve")
	applied := read(t, state)
	if out := mustRun(t, unit, env, terragrunt, "plan"); !strings.Contains(out, "unstable-expression") {
		t.Errorf("the plan is not explained:\n%s", out)
	}
	if out, status := run(t, unit, env, terragrunt, "apply", "-auto-approve"); status == 0 || !strings.Contains(out, "Blocked:") || read(t, state) != applied {
		t.Errorf("the apply was not stopped: exit %d\n%s", status, out)
	}
}
