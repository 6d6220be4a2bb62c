package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/paths"
)

func approvalPath(dir, fingerprint string) string {
	return filepath.Join(dir, ".planblame", "approvals", fingerprint+".hcl")
}

func TestApproveRefusesBadInput(t *testing.T) {
	dir := repository(t, "vpc-connector")
	write(t, approvalPath(dir, "bbbbbbbbbbbb"), "<<<<<<< HEAD\n")
	for want, args := range map[string][]string{
		"takes the fingerprints":     {"--reason", "r"},
		"is not a fingerprint":       {"aaaaaaaaaaaa", "../../main", "--reason", "r"},
		"needs a reason":             {"aaaaaaaaaaaa", "--reason", " "},
		"is not a date":              {"aaaaaaaaaaaa", "--reason", "r", "--expires", "soon"},
		"is over already":            {"aaaaaaaaaaaa", "--reason", "r", "--expires", "2001-01-01"},
		"holds no configuration":     {"aaaaaaaaaaaa", "--reason", "r", "--stack", "nowhere"},
		"is not in a git repository": {"aaaaaaaaaaaa", "--reason", "r", "--dir", t.TempDir()},
		"mend or delete that file":   {"aaaaaaaaaaaa", "bbbbbbbbbbbb", "--reason", "r"},
	} {
		out := run(t, "", append([]string{"approve", "--dir", dir}, args...)...)
		if out.exit != 1 || !strings.Contains(out.stderr, want) || paths.Exists(approvalPath(dir, "aaaaaaaaaaaa")) {
			t.Errorf("%v: exit %d\n%s", args, out.exit, out.stderr)
		}
	}
}

func TestOnlyApproveTidiesAndOnlyWhatExpired(t *testing.T) {
	dir := repository(t, "vpc-connector")
	expired, live, damaged := approvalPath(dir, "aaaaaaaaaaaa"), approvalPath(dir, "bbbbbbbbbbbb"), approvalPath(dir, "cccccccccccc")
	run(t, "", "approve", "aaaaaaaaaaaa,bbbbbbbbbbbb", "--reason", "r", "--dir", dir)
	write(t, expired, regexp.MustCompile(`\d{4}-`).ReplaceAllString(read(t, expired), "2001-"))
	write(t, damaged, "?")
	if run(t, "", "check", casePath("vpc-connector", "plan.json"), "--dir", dir); !paths.Exists(expired) {
		t.Error("check removed an approval")
	}
	out := run(t, "", "approve", "dddddddddddd", "--reason", "r", "--dir", dir)
	if out.exit != 0 || paths.Exists(expired) || !paths.Exists(live) || !paths.Exists(damaged) {
		left, _ := os.ReadDir(filepath.Dir(live))
		t.Errorf("exit %d, and left %v\n%s", out.exit, left, out.stderr)
	}
}
