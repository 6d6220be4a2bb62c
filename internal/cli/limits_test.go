package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

func TestAPassedLimitFailsTheCheck(t *testing.T) {
	const name = "local-worker-list"
	source := read(t, casePath(name, "now", "main.tf"))
	edited := func(from, to string) string { return strings.Replace(source, from, to, 1) }
	hugeFile := edited(`["render", "notify"]`, `fileexists("huge.txt") ? split(",", file("huge.txt")) : []`)
	for _, test := range []struct{ want, now, base, log string }{
		{want: "main.tf:5 is above the limit of 1000000", now: edited("length(local.workers)", "length(local.workers) * 1000000")},
		{want: "huge.txt was not read: the file is larger than the limit", now: hugeFile},
		{want: "nested deeper than the limit of 64", base: source + `module "self" { source = "./" }`},
		{want: "nested deeper than the limit of 64", now: source + `module "self" { source = "./" }`},
		{want: "nested deeper than the limit of 10000", now: source + "locals { deep = " + strings.Repeat("[", 10_001)},
		{want: "longer than the limit of 4 MiB", log: "2031-01-01T00:00:00.000Z [DEBUG] provider.x: " + strings.Repeat("x", 5<<20) + "\n"},
		{},
	} {
		folder := func(source string) string {
			dir := t.TempDir()
			write(t, filepath.Join(dir, "main.tf"), source)
			if err := os.Truncate(write(t, filepath.Join(dir, "huge.txt"), ""), 1<<30+1); err != nil {
				t.Fatal(err)
			}
			return dir
		}
		arguments := []string{
			casePath(name, "plan.json"), "--format", "json", "--log", write(t, filepath.Join(t.TempDir(), "debug.log"), test.log),
			"--dir", folder(cmp.Or(test.now, source)), "--base-dir", folder(cmp.Or(test.base, read(t, casePath(name, "base", "main.tf")))),
		}
		explained := run(t, "", append([]string{"explain"}, arguments...)...)
		got := explained.report(t).Plans[0]
		if explained.exit != 0 || !strings.Contains(got.Error, test.want) {
			t.Errorf("explain gave exit %d and the error %q, want %q", explained.exit, got.Error, test.want)
		}
		if len(got.Changes) != 3 || slices.ContainsFunc(got.Changes, func(c report.Change) bool { return c.Verdict == report.Requested }) {
			t.Errorf("%s: want three changes and none requested: %+v", test.want, got.Changes)
		}
		want := 1
		if test.want == "" {
			want = 2
		}
		checked, again := run(t, "", append([]string{"check"}, arguments...)...), run(t, explained.stdout, "check")
		if checked.exit != want || again.exit != want {
			t.Errorf("%s: check gave exit %d, and %d on the report, want %d", test.want, checked.exit, again.exit, want)
		}
	}
}

func TestPastThreeHundredCommitsTheVerdictIsUnknown(t *testing.T) {
	const name = "vpn-gateway"
	source := read(t, casePath(name, "now", "main.tf"))
	for commits, want := range map[int]string{300: "unrequested", 301: "unknown"} {
		var history strings.Builder
		for i := range commits {
			content := fmt.Sprintf("%s# %d\n", source, i)
			fmt.Fprintf(&history, "commit refs/heads/main\ncommitter t <t@example.com> %d +0000\ndata 0\nM 644 inline main.tf\ndata %d\n%s\n", 1_900_000_000+i, len(content), content)
		}
		dir := t.TempDir()
		for _, arguments := range []string{"init -q -b main", "fast-import --quiet", "reset -q --hard"} {
			git := exec.CommandContext(t.Context(), "git", strings.Fields(arguments)...)
			git.Dir, git.Stdin = dir, strings.NewReader(history.String())
			if out, err := git.CombinedOutput(); err != nil {
				t.Fatal(err, string(out))
			}
		}
		write(t, filepath.Join(dir, "versions.tf"), read(t, casePath(name, "now", "versions.tf")))
		got := run(t, "", "check", casePath(name, "plan.json"), "--dir", dir, "--format", "json")
		if change := got.report(t).Plans[0].Changes[0]; change.Verdict != want || got.exit != 2 {
			t.Errorf("after %d commits it is %s, with exit %d: %q", commits, change.Verdict, got.exit, change.Evidence)
		}
	}
}
