package blame_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/blame"
	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/plantext"
)

func readText(t *testing.T, text string) *plan.Plan {
	t.Helper()
	plans, err := plantext.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return plans[0]
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// judgeAlone judges a plan with no other evidence.
func judgeAlone(p *plan.Plan) []*blame.Judgement {
	worlds := config.WorldsOf(p)
	now := config.NewEvaluator(config.FromOutline(nil), nil, worlds.At(config.Refreshed))
	return blame.Judge(facts.NewScene(facts.Evidence{Plan: p, Worlds: worlds, Now: now}), nil)
}

func isAmongFirstThree(j *blame.Judgement, name string) bool {
	return slices.Contains(j.Candidates[:min(3, len(j.Candidates))], cause.Named(name))
}

func TestFragments(t *testing.T) {
	heading := regexp.MustCompile(`(?m)^-- (\S+) (\S+)( missed)? --\r?\n`)
	all := readFile(t, "testdata/fragments.txt")
	texts := heading.Split(all, -1)[1:]
	if len(texts) == 0 {
		t.Fatal("no fragments")
	}
	for i, label := range heading.FindAllStringSubmatch(all, -1) {
		name, want, missed := label[1], label[2], label[3] != ""
		if got := judgeAlone(readText(t, texts[i]))[0]; isAmongFirstThree(got, want) == missed || got.Verdict.Requested() {
			t.Errorf("%s is %s with %v; its label is %s%s", name, got.Verdict, got.Candidates, want, label[3])
		}
	}
}

func TestPastes(t *testing.T) {
	dirs, _ := filepath.Glob("../plan/plantext/testdata/pastes/*")
	if len(dirs) == 0 {
		t.Fatal("no pastes")
	}
	for _, dir := range dirs {
		var want struct{ Changes []struct{ Cause string } }
		if err := json.Unmarshal([]byte(readFile(t, filepath.Join(dir, "expected.json"))), &want, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		for i, got := range judgeAlone(readText(t, readFile(t, filepath.Join(dir, "plan.txt")))) {
			if !isAmongFirstThree(got, want.Changes[i].Cause) {
				t.Errorf("%s: %s is not among the first three of %v", dir, want.Changes[i].Cause, got.Candidates)
			}
		}
	}
}

func TestSignsAndTheirLookAlikes(t *testing.T) {
	for difference, want := range map[string]*cause.Cause{
		`"1.28.9" -> "1.28.5"`:                        cause.Drift,
		`"1.28.9" -> "1.28.10"`:                       cause.ConfigEdit,
		`"img-0b72c1e4d9" -> "img-04e9a7d13c"`:        cause.InputChanged,
		`"img-0b72c1e4d9" -> "img-stable"`:            cause.Drift,
		`"a,b" -> "b,a"`:                              cause.Reordered,
		`"a,b" -> "b,c"`:                              cause.Drift,
		`"[REDACTED]" -> "key"`:                       cause.DroppedOnRead,
		`"redacted logs" -> "key"`:                    cause.Drift,
		`"db-20240402113015" -> (known after apply)!`: cause.UnstableExpression,
		`"db-4113" -> (known after apply)!`:           cause.DeferredRead,
	} {
		line := "~ v = " + strings.Replace(difference, "!", " # forces replacement", 1)
		if got := judgeAlone(readText(t, line))[0]; got.Likeliest() != want {
			t.Errorf("%s: got %v, want %s first", line, got.Candidates, want)
		}
	}
}
