package report_test

import (
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/report"
)

func TestPlansOfOneNameAreToldApartByStack(t *testing.T) {
	changes := []report.Change{{Address: "t.n", Action: "delete", Verdict: "unrequested", Cause: "drift", Blocked: true}}
	r := report.Report{Plans: []report.Plan{
		{Name: "tfplan", Stack: "live/db", Changes: changes},
		{Name: "tfplan", Stack: "live/net", Error: "it failed"},
		{Name: "tfplan", Stack: "live/app", Skipped: "It waits."},
	}}
	for _, format := range []string{"text", "markdown"} {
		var out strings.Builder
		if err := report.Write(&out, r, format, report.Options{}); err != nil {
			t.Fatal(err)
		}
		for _, p := range r.Plans {
			if !strings.Contains(out.String(), p.Stack) {
				t.Errorf("%s does not name %s:\n%s", format, p.Stack, &out)
			}
		}
	}
}
