package cli_test

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/docs"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/cli"
)

func runCauses(t *testing.T, args ...string) (stdout, stderr string, code int) {
	t.Helper()
	var out, errs strings.Builder
	code = cli.Run(t.Context(), append([]string{"causes"}, args...), strings.NewReader(""), &out, &errs, nil)
	return out.String(), errs.String(), code
}

func TestCausesListsAndPrintsEveryPage(t *testing.T) {
	list, _, _ := runCauses(t)
	for i, line := range strings.Split(list, "\n")[:len(cause.All)] {
		name := cause.All[i].Name
		page := docs.Cause(name)
		if !strings.HasPrefix(line, name+" ") || !strings.HasSuffix(line, page.Summary()) || len(line) > 80 {
			t.Errorf("want %s and its summary in 80 columns, got %q", name, line)
		}
		if got, _, code := runCauses(t, "["+name+"]"); got != string(page) || code != 0 || strings.Contains(got, "<!--") {
			t.Errorf("causes %s: exit %d\n%s", name, code, got)
		}
	}
}

func TestCausesSuggestsTheNearestName(t *testing.T) {
	for typed, want := range map[string]string{"normalised": "normalized", "import": "import-gap", "drfit": "drift", "../causes/drift": "drift"} {
		if stdout, stderr, code := runCauses(t, typed); code != 1 || stdout != "" || !strings.Contains(stderr, "the nearest is "+want) {
			t.Errorf("causes %s: exit %d, want 1 and a suggestion of %s\n%s%s", typed, code, want, stdout, stderr)
		}
	}
}
