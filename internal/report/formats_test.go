package report

import (
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestOutcome(t *testing.T) {
	asked := Report{Plans: []Plan{{Changes: []Change{askedReplacement("a.b", "name", 1)}}}}
	for name, c := range map[string]struct {
		report                 Report
		blocked, failed, quiet bool
	}{
		"asked for": {asked, false, false, true},
		"blocked":   {connectorReport(), true, false, false},
		"failed":    {fleetReport(0), false, true, false},
		"rejected":  {Report{Plans: []Plan{{Upgrade: &Upgrade{Rejections: []Rejection{{}}}}}}, true, false, false},
		"mixed":     {Report{Plans: []Plan{{Changes: mixedReport().Plans[0].Changes[:1]}}}, false, false, false},
		"unread":    {Report{Plans: []Plan{{Unread: []string{"~ ?"}}}}, false, false, false},
	} {
		if r := c.report; r.Blocked() != c.blocked || r.Failed() != c.failed || r.Quiet() != c.quiet {
			t.Errorf("%s: blocked %t, failed %t, quiet %t", name, r.Blocked(), r.Failed(), r.Quiet())
		}
	}
}

func TestUnknownFormat(t *testing.T) {
	if err := Write(io.Discard, Report{}, "xml", Options{}); err == nil || !strings.Contains(err.Error(), "markdown") {
		t.Errorf("got %v, want the list of formats", err)
	}
}

func TestOutlineHoldsEveryChangeOnce(t *testing.T) {
	loop := []Change{cascadeOf("a.b", "a.a", "1"), cascadeOf("a.a", "a.b", "2"), cascadeOf("a.c", "a.c", "3"), cascadeOf("gone.x", "a.d", "4"), {}, {}}
	reports := samples()
	reports["loop"] = Report{Plans: []Plan{{Changes: loop}}}
	reports["varied"] = largeReport(300)
	for name, r := range reports {
		items := r.items(changesOf)
		o := newOutline(items)
		shown := all(slices.Concat(o.findings, o.asked)...)
		seen := map[*Change]bool{}
		for _, it := range shown {
			seen[it.Change] = true
		}
		if len(shown) != len(items) || len(seen) != len(items) {
			t.Errorf("%s: %d changes give %d places for %d of them", name, len(items), len(shown), len(seen))
		}
	}
}

func TestUnrequestedCascadeIsNotListedAsAskedFor(t *testing.T) {
	r := Report{Plans: []Plan{{Changes: []Change{askedReplacement("a.root", "name", 1), cascadeOf("a.root", "b.leaf", "1")}}}}
	findings, _, _ := strings.Cut(render(t, r, "text", Options{}), "Asked for:")
	if !strings.Contains(findings, "b.leaf: nobody asked") || !strings.Contains(findings, "Follows from a.root.") {
		t.Errorf("the cascade has no entry of its own:\n%s", findings)
	}
}

func TestTextFitsTheTerminal(t *testing.T) {
	reports := samples()
	reports["varied"] = largeReport(300)
	for name, r := range reports {
		out := render(t, r, "text", Options{})
		for line := range strings.Lines(out) {
			isCommand := strings.Contains(line, "-exclude=") || strings.Contains(line, "lookup-events") || strings.Contains(line, "planblame approve")
			if columns(line) > 81 && !isCommand {
				t.Errorf("%s: too wide: %s", name, line)
			}
		}
		if lines := strings.Count(out, "\n"); lines > 500 {
			t.Errorf("%s: %d lines", name, lines)
		}
		colored := render(t, r, "text", Options{Color: true})
		if colored == out || ownColor.ReplaceAllString(colored, "") != out {
			t.Errorf("%s: colour is missing, or changes the text", name)
		}
	}
}

func TestExplainDoesNotClaimToBlock(t *testing.T) {
	for _, format := range []string{"text", "markdown", "github"} {
		out := render(t, connectorReport(), format, Options{})
		if !strings.Contains(out, "`planblame check` would block 1 replacement") || strings.Contains(out, "Blocked") || strings.Contains(out, "::error") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
}

func TestClipPairKeepsTheDifference(t *testing.T) {
	for prefix := range 120 {
		for suffix := range 120 {
			value := func(middle string) string { return strings.Repeat("é", prefix) + middle + strings.Repeat("z", suffix) }
			before, after := clipPair(value("A"), value("BC"), 30)
			if !strings.Contains(before, "A") || !strings.Contains(after, "BC") || max(columns(before), columns(after)) > 30 {
				t.Fatalf("%d before and %d after the difference: %s, %s", prefix, suffix, before, after)
			}
		}
	}
}

func TestMarkdownKeepsWithinTheLimit(t *testing.T) {
	r := largeReport(500)
	omitted := regexp.MustCompile(`with ([\d,]+) changes, is left out`)
	for _, limit := range []int{500, 1000, 3000, 10_000, GitHubCommentLimit} {
		out := render(t, r, "markdown", Options{Limit: limit, Enforcing: true})
		if len(out) > limit || !strings.HasPrefix(out, "### 🛑 Blocked: 500 replacements") {
			t.Fatalf("limit %d: %d bytes:\n%.200s", limit, len(out), out)
		}
		checkInertMarkdown(t, out)
		match := omitted.FindStringSubmatch(out)
		if match == nil {
			t.Fatalf("limit %d: nothing says that changes were left out", limit)
		}
		shown := strings.Count(out, "\n#### ") + strings.Count(out, "\n| `")
		if left, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", "")); shown+left != 2000 {
			t.Errorf("limit %d: %d shown and %d left out", limit, shown, left)
		}
		if shown < 500 && strings.Contains(out, "[drift]") {
			t.Errorf("limit %d: an update took the place of a blocked change", limit)
		}
	}
	if out := render(t, r, "markdown", Options{Limit: GitHubSummaryLimit}); strings.Contains(out, "left out") {
		t.Error("something is left out although all would fit")
	}
	if err := Write(io.Discard, r, "markdown", Options{Limit: 50}); err == nil {
		t.Error("a limit that cannot be kept is accepted")
	}
}

func TestMarkdownSurvivesHugeTexts(t *testing.T) {
	r, huge := fleetReport(500), strings.Repeat("long ", 50_000)
	r.Plans[500].Error, r.Plans[0].Exclude, r.Plans[0].Changes[1].Evidence = huge, huge, []string{huge}
	out := render(t, r, "markdown", Options{})
	if len(out) > GitHubCommentLimit || !strings.Contains(out, "500 instances in 500 stacks)`: nobody asked") {
		t.Errorf("%d bytes:\n%.3000s", len(out), out)
	}
}

func TestAnnotationsKeepWithinTheLimit(t *testing.T) {
	out := render(t, largeReport(30), "github", Options{Enforcing: true})
	for _, level := range []string{"error", "warning"} {
		last := fmt.Sprintf("::%s title=planblame::21 more findings", level)
		if n := strings.Count(out, "::"+level+" "); n != annotationLimit || !strings.Contains(out, last) {
			t.Errorf("%d annotations of level %s in:\n%s", n, level, out)
		}
	}
}

// checkSARIF asserts what code scanning requires, and returns the results.
func checkSARIF(t *testing.T, out string) []any {
	t.Helper()
	log := decode(t, out)
	if at(log, "version") != "2.1.0" || at(log, "runs", 0, "tool", "driver", "name") != "planblame" {
		t.Fatalf("not a SARIF log:\n%s", out)
	}
	rules, results := at(log, "runs", 0, "tool", "driver", "rules").([]any), at(log, "runs", 0, "results").([]any)
	for _, result := range results {
		if at(result, "partialFingerprints", "primaryLocationLineHash") == nil {
			t.Errorf("code scanning cannot track %v", result)
		}
		place, message := at(result, "locations", 0, "physicalLocation"), at(result, "message", "text").(string)
		uri, err := url.Parse(at(place, "artifactLocation", "uri").(string))
		if err != nil || uri.IsAbs() || uri.Host != "" || uri.Path == "" || fmt.Sprint(at(place, "region", "startLine")) == "0" {
			t.Errorf("no place in the repository: %v", place)
		}
		if message == "" || strings.Contains(message, "](") || strings.Contains(strings.ReplaceAll(message, "{{", ""), "{") {
			t.Errorf("not a plain message: %q", message)
		}
		if !slices.ContainsFunc(rules, func(rule any) bool { return at(rule, "id") == at(result, "ruleId") }) {
			t.Errorf("no rule for %v", result)
		}
	}
	return results
}

func TestSARIFHasAResultForEachFinding(t *testing.T) {
	want := map[string]int{"connector": 1, "mixed": 7, "fleet": 4, "upgrade": 2, "large": 1000, "drift": 3, "empty": 0}
	for name, r := range samples() {
		if got := len(checkSARIF(t, render(t, r, "sarif", Options{}))); got != want[name] {
			t.Errorf("%s: %d results, want %d", name, got, want[name])
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	r := largeReport(50)
	for _, format := range Formats {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := Write(io.Discard, r, format, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
