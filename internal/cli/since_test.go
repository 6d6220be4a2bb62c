package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/internal/report"
)

func TestSinceReadsAReportOfTheFirstRelease(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	written := time.Date(2021, 3, 1, 3, 0, 0, 0, time.UTC)
	if err := os.Chtimes("report.json", written, written); err != nil {
		t.Fatal(err)
	}
	out := run(t, "", "check", "report.json", "--since", "report.json", "--format", "json")
	changes := out.report(t).Plans[0].Changes
	c := changes[slices.IndexFunc(changes, func(c report.Change) bool { return c.Blocked })]
	if out.exit != 2 || c.New == nil || *c.New || c.FirstSeen != "2021-03-01T03:00:00Z" {
		t.Errorf("exit %d: %+v", out.exit, c)
	}
	if again := run(t, out.stdout, "check", "--format", "json"); again.stdout != out.stdout {
		t.Errorf("the compared report does not come back whole:\n%s", again.stdout)
	}
}

func storeReport(t *testing.T, path, name string) string {
	t.Helper()
	return write(t, path, run(t, "", slices.Concat([]string{"explain", "--format", "json"}, withBase(name))...).stdout)
}

func TestSinceTellsWhatIsNew(t *testing.T) {
	dir := t.TempDir()
	earlier := storeReport(t, filepath.Join(dir, "earlier.json"), "notebooks")
	fleet := []string{casePath("notebooks", "plan.json"), casePath(firewallCase, "plan.json")}
	if out := run(t, "", slices.Concat([]string{"explain", "--since", earlier}, fleet)...); !strings.Contains(out.stdout, "4 new findings, 3 remaining, 0 gone") {
		t.Errorf("%+v", out)
	}
	for path, says := range map[string]string{filepath.Join(dir, "none"): "leave --since out", dir: "is a folder", fleet[0]: "not a whole planblame report"} {
		if out := run(t, "", "explain", fleet[0], "--since", path); out.exit != 1 || !strings.Contains(out.stderr, says) {
			t.Errorf("want %q: %+v", says, out)
		}
	}
}

func TestAFolderOfReportsHasTotals(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"notebooks", "notebooks-twin", firewallCase} {
		storeReport(t, filepath.Join(dir, name+".json"), name)
	}
	for _, format := range []string{"text", "markdown"} {
		if out := run(t, "", "explain", dir, "--format", format); !strings.Contains(out.stdout, "would have blocked 1 of 3 plans") {
			t.Errorf("%+v", out)
		}
	}
	totals := run(t, "", "explain", dir, "--format", "json").report(t).Totals
	if first := totals.ByCause[0]; totals.BlockedPlans != 1 || first.Name != "filled-on-read" || first.Blocked != 3 || len(totals.ByStack) != 2 {
		t.Errorf("%+v", totals)
	}
}
