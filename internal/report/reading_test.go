package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func reportOf(changes ...Change) Report {
	return Report{FormatVersion: FormatVersion, Plans: []Plan{{Name: "plan.json", Changes: changes}}}
}

// wantCounts checks how often each text shows in the formats that people read.
func wantCounts(t *testing.T, r Report, counts map[string]int) {
	t.Helper()
	for _, format := range []string{"text", "markdown"} {
		out := render(t, r, format, Options{Enforcing: true})
		for text, want := range counts {
			if got := strings.Count(out, text); got != want {
				t.Errorf("%s has %q %d times, want %d:\n%s", format, text, got, want, out)
			}
		}
	}
}

func movedChange(address, action, evidence string, fix ...string) Change {
	return Change{
		Address: address, Action: action, Verdict: Unrequested, Cause: addressChanged, Evidence: []string{evidence},
		Fix: &Fix{Summary: "Move it.", Lines: fix}, Blocked: action != "create", Fingerprint: fmt.Sprintf("%x", address),
	}
}

func renames(n int) Report {
	var changes []Change
	for i := range n {
		from, to := fmt.Sprintf("a.b[%d]", i), fmt.Sprintf(`a.b["k%d"]`, i)
		evidence, fix := from+" is "+to+" renamed.", []string{"moved {", "  from = " + from, "  to   = " + to, "}"}
		changes = append(changes, movedChange(to, "create", evidence, fix...), movedChange(from, "delete", evidence, fix...))
	}
	return reportOf(changes...)
}

func TestRenameIsOneFindingWithEveryBlock(t *testing.T) {
	wantCounts(t, renames(2), map[string]int{"Likely fix": 1, "from = a.b[0]": 1, "from = a.b[1]": 1, "2 creations": 1, "mermaid": 0})
	wantCounts(t, renames(30), map[string]int{"moved {": shownNames, "# … and 27 more": 1})
}

func TestIndexShiftIsExplainedOnce(t *testing.T) {
	const sentence = "The instances shifted."
	second := movedChange("a.b[1]", "replace", sentence)
	second.Attributes = []Attribute{forcing("name", Unrequested, addressChanged, "1", "2")}
	r := reportOf(cascadeOf("a.b[1]", "c.d", "ff"), movedChange("a.b[0]", "replace", sentence), second, movedChange("a.b[2]", "delete", sentence))
	wantCounts(t, r, map[string]int{sentence: 1, "Likely fix": 1, "Brings with it 1 deletion and 2 replacements": 1})
}

func TestOnlyANamedMoveSpansBlocks(t *testing.T) {
	for sentence, want := range map[string]int{"A list shifted.": 2, "a.b[0] shifted.": 1} {
		wantCounts(t, reportOf(movedChange("a.b[0]", "replace", sentence), movedChange("c.d[0]", "replace", sentence)), map[string]int{"shifted.": want})
	}
}

func TestFoldedEntrySaysWhenMembersDiffer(t *testing.T) {
	first, second := connectorChange(), connectorChange()
	first.Address, second.Address = "a.b[0]", "a.b[1]"
	second.Attributes[0].Before = `"not shown"`
	wantCounts(t, reportOf(first, second), map[string]int{"each of these:": 1, "first one's": 0})
	second.Attributes[1].Before = "900"
	wantCounts(t, reportOf(first, second), map[string]int{"first one's": 1})
}

func TestSharedStepIsGivenOnce(t *testing.T) {
	open := func(address, step string) Change {
		return Change{Address: address, Action: "delete", Verdict: unknown, Cause: unknown, NextStep: step}
	}
	wantCounts(t, reportOf(open("a.b", "Name the base."), open("c.d", "Name the base.")), map[string]int{"Name the base.": 1, nextStepLead: 0})
	wantCounts(t, reportOf(open("a.b", "Name the base."), open("c.d", "Prove it.")), map[string]int{"Name the base.": 1, nextStepLead: 2})
}

func TestRefusedPlanOffersNoWayThrough(t *testing.T) {
	failed, fragment := mixedReport(), mixedReport()
	failed.Plans[0].Error, fragment.Plans[0].Fragment = "planning failed", true
	harmless := reportOf(askedReplacement("a.b", "name", 1))
	harmless.Plans[0].Fragment = true
	for _, r := range []Report{failed, fragment, harmless} {
		for _, format := range []string{"text", "markdown", "github", "sarif"} {
			out := render(t, r, format, Options{})
			if strings.Contains(out, "--approve") || strings.Contains(out, "-exclude") || strings.Contains(out, "block nothing") || strings.Contains(out, "✅") {
				t.Errorf("%s:\n%s", format, out)
			}
		}
	}
}

func TestWrappedListKeepsItsValue(t *testing.T) {
	const line = `  regions = ["europe-north1", "a, b\", c", ["europe-west1", "europe-west4"], { a = 1, b = 2 }]`
	value := func(lines ...string) string {
		file, diagnostics := hclsyntax.ParseConfig([]byte(strings.Join(lines, "\n")+"\n"), "", hcl.InitialPos)
		if diagnostics.HasErrors() {
			t.Fatal(lines, diagnostics)
		}
		v, _ := file.Body.(*hclsyntax.Body).Attributes["regions"].Expr.Value(nil)
		return v.GoString()
	}
	for width := 22; width < 100; width++ {
		lines := wrapHCL(line, width)
		if value(lines...) != value(line) || slices.ContainsFunc(lines, func(l string) bool { return columns(l) > width }) {
			t.Errorf("in %d columns: %q", width, lines)
		}
	}
}

func TestOneLongRowLeavesTheOthersOnOneLine(t *testing.T) {
	r := reportOf(askedReplacement("a.b", "name", 1), askedReplacement("a."+strings.Repeat("long", 15), "name", 2))
	if out := render(t, r, "text", Options{}); !strings.Contains(out, "-/+ a.b  name  main.tf:1") || !strings.Contains(out, "long\n      name  main.tf:2") {
		t.Error(out)
	}
}

func TestLongAnnotationKeepsItsApproval(t *testing.T) {
	c := connectorChange()
	c.Evidence = slices.Repeat([]string{strings.Repeat("é", 500)}, 20)
	command, _, _ := strings.Cut(render(t, reportOf(c), "github", Options{Enforcing: true}), "\n")
	message := strings.ReplaceAll(ownAnnotation.ReplaceAllString(command, ""), "%0A", "\n")
	if len(message) > 4096 || !strings.HasSuffix(message, "…\nTo let it through: --approve "+c.Fingerprint) {
		t.Errorf("%d bytes: %s", len(message), message)
	}
	checkInertInLog(t, "github", command)
}

func TestCodeScanningTellsInstancesApart(t *testing.T) {
	identities := func(changes ...Change) []string {
		return distinct(checkSARIF(t, render(t, reportOf(changes...), "sarif", Options{})), func(result any) string {
			return fmt.Sprint(at(result, "partialFingerprints", "primaryLocationLineHash"))
		})
	}
	first, second := connectorChange(), connectorChange()
	first.Address, second.Address = "a.b[0]", "a.b[1]"
	before := identities(first, second)
	second.Location.Line, second.Fingerprint = 99, "another"
	if after := identities(first, second); len(before) != 2 || !slices.Equal(before, after) {
		t.Errorf("got %q, and after an edit %q", before, after)
	}
}

func TestACommandInASentenceIsNeverBroken(t *testing.T) {
	const command = "`planblame fix --dir 'envs/prod one' --var-file prod.tfvars`,"
	if got, want := Wrap("Run "+command+" then plan again.", 20), []string{"Run", command, "then plan again."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARequestThatUndoesDriftShowsItsValues(t *testing.T) {
	change := askedReplacement("a.b", "policy", 1)
	change.Action, change.Attributes = "update", []Attribute{{Path: "policy", Verdict: Requested, Before: `"open"`, After: `"new"`}}
	wantCounts(t, reportOf(change), map[string]int{"open": 0})
	change.Attributes[0].UndoesDrift = true
	for format, want := range map[string]string{"text": `"open" -> "new"  # also undoes a change`, "markdown": "policy [drift]"} {
		if out := render(t, reportOf(change), format, Options{}); !strings.Contains(out, want) {
			t.Errorf("%s lacks %q:\n%s", format, want, out)
		}
	}
}
