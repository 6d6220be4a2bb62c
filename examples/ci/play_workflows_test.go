package ci_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

const issueComments = "/repos/acme/infra/issues/" + requestNumber + "/comments"

func terraformTeam(t *testing.T, stack string) *team {
	t.Helper()
	t.Parallel()
	return newTeam(t, stack, toolchain.Engine(t, "terraform", toolchain.Terraform))
}

func (h *hub) system(onRequest, onPush string) system {
	return system{
		propose:     func() *runner { return h.trigger(onRequest, "pull_request") },
		deploy:      func() *runner { return h.trigger(onPush, "push") },
		commentPath: issueComments,
	}
}

func TestPlayGitHub(t *testing.T) {
	h := newHub(terraformTeam(t, "infra"))
	s := newStory(h.team, h.system("github/pull-request.yml", "github/deploy.yml"))
	s.play()
	s.driftStopsTheDeploy()
	s.mustPass("the deploy, run again", s.deploy())
	s.mustHold(`"database"`, `"module.queue"`)
}

func TestPlayNightly(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the nightly recipe needs jq")
	}
	h := newHub(terraformTeam(t, "infra"))
	s := newStory(h.team, h.system("github/pull-request.yml", "github/deploy.yml"))
	night := func() *runner { return h.trigger("github/nightly.yml", "schedule") }
	s.adopt()
	s.mustPass("a quiet night", night())
	write(t, s.zoneFile, "zone-b")
	if r := night(); r.status != 2 || !strings.Contains(r.log.String(), "terraform_data.disk") {
		t.Fatalf("the night after the drift: exit %d\n%s", r.status, r.log)
	}
	s.mustPass("a night with nothing new", night())
}

func TestPlayDependencyUpdate(t *testing.T) {
	h := newHub(terraformTeam(t, "infra"))
	h.author = "renovate[bot]"
	s := newStory(h.team, h.system("github/dependency-update.yml", "github/deploy.yml"))
	// Only `fail-on: change` stops an update in place.
	write(t, s.file("main.tf"), strings.Replace(read(t, s.file("main.tf")), "triggers_replace = file", "input = file", 1))
	s.adopt()
	write(t, s.file("versions.tf"), "terraform {\n  required_version = \">= 1.5\"\n}\n")
	s.push("Raise a version")
	s.mustPass("a bump that changes nothing", s.propose())
	write(t, s.zoneFile, "zone-b")
	s.mustBlock("a bump whose plan has an update", s.propose)
}

func TestPlayFleet(t *testing.T) {
	h := newHub(terraformTeam(t, "stacks/shop"))
	s := newStory(h.team, h.system("github/fleet.yml", "github/fleet-deploy.yml"))
	s.play()
}

func TestPlayGitea(t *testing.T) {
	h := newHub(terraformTeam(t, "infra"))
	h.variables, h.requestRef = []string{"GITEA_ACTIONS=true"}, "refs/heads/"+branch
	s := newStory(h.team, h.system("gitea.yml", "gitea.yml"))
	s.play()
}

// The service applies, so there is no receipt and no kept override, and a tag that moves would be unknown.
func TestPlayHCPTerraform(t *testing.T) {
	h := newHub(terraformTeam(t, "infra"))
	s := story{team: h.team, system: h.system("github/hcp-terraform.yml", "")}
	write(t, s.file("main.tf"), s.backend.Config()+`variable "image_tag" {}`+held("disk", "10"))
	s.addDatabase()
	s.push("Add the stack")
	s.merge()
	service := s.newRunner("")
	service.checkout("main", 1)
	service.sh(s.stack, "terraform init && terraform apply -auto-approve -var=image_tag=1")
	s.mustPass("the service's apply", service)

	write(t, s.file("main.tf"), strings.Replace(read(t, s.file("main.tf")), "= 10", "= 20", 1))
	s.renameAndApprove()
}
