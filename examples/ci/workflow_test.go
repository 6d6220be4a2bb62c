package ci_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file runs workflows as GitHub's and Gitea's runners do. It knows only what
// the recipes use, and fails on anything else.

type step struct {
	ID, If, Uses, Run string
	Dir               string `yaml:"working-directory"`
	Env, With         map[string]string
}

type workflowJob struct {
	If, Needs string
	Env       map[string]string
	Steps     []step
	Strategy  struct{ Matrix map[string][]string }
}

// hub is a forge that runs workflows.
type hub struct {
	*team
	// variables tell one forge from another.
	variables []string
	// requestRef is what a pull request's job checks out.
	requestRef, author string
	// stored holds the content of caches and artifacts by path.
	stored map[string]string
}

func newHub(m *team) *hub {
	return &hub{team: m, requestRef: testMerge, author: "somebody", stored: map[string]string{}}
}

// trigger runs a workflow's jobs, each after the one that it needs, and returns
// the last with the log of all. Of a matrix, only the team's stack exists.
func (h *hub) trigger(file, event string) *runner {
	h.Helper()
	var workflow struct {
		On   any
		Jobs map[string]workflowJob
	}
	readYAML(h.T, file, &workflow)
	if !strings.Contains(fmt.Sprint(workflow.On), event) {
		h.Fatalf("%s does not start on %s", file, event)
	}
	names := slices.SortedFunc(maps.Keys(workflow.Jobs), func(a, b string) int { return cmp.Compare(workflow.Jobs[a].Needs, workflow.Jobs[b].Needs) })
	var last *runner
	for _, name := range names {
		job, w := workflow.Jobs[name], h.start(event)
		if job.Needs != "" {
			w.log = last.log
			w.contexts["needs."+job.Needs+".result"] = map[bool]string{true: "success", false: "failure"}[last.status == 0]
		}
		if stack := filepath.Base(h.stack); slices.Contains(job.Strategy.Matrix["stack"], stack) {
			w.contexts["matrix.stack"] = stack
		}
		if w.env = append(w.env, w.environment(job.Env)...); w.holds(job.If) {
			w.runSteps(job.Steps)
		}
		last = w.runner
	}
	return last
}

// workflowRunner is one job of a workflow.
type workflowRunner struct {
	*runner
	stored   map[string]string
	ref      string
	contexts map[string]string
}

func (h *hub) start(event string) *workflowRunner {
	ref, baseRef, number, payload := "refs/heads/main", "", "", "{}"
	switch event {
	case "pull_request":
		ref, baseRef, number, payload = h.requestRef, "main", requestNumber, `{"pull_request":{"number":`+requestNumber+`}}`
	case "push":
		payload = fmt.Sprintf(`{"before":%q}`, h.tip("main^"))
	}
	temp, commit := h.TempDir(), h.tip(ref)
	write(h.T, filepath.Join(temp, "event.json"), payload)
	r := h.newRunner(commit, slices.Concat(h.variables, []string{
		"CI=true", "GITHUB_ACTIONS=true", "GITHUB_REPOSITORY=acme/infra", "GITHUB_API_URL=" + h.forge.url, "RUNNER_TEMP=" + temp,
		"GITHUB_EVENT_NAME=" + event, "GITHUB_EVENT_PATH=" + filepath.Join(temp, "event.json"), "GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"),
		"GITHUB_REF=" + ref, "GITHUB_SHA=" + commit, "GITHUB_BASE_REF=" + baseRef,
	})...)
	return &workflowRunner{r, h.stored, ref, map[string]string{
		"github.event_name": event, "github.event.pull_request.number": number, "github.event.pull_request.user.login": h.author,
		"runner.temp": temp, "github.token": forgeToken, "secrets.PLANBLAME_TOKEN": forgeToken, "steps.check.outputs.report": "",
		"vars.PLANBLAME_URL": "", "vars.PLANBLAME_CHECKSUM": "",
	}}
}

func (w *workflowRunner) runSteps(steps []step) {
	for _, s := range steps {
		afterFailure := w.status != 0 && !strings.Contains(s.If, "!cancelled()")
		if afterFailure || !w.holds(s.If) {
			continue
		}
		if s.Uses != "" {
			w.use(s)
			continue
		}
		if strings.Contains(s.Run, "${{") {
			w.Fatalf("an expression is pasted into a script; pass it through env:\n%s", s.Run)
		}
		outputs := filepath.Join(w.TempDir(), "outputs")
		write(w.T, outputs, "")
		w.step(w.expand(s.Dir), append(w.environment(s.Env), "GITHUB_OUTPUT="+outputs), "bash", "-e", "-c", s.Run)
		for line := range strings.Lines(read(w.T, outputs)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			w.contexts["steps."+s.ID+".outputs."+name] = value
		}
	}
}

func (w *workflowRunner) use(s step) {
	path := w.expand(s.With["path"])
	switch action, _, _ := strings.Cut(strings.TrimPrefix(s.Uses, "https://github.com/"), "@"); action {
	case "hashicorp/setup-terraform", "actions/setup-go", "gruntwork-io/terragrunt-action":
	case "actions/checkout":
		depth, err := strconv.Atoi(cmp.Or(s.With["fetch-depth"], "1"))
		check(w.T, err)
		w.checkout(w.ref, depth)
	case "actions/cache/save", "actions/upload-artifact":
		if content, err := os.ReadFile(filepath.Join(w.dir, path)); !os.IsNotExist(err) {
			check(w.T, err)
			w.stored[path] = string(content)
		}
	case "actions/cache/restore":
		if content, ok := w.stored[path]; ok {
			write(w.T, filepath.Join(w.dir, path), content)
		}
	case "actions/download-artifact":
		for name, content := range w.stored {
			write(w.T, filepath.Join(w.dir, path, name), content)
		}
	case "./tools/planblame":
		w.usePlanblame(s.With)
	default:
		w.Fatalf("the tests cannot play %s", s.Uses)
	}
}

// usePlanblame leaves out the action's build, whose result is on PATH already.
func (w *workflowRunner) usePlanblame(inputs map[string]string) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []step }
	}
	readYAML(w.T, actionFile, &action)
	for name, input := range action.Inputs {
		w.contexts["inputs."+name] = w.expand(cmp.Or(inputs[name], input.Default))
	}
	w.runSteps(slices.DeleteFunc(action.Runs.Steps, func(s step) bool { return s.ID == "build" }))
}

func (w *workflowRunner) environment(variables map[string]string) (env []string) {
	for name, value := range variables {
		env = append(env, name+"="+w.expand(value))
	}
	return env
}

var (
	embedded = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	listTest = regexp.MustCompile(`^contains\(fromJSON\('(.*)'\), (.*)\)$`)
)

func (w *workflowRunner) expand(text string) string {
	return embedded.ReplaceAllStringFunc(text, w.value)
}

func (w *workflowRunner) holds(condition string) bool {
	return condition == "" || w.value(condition) != ""
}

// value evaluates an expression with no parentheses around operators. False is "".
func (w *workflowRunner) value(expression string) string {
	expression = embedded.ReplaceAllString(expression, "$1")
	truth := map[bool]string{true: "true"}
	if a, b, ok := strings.Cut(expression, " || "); ok {
		return cmp.Or(w.value(a), w.value(b))
	}
	if a, b, ok := strings.Cut(expression, " && "); ok {
		return truth[w.holds(a) && w.holds(b)]
	}
	if a, b, ok := strings.Cut(expression, " == "); ok {
		return truth[w.value(a) == w.value(b)]
	}
	if a, b, ok := strings.Cut(expression, " != "); ok {
		return truth[w.value(a) != w.value(b)]
	}
	if match := listTest.FindStringSubmatch(expression); match != nil {
		return truth[strings.Contains(match[1], strconv.Quote(w.value(match[2])))]
	}
	switch value, known := w.contexts[expression]; {
	case known:
		return value
	case expression == "!cancelled()":
		return "true"
	case strings.HasPrefix(expression, "'"):
		return strings.Trim(expression, "'")
	}
	w.Fatalf("the tests cannot evaluate %s", expression)
	return ""
}
