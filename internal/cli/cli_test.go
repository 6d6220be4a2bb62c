package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/planblame/planblame/internal/cli"
	"github.com/planblame/planblame/internal/report"
)

const canary = "S3CR3T-canary"

var casesDir, _ = filepath.Abs("../../testdata/cases")

func casePath(name string, parts ...string) string {
	return filepath.Join(append([]string{casesDir, name}, parts...)...)
}

type outcome struct {
	exit           int
	stdout, stderr string
}

// run runs a command line with no CI variables, and fails if a secret shows.
func run(t testing.TB, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	exit := cli.Run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr, []string{})
	if strings.Contains(stdout.String()+stderr.String(), canary) {
		t.Errorf("%v shows a secret", args)
	}
	return outcome{exit, stdout.String(), stderr.String()}
}

func (o outcome) report(t testing.TB) report.Report {
	t.Helper()
	var r report.Report
	if err := json.Unmarshal([]byte(o.stdout), &r); err != nil {
		t.Fatalf("exit %d, and no report: %v\n%s", o.exit, err, o.stderr)
	}
	return r
}

// withBase returns the arguments that give a case all its evidence.
func withBase(name string) []string {
	return []string{casePath(name, "plan.json"), "--saved-plan", casePath(name, "tfplan"), "--dir", casePath(name, "now"), "--base-dir", casePath(name, "base")}
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func write(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func git(t testing.TB, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=Acme CI", "-c", "user.email=ci@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// repository commits a case's base, then its edit, then something unrelated.
func repository(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "dépôt one")
	write(t, filepath.Join(dir, "NOTES.md"), "")
	git(t, dir, "init", "-q", "-b", "main")
	for _, side := range []string{"base", "now"} {
		git(t, dir, "rm", "-rq", "--ignore-unmatch", "infra")
		if err := os.CopyFS(filepath.Join(dir, "infra"), os.DirFS(casePath(name, side))); err != nil {
			t.Fatal(err)
		}
		git(t, dir, "add", "-Af")
		git(t, dir, "commit", "-q", "--allow-empty", "-m", side)
	}
	write(t, filepath.Join(dir, "infra", "NOTES.md"), "note")
	git(t, dir, "add", "-A")
	git(t, dir, "commit", "-qm", "Add a note")
	return filepath.Join(dir, "infra")
}

func TestAnUnknownCommandSaysWhereToLook(t *testing.T) {
	if out := run(t, "", "explian"); out.exit != 1 || !strings.Contains(out.stderr, "explain") || !strings.Contains(out.stderr, "planblame --help") {
		t.Errorf("exit %d\n%s", out.exit, out.stderr)
	}
}

func TestEveryHelpStartsWithAnExample(t *testing.T) {
	for commands := []*cobra.Command{cli.Root()}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		cmd := commands[0]
		help := run(t, "", append(strings.Fields(cmd.CommandPath())[1:], "--help")...).stdout
		if !strings.HasPrefix(help, "Example:\n") {
			t.Errorf("%s --help starts with %.30q", cmd.Name(), help)
		}
		for line := range strings.Lines(help) {
			if len(line) > 81 {
				t.Errorf("%s --help is wider than 80 columns: %s", cmd.Name(), line)
			}
		}
	}
}
