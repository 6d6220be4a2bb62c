package generator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A mode is the evidence that planblame check is given.
type mode string

const (
	withGit     mode = "git"
	withReceipt mode = "receipt"
)

var modes = []mode{withGit, withReceipt}

// An outcome is what the engine and planblame made of a story.
type outcome struct {
	*story
	hashes  []string          // of the commits that hold edits
	drifted map[string]string // what drift did, by address in the state
	truth   map[string]destruction
	actual  map[string]destruction
	reports map[mode][]reported
}

// A stage is the folder in which a story is played.
type stage struct {
	*testing.T
	story  *story
	binary string
	top    string
	env    []string
}

func (s *stage) path(name string) string { return filepath.Join(s.top, name) }

// A checkout is one clone of the story's repository.
type checkout struct {
	*stage
	dir    string // the configuration's folder
	layout *layout
}

func (s *stage) checkout(name string) *checkout {
	return &checkout{stage: s, dir: filepath.Join(s.top, name, s.story.folder), layout: &layout{}}
}

func by(actors ...actor) func(event) bool {
	return func(e event) bool { return slices.Contains(actors, e.actor) }
}

func (s *stage) play() *outcome {
	result := &outcome{story: s.story, reports: map[mode][]reported{}}
	mine := s.checkout("repo")
	mine.deployFirst()
	if s.story.hasColleague {
		mine.run("git", "clone", "--quiet", s.path("repo"), s.path("colleague"))
	}
	result.hashes = mine.edit()

	mine.write(by(past, editor, pipeline))
	mine.run(s.story.engine(), "get")
	result.truth = mine.plan("truth")

	if s.story.hasColleague {
		s.checkout("colleague").deployAsColleague()
	}
	if s.story.hasColleague && s.story.fetched {
		mine.run("git", "fetch", "--quiet", s.path("colleague"), "main:refs/remotes/origin/main")
	}
	mine.write(by(past, editor, pipeline, world))
	result.drifted = s.drift()
	result.actual = mine.plan("plan")

	result.reports[withGit] = mine.check(withGit)
	result.reports[withReceipt] = mine.check(withReceipt, "--receipt", s.path("receipt.json"))
	return result
}

func (c *checkout) deployFirst() {
	c.write(by(past))
	c.run("git", "init", "--quiet", "--initial-branch=main", c.path("repo"))
	c.run(c.story.engine(), "init")
	c.write(by())
	c.commit("founder", "Start")
	c.write(by(past))
	c.commit("maintainer", "Grow")
	if c.story.noteIsNewest {
		c.commitAside("notes.tf")
	}
	c.apply()
}

func (c *checkout) deployAsColleague() {
	c.write(by(past, colleague))
	c.run(c.story.engine(), "init")
	c.commit("colleague", "Deploy")
	policy := c.path("allow-all.hcl")
	c.save(policy, "allow {\n  address = \"*\"\n  reason = \"This deploy is not the one under test.\"\n}\n")
	c.apply("--policy", policy)
}

// edit makes the story's edits, among other people's commits that git's guess looks past.
func (c *checkout) edit() (hashes []string) {
	if c.story.onBranch {
		c.run("git", "checkout", "--quiet", "-b", "work")
	}
	upTo := func(commit int) func(event) bool {
		return func(e event) bool {
			if e.actor == editor {
				return e.commit <= commit
			}
			return e.actor == past
		}
	}
	c.commitAside("notes.tf")
	for commit := range c.story.commits {
		c.write(upTo(commit))
		c.commit(fmt.Sprint("editor", commit), "Edit")
		hashes = append(hashes, strings.TrimSpace(string(c.run("git", "rev-parse", "HEAD"))))
		if c.story.onBranch {
			c.commitAside("notes.tf")
		}
		c.commitAside("README.md")
	}
	c.write(upTo(c.story.commits))
	// New configuration is an edit as it is. Any other new file is one only when git holds it.
	c.run("git", "add", "--all", "--", ".", ":!*.tf")
	return hashes
}

// write brings the files to the moment at which the given events have happened.
func (c *checkout) write(happened func(event) bool) {
	next := layoutAfter(c.story.seed, c.path("outside"), happened)
	for name := range c.layout.files {
		if _, stays := next.files[name]; !stays {
			path := filepath.Join(c.dir, name)
			c.must(os.Remove(path))
			_ = os.Remove(filepath.Dir(path)) // a folder goes with its last file
		}
	}
	for name, content := range next.files {
		if old, ok := c.layout.files[name]; !ok || old != content {
			c.save(filepath.Join(c.dir, name), content)
		}
	}
	for name, content := range next.outside {
		c.save(filepath.Join(next.outsideDir, name), content)
	}
	c.layout = next
}

func (c *checkout) commit(author, subject string) {
	c.run("git", "add", "--all")
	c.run("git", "commit", "--quiet", "--allow-empty", "--message", subject, "--author", fmt.Sprintf("%s <%[1]s@example.com>", author))
}

// commitAside commits a comment, as somebody who has no part in the edits.
func (c *checkout) commitAside(file string) {
	path := filepath.Join(c.dir, file)
	old, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		c.must(err)
	}
	c.save(path, string(old)+"# A note\n")
	c.commit("bystander", "Add a note")
}

func (c *checkout) apply(flags ...string) {
	own := []string{"apply", "--auto-approve", "--engine", c.story.engine(), "--receipt", c.path("receipt.json")}
	c.run(c.binary, slices.Concat(own, flags, []string{"--"}, c.layout.flags)...)
}

// plan leaves NAME.tfplan and NAME.json in the stage.
func (c *checkout) plan(name string) map[string]destruction {
	saved := c.path(name + ".tfplan")
	c.run(c.story.engine(), append([]string{"plan", "-input=false", "-no-color", "-out=" + saved}, c.layout.flags...)...)
	text := c.run(c.story.engine(), "show", "-json", saved)
	c.save(c.path(name+".json"), string(text))
	found, err := destructions(text)
	c.must(err)
	return found
}

func (s *stage) drift() map[string]string {
	path := filepath.Join(s.path("outside"), ownState)
	text, err := os.ReadFile(path)
	s.must(err)
	altered, drifted, err := s.story.alterState(text)
	s.must(err)
	s.save(path, altered)
	return drifted
}

// check leaves MODE-report.json in the stage, and MODE.sh, which checks again with any binary.
func (c *checkout) check(m mode, flags ...string) []reported {
	args := append([]string{"check", c.path("plan.json"), "--saved-plan", c.path("plan.tfplan")}, flags...)
	c.save(c.path(string(m)+".sh"), fmt.Sprintf("# sh %s.sh BINARY [FLAGS]\nbinary=$1\nshift\ncd %s && env %s \"$binary\" %s \"$@\"\n",
		m, quote(c.dir), quote(c.layout.env...), quote(args...)))

	text, err := c.try(c.binary, append(args, "--format", "json")...)
	var exit *exec.ExitError
	stopped := errors.As(err, &exit) && exit.ExitCode() == 2
	if !stopped {
		c.must(err)
	}
	c.save(c.path(string(m)+"-report.json"), string(text))
	var report struct {
		Plans [1]struct{ Changes []reported }
	}
	c.must(json.Unmarshal(text, &report))
	changes := report.Plans[0].Changes
	if blocked := slices.ContainsFunc(changes, func(r reported) bool { return r.Blocked }); blocked != stopped {
		c.Errorf("seed %d, %s: something is blocked: %t, but exit code 2: %t", c.story.seed, m, blocked, stopped)
	}
	return changes
}

// quote spells words for a shell. No generated word holds a single quote.
func quote(words ...string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, "'"+word+"'")
	}
	return strings.Join(quoted, " ")
}

func (c *checkout) run(program string, args ...string) []byte {
	c.Helper()
	out, err := c.try(program, args...)
	c.must(err)
	return out
}

func (c *checkout) try(program string, args ...string) ([]byte, error) {
	// env finds the program on the stage's PATH, not on this process's.
	cmd := exec.CommandContext(c.Context(), "env", append([]string{program}, args...)...)
	cmd.Dir, cmd.Env = c.dir, slices.Concat(c.env, c.layout.env)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("%s %s: %w\n%s", program, args[0], err, &stderr)
	}
	return out, nil
}

func (s *stage) save(path, content string) {
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
}

func (s *stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("seed %d could not be played: %v", s.story.seed, err)
	}
}
