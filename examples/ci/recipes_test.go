package ci_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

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

func TestPullRequestChecksRunInAMergeQueue(t *testing.T) {
	for _, file := range workflows(t) {
		var workflow struct{ On any }
		readYAML(t, file, &workflow)
		if events := fmt.Sprint(workflow.On); strings.Contains(events, "pull_request") && !strings.Contains(events, "merge_group") {
			t.Errorf("as a required check, %s would stall a merge queue", file)
		}
	}
}

// Azure Pipelines tells a step's kind by its first key.
func TestAzureStepsStartWithTheirKind(t *testing.T) {
	var pipeline struct{ Steps []yaml.Node }
	readYAML(t, "azure-pipelines.yml", &pipeline)
	for _, step := range pipeline.Steps {
		if key := step.Content[0].Value; !slices.Contains([]string{"checkout", "task", "bash"}, key) {
			t.Errorf("the step on line %d starts with %s", step.Line, key)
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
