package ci_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// system plays the recipes of one CI system. Each call is a job in a fresh clone.
type system struct {
	// propose answers a push to the pull request.
	propose func() *runner
	// deploy answers the merge, or comes before it if appliesFirst is set.
	deploy       func() *runner
	appliesFirst bool
	// commentPath is where propose comments, if it does.
	commentPath string
}

// held is an object that the gate guards, because of its provisioner.
func held(name, replacedBy string) string {
	return fmt.Sprintf(`
resource "terraform_data" %q {
  triggers_replace = %s
  provisioner "local-exec" {
    when    = destroy
    command = "true"
  }
}
`, name, replacedBy)
}

const (
	keptOverride = ".planblame/overrides/queue_override.tf"
	// firstZone is what the world says until somebody changes it.
	firstZone = "zone-a"
)

// story is a stack with three traps. Every job has a new image tag, which only
// the receipt shows to be a request. Another's module is replaced on every run,
// unless the kept override is installed. And the disk reads a file outside the repository.
type story struct {
	*team
	system
	zoneFile string
}

func newStory(m *team, s system) story {
	module, zoneFile := m.TempDir(), filepath.Join(m.TempDir(), "zone")
	write(m.T, filepath.Join(module, "main.tf"), held("worker", "timestamp()"))
	m.git(module, "init")
	m.git(module, "add", ".")
	m.git(module, "commit", "--message=Release")

	write(m.T, zoneFile, firstZone)
	write(m.T, filepath.Join(m.laptop, ".gitignore"), ".terraform/\n.terragrunt-cache/\n")
	write(m.T, m.file("main.tf"), m.backend.Config()+`variable "image_tag" {}`+held("release", "var.image_tag")+held("disk", fmt.Sprintf("file(%q)", zoneFile)))
	m.addDatabase()
	write(m.T, m.file("queue.tf"), fmt.Sprintf("module \"queue\" {\n  source = \"git::file://%s\"\n}\n", module))
	write(m.T, m.file(keptOverride), "resource \"terraform_data\" \"worker\" {\n  lifecycle {\n    ignore_changes = [triggers_replace]\n  }\n}\n")
	return story{m, s, zoneFile}
}

// addDatabase protects it, since a block that is gone has no provisioner.
func (m *team) addDatabase() {
	write(m.T, m.file("database.tf"), held("db", `"postgres-16"`))
	write(m.T, filepath.Join(m.laptop, ".planblame.hcl"), `protect = ["terraform_data.db"]`)
}

// play goes from an empty state through a blocked, an approved and a plain pull request.
func (s story) play() {
	s.adopt()
	s.renameAndApprove()
	s.mustPass("the approved deploy", s.ship())
	s.mustHold(`"database"`, `"db"`)

	s.removeModule()
	next := s.propose()
	s.mustPass("the next pull request", next)
	// A job that only explains passes whatever it finds.
	if !strings.Contains(next.log.String(), "2 changes: 2 asked for.") {
		s.Fatal("want the new tag and the module's removal, both asked for")
	}
}

func (s story) adopt() {
	s.push("Add the stack")
	s.mustPass("the first deploy", s.ship())
	s.mustHold("planblame", `"database"`)
}

var approveCommand = regexp.MustCompile(`planblame approve ([0-9a-f]{12})( --stack [\w/.]+)? --reason`)

// renameAndApprove has a pull request blocked, and then let through.
func (s story) renameAndApprove() {
	gate := s.propose
	if s.appliesFirst {
		gate = s.deploy
	}
	s.approve(s.rename(gate))
	s.mustPass("the approved pull request", s.propose())
}

// rename returns the log of the job that blocks it.
func (s story) rename(gate func() *runner) string {
	write(s.T, s.file("database.tf"), held("database", `"postgres-16"`))
	s.push("Rename the database")
	return s.mustBlock("the rename", gate)
}

// approve runs the command that a blocked job's log gives.
func (s story) approve(log string) {
	command := approveCommand.FindStringSubmatch(log)
	if command == nil || !strings.Contains(log, "address-changed") {
		s.Fatalf("want the rename alone, and the command that approves it:\n%s", log)
	}
	if comment := s.forge.comment(s.commentPath); s.commentPath != "" && !strings.Contains(comment, command[1]) {
		s.Fatalf("the comment lacks the fingerprint: %q\n%s", comment, log)
	}
	mustRun(s.T, s.laptop, s.env, "sh", "-c", command[0]+" 'It is empty.'")
	s.push("Approve the rename")
}

// removeModule takes the override along. A job that still had it could not patch.
func (s story) removeModule() {
	check(s.T, os.Remove(s.file("queue.tf")))
	check(s.T, os.Remove(s.file(keptOverride)))
	s.push("Remove the queue")
}

// driftStopsTheDeploy changes the world after the pull request has passed.
func (s story) driftStopsTheDeploy() {
	write(s.T, s.zoneFile, "zone-b")
	if log := s.mustBlock("the deploy after drift", s.ship); !strings.Contains(log, "terraform_data.disk") {
		s.Fatalf("the disk is not named:\n%s", log)
	}
	write(s.T, s.zoneFile, firstZone)
}

func (s story) ship() *runner {
	if s.appliesFirst {
		defer s.merge()
	} else {
		s.merge()
	}
	return s.deploy()
}

func (s story) mustPass(what string, r *runner) {
	s.Helper()
	if r.status != 0 {
		s.Fatalf("%s: exit %d\n%s", what, r.status, r.log)
	}
	s.Logf("%s:\n%s", what, r.log)
}

func (s story) mustBlock(what string, job func() *runner) string {
	s.Helper()
	before := s.backend.Status().State
	r := job()
	log := r.log.String()
	if r.status == 0 || !strings.Contains(log, "Blocked") {
		s.Fatalf("%s was not blocked: exit %d\n%s", what, r.status, log)
	}
	if !bytes.Equal(before, s.backend.Status().State) {
		s.Fatalf("%s changed the state:\n%s", what, log)
	}
	s.Logf("%s:\n%s", what, log)
	return log
}

// mustHold wants one text in the state, and not the other.
func (s story) mustHold(text, notText string) {
	s.Helper()
	state := string(s.backend.Status().State)
	if !strings.Contains(state, text) || strings.Contains(state, notText) {
		s.Fatalf("want %s and not %s in the state:\n%s", text, notText, state)
	}
}
