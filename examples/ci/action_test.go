package ci_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

const actionFile = repositoryTop + "/action.yml"

// runStep runs one of the action's scripts as the runner does. values gives
// the contexts that its environment reads, such as "inputs.plan".
func runStep(t *testing.T, id, dir string, env []string, values map[string]string) (string, int) {
	t.Helper()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("the action's scripts need bash")
	}
	var action struct{ Runs struct{ Steps []step } }
	readYAML(t, actionFile, &action)
	s := action.Runs.Steps[slices.IndexFunc(action.Runs.Steps, func(s step) bool { return s.ID == id })]
	if strings.Contains(s.Run, "${{") {
		t.Fatalf("step %s pastes an expression into its script; pass it through env", id)
	}
	if id != "build" && s.Dir != "${{ inputs.working-directory }}" {
		t.Fatalf("step %s would look for the policy outside the working directory", id)
	}
	env = slices.Clone(env)
	for name, value := range s.Env {
		if match := embedded.FindStringSubmatch(value); match != nil {
			first, second, _ := strings.Cut(match[1], " || ")
			value = cmp.Or(values[first], values[second])
		}
		env = append(env, name+"="+value)
	}
	return run(t, dir, env, bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
}

// job is a workspace with a real plan that replaces an object unasked.
type job struct {
	dir string
	env []string
}

// awkwardName must reach planblame as one word, and as no flag.
const awkwardName = "-my plan $(echo x) *.json"

func newJob(t *testing.T) job {
	t.Helper()
	terraform := toolchain.Engine(t, "terraform", toolchain.Terraform)
	mktemp, err := exec.LookPath("mktemp")
	check(t, err)
	j := job{t.TempDir(), append(toolchain.Env(t, t.TempDir(), planblame(t), mktemp, terraform), "RUNNER_TEMP="+t.TempDir())}
	write(t, filepath.Join(j.dir, "main.tf"), unstableConfig)
	mustRun(t, j.dir, j.env, terraform, "apply", "-auto-approve")
	mustRun(t, j.dir, j.env, terraform, "plan", "-out=tfplan")
	write(t, filepath.Join(j.dir, awkwardName), mustRun(t, j.dir, j.env, terraform, "show", "-json", "tfplan"))
	return j
}

type outcome struct {
	log, summary string
	outputs      map[string]string
}

func (j job) check(t *testing.T, wantStatus int, values map[string]string) outcome {
	t.Helper()
	outputs, summary := filepath.Join(t.TempDir(), "outputs"), filepath.Join(t.TempDir(), "summary")
	write(t, summary, "")
	log, status := runStep(t, "check", j.dir, slices.Concat(j.env, []string{"GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=" + summary}), values)
	if status != wantStatus {
		t.Fatalf("%v: exit %d, want %d\n%s", values, status, wantStatus, log)
	}
	o := outcome{log, read(t, summary), map[string]string{}}
	for line := range strings.Lines(read(t, outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		o.outputs[name] = value
	}
	return o
}

func TestAction(t *testing.T) {
	j := newJob(t)
	blocked := j.check(t, 2, map[string]string{"inputs.plan": awkwardName + "\n\n"})
	if !strings.Contains(blocked.log, "\n::error file=main.tf,") || !strings.Contains(blocked.summary, "terraform_data.job") || blocked.outputs["exit-code"] != "2" {
		t.Fatalf("%+v", blocked)
	}

	t.Run("approve", func(t *testing.T) {
		file, err := os.Open(blocked.outputs["report"])
		check(t, err)
		defer file.Close()
		r, err := report.Read(file)
		check(t, err)
		write(t, filepath.Join(j.dir, "no values.tfvars"), "")
		passed := j.check(t, 0, map[string]string{
			"inputs.plan": awkwardName, "inputs.approve": r.Plans[0].Changes[0].Fingerprint,
			"inputs.fail-on": "change", "inputs.var-file": "no values.tfvars\n",
		})
		if strings.Contains(passed.log, "::error") || !strings.Contains(passed.summary, "Nothing is blocked") {
			t.Errorf("%+v", passed)
		}
	})

	t.Run("run", func(t *testing.T) {
		// Only a plan that gets the flag passes.
		j.check(t, 0, map[string]string{"inputs.run": "true", "inputs.plan-flags": "-target=terraform_data.other\n"})
		j.check(t, 1, map[string]string{"inputs.run": "yes"})
	})

	t.Run("bad input fails closed", func(t *testing.T) {
		j.check(t, 1, map[string]string{"inputs.plan": "terraform.tfstate"})
		j.check(t, 1, map[string]string{"inputs.plan": "\n"})
		j.check(t, 1, map[string]string{"inputs.plan": awkwardName, "inputs.base": "no-such-revision"})
	})

	t.Run("comment", func(t *testing.T) {
		posted := make(chan string, 1)
		api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/repos/acme/infra/issues/7/comments", r.Header.Get("Authorization") != "Bearer may-write":
				w.WriteHeader(http.StatusForbidden)
			case r.Method == http.MethodGet:
				_, _ = io.WriteString(w, "[]")
			default:
				body, _ := io.ReadAll(r.Body)
				posted <- string(body)
				_, _ = io.WriteString(w, "{}")
			}
		}))
		defer api.Close()
		env := slices.Concat(j.env, []string{"GITHUB_ACTIONS=true", "GITHUB_API_URL=" + api.URL, "GITHUB_REPOSITORY=acme/infra", "GITHUB_REF=refs/pull/7/merge"})
		values := map[string]string{"inputs.token": "may-read", "inputs.working-directory": "infra", "steps.check.outputs.report": blocked.outputs["report"]}
		if log, status := runStep(t, "comment", j.dir, env, values); status != 0 || !strings.Contains(log, "::warning") {
			t.Errorf("with a read-only token: exit %d\n%s", status, log)
		}
		values["inputs.token"] = "may-write"
		if log, _ := runStep(t, "comment", j.dir, env, values); len(posted) == 0 {
			t.Fatalf("nothing was posted:\n%s", log)
		}
		if body := <-posted; !strings.Contains(body, "planblame:infra") || !strings.Contains(body, "terraform_data.job") {
			t.Error(body)
		}
	})
}
