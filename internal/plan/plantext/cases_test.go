package plantext

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

const caseTexts = "../../../testdata/cases/*/plan*.txt"

// outline holds what the text and the JSON of a plan must agree on. It leaves
// out what the engines hide: the differences between null and zero values.
func outline(p *plan.Plan) []string {
	var lines []string
	for _, c := range slices.Concat(p.Changes, p.Reads) {
		reason := c.Reason
		if reason == "replace_because_cannot_update" {
			reason = ""
		}
		lines = append(lines, fmt.Sprint(c.Address, " ", c.Action, " ", c.Type, " ", reason, " ", c.CreateFirst, c.Importing))
		for _, d := range c.Differences() {
			if d.Forces {
				lines = append(lines, fmt.Sprint(c.Address, " forced by ", d.Path.Root()))
			}
			if d.MarksOnly || !d.Before.Equivalent(d.After) {
				lines = append(lines, fmt.Sprint(c.Address, " differs in ", d.Path.Root(), " ", d.MarksOnly))
			}
		}
	}
	for to, from := range p.MovedFrom {
		lines = append(lines, fmt.Sprint(to, " moved from ", from))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func checkAgainstJSON(t *testing.T, text, document string) {
	t.Helper()
	want, err := planjson.Read(strings.NewReader(document))
	if err != nil {
		t.Fatal(err)
	}
	got := mustRead(t, text)
	if len(got) != 1 || !got[0].Text.Whole || len(got[0].Text.Unread) > 0 {
		t.Errorf("got %d plans, the first %+v, from:\n%s", len(got), got[0].Text, text)
	}
	lines := outline(got[0])
	if strings.HasPrefix(want[0].EngineVersion, "0.13.") { // its JSON has no replace_paths
		lines = slices.DeleteFunc(lines, func(l string) bool { return strings.Contains(l, " forced by ") })
	}
	wanted := slices.DeleteFunc(outline(want[0]), func(l string) bool {
		return !slices.Contains(lines, l) && slices.Contains(computedBlocks(want[0]), l)
	})
	if diff := cmp.Diff(wanted, lines); diff != "" {
		t.Errorf("-JSON +text:\n%s", diff)
	}
	for _, c := range got[0].Changes {
		i := slices.IndexFunc(want[0].Changes, func(w *plan.Change) bool { return w.Address == c.Address })
		if i >= 0 {
			checkDetails(t, c, want[0].Changes[i])
		}
	}
}

// computedBlocks outlines the empty lists that turn unknown. Where they are
// blocks, older engines print nothing.
func computedBlocks(p *plan.Plan) (lines []string) {
	for _, c := range p.Changes {
		for _, d := range c.Differences() {
			if d.Before.Kind() == plan.KindList && d.Before.IsEmpty() && d.After.Kind() == plan.KindUnknown {
				lines = append(lines, fmt.Sprint(c.Address, " differs in ", d.Path.Root(), " ", false))
			}
		}
	}
	return lines
}

func checkDetails(t *testing.T, got, want *plan.Change) {
	t.Helper()
	for _, path := range got.Forcing {
		if len(want.Forcing) > 0 && !slices.ContainsFunc(want.Forcing, func(p plan.Path) bool { return names(p).Overlaps(names(path)) }) {
			t.Errorf("%s: %s is not among %v", got.Address, path, want.Forcing)
		}
	}
	for name, value := range got.After.Fields() {
		whole := value.IsScalar() && !strings.ContainsAny(value.Text(), "{[\n") && value.Text() != "(sensitive value)"
		if whole && !value.Equivalent(want.After.Field(name)) {
			t.Errorf("%s.%s: got %s, want %s", got.Address, name, value, want.After.Field(name))
		}
	}
}

func names(p plan.Path) plan.Path {
	return slices.DeleteFunc(slices.Clone(p), func(s plan.Step) bool { return s.IsIndex })
}

func TestTextAgreesWithJSON(t *testing.T) {
	for _, path := range glob(t, caseTexts) {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			checkAgainstJSON(t, readFile(t, path), readFile(t, strings.TrimSuffix(path, ".txt")+".json"))
		})
	}
}

func eachLine(f func(string) string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = f(lines[i])
		}
		return strings.Join(lines, "\n")
	}
}

func prefixed(prefix string) func(string) string {
	return eachLine(func(l string) string { return prefix + l })
}

func replacing(pattern, with string) func(string) string {
	re := regexp.MustCompile(pattern)
	return func(text string) string { return re.ReplaceAllString(text, with) }
}

// carriers leave a plan whole.
var carriers = map[string]func(string) string{
	"CRLF":           replacing("\n", "\r\n"),
	"GitHub":         prefixed("2024-05-01T10:00:00.1234567Z "),
	"gh run view":    prefixed("plan\tRun terraform plan\t2024-05-01T10:00:00.1234567Z "),
	"GitLab":         prefixed("2024-05-01T10:00:00.123456Z 01O "),
	"Jenkins":        prefixed("[2024-05-01T10:00:00.123Z] "),
	"Jenkins, short": prefixed("10:00:00  "),
	"Compose":        prefixed("infra-1  | "),
	"Terragrunt":     prefixed("11:53:15.456 STDOUT [live/db] tofu: "),
	"quote":          prefixed("> "),
	"box":            prefixed("│ "),
	"unknown":        prefixed("runner/7 (plan) :: "),
	"syslog":         numbered("Dec 26 09:00:%02[1]d build runner[%[1]d]: "),
	"BuildKit":       numbered("#12 %d.25 "),
	"a counter":      numbered("[%d/900] plan | "),
	"Drone":          numbered("[plan:L%d:%[1]ds] "),
	"TeamCity":       prefixed("[10:00:00] :\t [Step 2/3] "),
	"numbered":       numbered("%4d  "),
	"stopwatch":      numbered("[%d.5s] "),
	"two prefixes":   numbered("2024-05-01T10:00:00Z TestStack logger.go:%d: "),
	"masked braces":  maskBraces,
	"records":        asRecords,
	"after noise":    func(text string) string { return noise(30_000) + text + noise(30_000) },
	"test output":    prefixed("        "),
}

// mangles leave a plan's changes readable.
var mangles = map[string]func(string) string{
	"as it is": func(text string) string { return text },
	"fence":    func(text string) string { return "I get:\n\n```hcl\n" + text + "```\nAny idea?\n" },
	"Atlantis": func(text string) string {
		return replacing(`(?m)^~`, "!")(replacing(`(?m)^( +)([-+~]) `, "$2$1 ")(text))
	},
	"no indentation":   eachLine(strings.TrimSpace),
	"single spaces":    replacing(` +`, " "),
	"tabs":             replacing(`(?m)^    `, "\t"),
	"no-break spaces":  replacing(`(?m)^  `, "\u00a0\u00a0"),
	"entities":         html.EscapeString,
	"curly quotes":     replacing(`"([^"\\\n]*)"( |\]|$|,|\n)`, "“$1”$2"),
	"arrows":           replacing(` -> `, " → "),
	"wrapped at arrow": replacing(` -> `, " ->\n"),
	"arrow wrapped":    replacing(` (->|# forces)`, "\n $1"),
	"double spacing":   replacing("\n", "\n\n"),
	"no hashes":        replacing(`(?m)^ *# `, ""),
	"lost escapes":     replacing(`(?m)^( +)([-+~]) `, "$1[33m$2[0m[0m "),
	"unknown prefix, no heading": func(text string) string {
		return prefixed("runner/7 (plan) :: ")(replacing(`(?m)^(Terraform|OpenTofu) (used|will perform).*`, "")(text))
	},
	"debug lines": replacing(`(?m)\{$`, "{\n2024-05-01T10:00:00.123Z [DEBUG] provider: plugin exited: id=3"),
}

func TestMessLeavesTheChanges(t *testing.T) {
	for _, path := range glob(t, caseTexts) {
		text := readFile(t, path)
		want := outline(mustRead(t, text)[0])
		for name, mangle := range mangles {
			// Nothing tells a heredoc's own lines from the mess in them.
			reachesHeredocs := name == "debug lines" || name == "no hashes" || name == "arrow wrapped"
			if reachesHeredocs && strings.Contains(text, "<<-") {
				continue
			}
			if diff := cmp.Diff(want, outline(mustRead(t, mangle(text))[0])); diff != "" {
				t.Errorf("%s, %s:\n%s", path, name, diff)
			}
		}
	}
}

func TestCarriersLeavePlansWhole(t *testing.T) {
	for _, path := range glob(t, caseTexts) {
		text := readFile(t, path)
		want := outline(mustRead(t, text)[0])
		for name, carry := range carriers {
			// An indented prefix could be a heredoc's content.
			if name == "test output" && strings.Contains(text, "STDOUT") {
				continue
			}
			got := mustRead(t, carry(text))
			if diff := cmp.Diff(want, outline(got[0])); diff != "" || len(got) != 1 || !got[0].Text.Whole {
				t.Errorf("%s, %s: %d plans, %+v\n%s", path, name, len(got), got[0].Text, diff)
			}
		}
	}
}

func destroyed(plans []*plan.Plan) (addresses []plan.Address) {
	for _, p := range plans {
		for _, c := range p.Changes {
			if c.Action.Destroys() {
				addresses = append(addresses, c.Address)
			}
		}
	}
	return addresses
}

func TestLostLinesNeverHideDestruction(t *testing.T) {
	paths := glob(t, caseTexts)
	for seed := range 500 {
		text := readFile(t, paths[seed%len(paths)])
		lines := strings.SplitAfter(text, "\n")
		cut := rapid.SliceOfN(rapid.IntRange(0, len(lines)), 2, 2).Example(seed)
		plans, err := Read(strings.NewReader(strings.Join(slices.Delete(lines, min(cut[0], cut[1]), max(cut[0], cut[1])), "")))
		if err != nil || slices.ContainsFunc(plans, func(p *plan.Plan) bool { return !p.Text.Whole }) {
			continue
		}
		if diff := cmp.Diff(destroyed(mustRead(t, text)), destroyed(plans)); diff != "" {
			t.Errorf("%s is whole without lines %v:\n%s", paths[seed%len(paths)], cut, diff)
		}
	}
}
