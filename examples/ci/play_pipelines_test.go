package ci_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/planblame/planblame/e2e/toolchain"
)

// withoutPlanblame makes the jobs rely on the recipe's own build.
func (m *team) withoutPlanblame(r *runner, paths ...string) {
	m.Helper()
	for i, variable := range r.env {
		if bin, ok := strings.CutPrefix(variable, "PATH="); ok {
			others := m.TempDir()
			entries, err := os.ReadDir(bin)
			check(m.T, err)
			for _, entry := range entries {
				if entry.Name() != "planblame" {
					check(m.T, os.Symlink(filepath.Join(bin, entry.Name()), filepath.Join(others, entry.Name())))
				}
			}
			r.env[i] = "PATH=" + strings.Join(append(paths, others), string(os.PathListSeparator))
		}
	}
}

type gitLabJob struct {
	Extends      string
	Rules        []struct{ If string }
	BeforeScript []string `yaml:"before_script"`
	Script       []string
	Cache        any
}

func TestPlayGitLab(t *testing.T) {
	m := terraformTeam(t, "infra")
	var pipeline struct {
		Variables          map[string]string
		Build, Plan, Apply gitLabJob
		Template           gitLabJob `yaml:".terraform"`
	}
	readYAML(t, "gitlab-ci.yml", &pipeline)
	depth, err := strconv.Atoi(pipeline.Variables["GIT_DEPTH"])
	check(t, err)
	built := withSubmodule(t)
	mustRun(t, built, append(os.Environ(), "CI_PROJECT_DIR="+built), "sh", "-ec", strings.Join(pipeline.Build.Script, "\n"))

	start := func(ref string, variables ...string) *runner {
		r := m.newRunner(m.tip(ref), append(variables, "GITLAB_CI=true", "CI_DEFAULT_BRANCH=main", "CI_PROJECT_ID=12", "CI_API_V4_URL="+m.forge.url, "GITLAB_TOKEN="+forgeToken)...)
		m.withoutPlanblame(r)
		r.env = append(r.env, "CI_PROJECT_DIR="+r.dir)
		r.checkout(ref, depth)
		check(t, os.Symlink(filepath.Join(built, "bin"), filepath.Join(r.dir, "bin")))
		for _, job := range []gitLabJob{pipeline.Plan, pipeline.Apply} {
			if job.Extends != ".terraform" || job.Cache != nil {
				t.Fatalf("the tests cannot play %+v", job)
			}
			// A rule that compares two values reads the same in the shell.
			if _, status := run(t, r.dir, r.env, "bash", "-c", "[[ "+job.Rules[0].If+" ]]"); status == 0 {
				r.sh("", "set -e\n"+strings.Join(slices.Concat(pipeline.Template.BeforeScript, job.Script), "\n"))
			}
		}
		return r
	}
	s := newStory(m, system{
		propose: func() *runner {
			return start(branch, "CI_PIPELINE_SOURCE=merge_request_event", "CI_MERGE_REQUEST_IID="+requestNumber,
				"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_DIFF_BASE_SHA="+m.tip("main"), "CI_COMMIT_BEFORE_SHA="+strings.Repeat("0", 40))
		},
		deploy: func() *runner {
			return start("main", "CI_PIPELINE_SOURCE=push", "CI_COMMIT_BRANCH=main", "CI_COMMIT_BEFORE_SHA="+m.tip("main^"))
		},
		commentPath: "/projects/12/merge_requests/" + requestNumber + "/notes",
	})
	s.play()
	s.driftStopsTheDeploy()
}

type azureStep struct {
	Name, Checkout, Task, Bash, Condition string
	FetchDepth                            *int   `yaml:"fetchDepth"`
	Dir                                   string `yaml:"workingDirectory"`
	Env                                   map[string]string
}

var azureCondition = regexp.MustCompile(`^and\(succeeded\(\), eq\(variables\['(.*)'\], '(.*)'\)\)$`)

func TestPlayAzurePipelines(t *testing.T) {
	m := terraformTeam(t, "infra")
	var pipeline struct{ Steps []azureStep }
	readYAML(t, "azure-pipelines.yml", &pipeline)
	build := pipeline.Steps[slices.IndexFunc(pipeline.Steps, func(s azureStep) bool { return s.Name == "build" })]
	_, bin, _ := strings.Cut(mustRun(t, withSubmodule(t), append(os.Environ(), "AGENT_TEMPDIRECTORY="+t.TempDir()), "bash", "-c", build.Bash), "##vso[task.prependpath]")

	start := func(ref string, variables ...string) *runner {
		r := m.newRunner(m.tip(ref), append(variables, "TF_BUILD=True", "BUILD_SOURCEBRANCH="+ref, "BUILD_REPOSITORY_PROVIDER=TfsGit",
			"BUILD_REPOSITORY_ID=infra", "SYSTEM_TEAMPROJECT=acme", "SYSTEM_COLLECTIONURI="+m.forge.url+"/")...)
		m.withoutPlanblame(r, strings.TrimSpace(bin))
		for _, s := range pipeline.Steps {
			switch {
			case s.Checkout != "" && s.FetchDepth != nil:
				r.checkout(ref, *s.FetchDepth)
			case s.Task != "", s.Name == build.Name, r.status != 0, !azureHolds(r, s.Condition):
			default:
				var env []string
				for name, value := range s.Env {
					env = append(env, name+"="+strings.ReplaceAll(value, "$(System.AccessToken)", forgeToken))
				}
				// The agent sets no option of the shell.
				r.step(s.Dir, env, "bash", "-c", s.Bash)
			}
		}
		return r
	}
	s := newStory(m, system{
		propose: func() *runner {
			return start(testMerge, "BUILD_REASON=PullRequest", "SYSTEM_PULLREQUEST_PULLREQUESTID="+requestNumber, "SYSTEM_PULLREQUEST_TARGETBRANCH=refs/heads/main")
		},
		deploy:      func() *runner { return start("refs/heads/main", "BUILD_REASON=BatchedCI") },
		commentPath: "/acme/_apis/git/repositories/infra/pullRequests/" + requestNumber + "/threads",
	})
	s.play()
	s.driftStopsTheDeploy()
}

func azureHolds(r *runner, condition string) bool {
	if condition == "" {
		return true
	}
	match := azureCondition.FindStringSubmatch(condition)
	if match == nil {
		r.Fatalf("the tests cannot evaluate %s", condition)
	}
	return slices.Contains(r.env, strings.ToUpper(strings.ReplaceAll(match[1], ".", "_"))+"="+match[2])
}

// atlantisSteps are the commands behind Atlantis's own steps.
var atlantisSteps = map[string]string{
	"init":  `terraform init -input=false`,
	"plan":  `terraform plan -input=false -refresh -out "$PLANFILE"`,
	"show":  `terraform show -json "$PLANFILE" >"$SHOWFILE" 2>&1`,
	"apply": `terraform apply -input=false "$PLANFILE" && rm "$PLANFILE"`,
}

func TestPlayAtlantis(t *testing.T) {
	m := terraformTeam(t, "infra")
	type stage struct{ Steps []yaml.Node }
	var config struct {
		Workflows struct{ Planblame struct{ Plan, Apply stage } }
	}
	readYAML(t, "atlantis.yaml", &config)
	workflow := config.Workflows.Planblame

	clone := func() *runner {
		r := m.newRunner(m.tip(branch), "BASE_BRANCH_NAME=main", "HEAD_COMMIT="+m.tip(branch), "REPO_REL_DIR="+m.stack, "ATLANTIS_TERRAFORM_VERSION="+toolchain.Terraform)
		r.env = append(r.env, "PLANFILE="+filepath.Join(r.dir, m.stack, "default.tfplan"), "SHOWFILE="+filepath.Join(r.dir, m.stack, "default.json"))
		m.git(r.dir, "clone", "--branch=main", "--single-branch", m.origin, ".")
		m.git(r.dir, "fetch", "origin", branch)
		m.git(r.dir, "merge", "--no-ff", "--message=atlantis-merge", "FETCH_HEAD")
		return r
	}
	runStage := func(r *runner, s stage) *runner {
		for _, node := range s.Steps {
			custom := struct{ Run string }{atlantisSteps[node.Value]}
			if custom.Run == "" {
				check(t, node.Decode(&custom))
			}
			r.sh(m.stack, custom.Run)
		}
		return r
	}
	s := newStory(m, system{
		propose:      func() *runner { return runStage(clone(), workflow.Plan) },
		deploy:       func() *runner { return runStage(runStage(clone(), workflow.Plan), workflow.Apply) },
		appliesFirst: true,
	})
	s.play()

	// One pull request is applied and left open. Another, from main, would undo it.
	s.git(s.laptop, "reset", "--hard", "origin/main")
	write(t, s.file("main.tf"), strings.Replace(read(t, s.file("main.tf")), "= file(", `= "zone-c" # file(`, 1))
	s.push("Move the disk")
	s.mustPass("the open pull request's apply", s.deploy())
	s.git(s.laptop, "reset", "--hard", "origin/main")
	s.removeModule()
	if log := s.mustBlock("the other pull request's apply", s.deploy); strings.Contains(log, "Asked for:") {
		t.Error("a checkout that lacks what was applied is taken to ask for something")
	}
}

func TestPlaySpacelift(t *testing.T) {
	m := terraformTeam(t, "infra")
	var config struct {
		Hooks map[string][]string `yaml:"stack_defaults"`
	}
	readYAML(t, "spacelift.yml", &config)
	commands := map[string]string{"init": "terraform init -input=false", "plan": "terraform plan -input=false -out=spacelift.plan", "apply": "terraform apply spacelift.plan"}
	start := func(ref string, phases ...string) *runner {
		r := m.newRunner(m.tip(ref))
		r.checkout(ref, 0)
		for _, phase := range phases {
			r.sh(m.stack, strings.Join(slices.Concat(config.Hooks["before_"+phase], []string{commands[phase]}, config.Hooks["after_"+phase]), " && "))
		}
		return r
	}
	s := newStory(m, system{
		propose: func() *runner { return start(branch, "init", "plan") },
		deploy:  func() *runner { return start("main", "init", "plan", "apply") },
	})
	s.play()
	s.driftStopsTheDeploy()
}
