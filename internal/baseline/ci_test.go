package baseline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/baseline/git"
)

// ciHistory makes these commits, and returns their hashes by name:
//
//	old - fork - target ------ merge
//	        \       \- ahead - queued
//	         topic ----------/ (second parent of both)
//	            \- caughtUp (topic, with target merged in)
func ciHistory(t *testing.T) (dir string, run func(...string) string, hashes map[string]string) {
	dir, hashes = t.TempDir(), map[string]string{}
	run = func(arguments ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=dev", "-c", "user.email=dev@example.com"}, arguments...)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v\n%s", arguments, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	run("init", "--quiet", "--initial-branch=unborn")
	tree := run("write-tree")
	for _, line := range []string{"old", "fork old", "target fork", "topic fork", "merge target topic", "ahead target", "queued ahead topic", "caughtUp topic target"} {
		names := strings.Fields(line)
		arguments := []string{"commit-tree", tree, "-m", names[0]}
		for _, parent := range names[1:] {
			arguments = append(arguments, "-p", hashes[parent])
		}
		hashes[names[0]] = run(arguments...)
	}
	return dir, run, hashes
}

func TestBaseFromCI(t *testing.T) {
	const (
		gitlab = "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main CI_MERGE_REQUEST_DIFF_BASE_SHA=$fork CI_COMMIT_BEFORE_SHA=0000000 "
		train  = gitlab + "CI_MERGE_REQUEST_EVENT_TYPE=merge_train CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$ahead"
		github = "GITHUB_BASE_REF=main GITHUB_REF=refs/pull/7/merge GITHUB_SHA=$merge"
		queue  = `{"merge_group": {"base_ref": "refs/heads/main", "base_sha": "$ahead"}}`
		// In place of a base: CI names one that the clone lacks.
		missing = "missing"
	)
	// main is where the clone has origin/main, if anywhere.
	for name, c := range map[string]struct{ head, main, env, event, want string }{
		"merge request":                 {"topic", "target", gitlab, "", "fork"},
		"merge request, no branch":      {"topic", "", gitlab, "", "fork"},
		"merge request, a fork's main":  {"topic", "old", gitlab, "", "fork"},
		"merged result, no branch":      {"merge", "", gitlab + "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$target", "", "target"},
		"merged result, stale branch":   {"merge", "old", gitlab + "CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$target", "", "target"},
		"merge train":                   {"queued", "target", train, "", "target"},
		"merge train, no branch":        {"queued", "", train, "", "ahead"},
		"external pull request":         {"topic", "target", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME=main CI_COMMIT_BEFORE_SHA=$old", "", "fork"},
		"pull request":                  {"merge", "target", github, `{"before": "$topic", "pull_request": {"merged": null}}`, "target"},
		"pull request, no branch":       {"merge", "", github, "", "target"},
		"pull request, stale branch":    {"merge", "old", github, "", "target"},
		"pull request's own head":       {"topic", "", github, "", "fork"},
		"a head that is itself a merge": {"caughtUp", "", github + " GITHUB_SHA=abcdef0", `{"before": "$topic"}`, missing},
		"merged pull request":           {"merge", "merge", "GITHUB_BASE_REF=main", `{"pull_request": {"merged": true, "merge_commit_sha": "$merge"}}`, "target"},
		"pull_request_target":           {"target", "old", "GITHUB_BASE_REF=main GITHUB_EVENT_NAME=pull_request_target GITHUB_SHA=$target", "", "target"},
		"pull_request_target's head":    {"topic", "target", "GITHUB_BASE_REF=main GITHUB_EVENT_NAME=pull_request_target GITHUB_SHA=$target", "", "fork"},
		"merge queue":                   {"queued", "target", "", queue, "target"},
		"merge queue, no branch":        {"queued", "", "", queue, "ahead"},
		"push":                          {"target", "target", "", `{"before": "$old"}`, "old"},
		"push to a branch named merge":  {"caughtUp", "target", "GITHUB_REF=refs/heads/merge GITHUB_SHA=$caughtUp", `{"before": "$fork"}`, "fork"},
		"first push":                    {"topic", "target", "", `{"before": "0000000000000000000000000000000000000000"}`, ""},
		"force push":                    {"target", "target", "", `{"before": "1111111111111111111111111111111111111111"}`, missing},
		"no CI":                         {"topic", "target", "", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			dir, run, hashes := ciHistory(t)
			expand := func(s string) string { return os.Expand(s, func(name string) string { return hashes[name] }) }
			run("update-ref", "--no-deref", "HEAD", hashes[c.head])
			if c.main != "" {
				run("update-ref", "refs/remotes/origin/main", hashes[c.main])
			}
			env := map[string]string{"GITHUB_EVENT_PATH": filepath.Join(dir, "event.json")}
			if err := os.WriteFile(env["GITHUB_EVENT_PATH"], []byte(expand(c.event)), 0o600); err != nil {
				t.Fatal(err)
			}
			for setting := range strings.FieldsSeq(expand(c.env)) {
				name, value, _ := strings.Cut(setting, "=")
				env[name] = value
			}
			repo, err := git.Open(t.Context(), dir)
			if err != nil {
				t.Fatal(err)
			}
			defer repo.Close()
			base, _, named := fromCI(func(name string) string { return env[name] }, repo)
			if base != hashes[c.want] || named != (c.want != "") {
				t.Errorf("got %q, named %t; want %q of %v", base, named, c.want, hashes)
			}
		})
	}
}
