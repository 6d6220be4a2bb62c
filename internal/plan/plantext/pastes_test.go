package plantext

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/plan"
)

type label struct {
	Address    plan.Address `json:"address"`
	Action     plan.Action  `json:"action"`
	Attributes []string     `json:"attributes"`
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

func mustRead(t testing.TB, text string) []*plan.Plan {
	t.Helper()
	plans, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return plans
}

var indexes = regexp.MustCompile(`\[[^]]*\]`)

func TestPastes(t *testing.T) {
	for _, dir := range glob(t, "testdata/pastes/*") {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			var want struct {
				Changes []label `json:"changes"`
			}
			if err := json.Unmarshal([]byte(readFile(t, filepath.Join(dir, "expected.json"))), &want); err != nil {
				t.Fatal(err)
			}
			p := mustRead(t, readFile(t, filepath.Join(dir, "plan.txt")))[0]
			if len(p.Changes) != len(want.Changes) || len(p.Text.Unread) > 0 {
				t.Fatalf("got %d changes, want %d; unread: %v", len(p.Changes), len(want.Changes), p.Text.Unread)
			}
			for i, c := range p.Changes {
				checkLabel(t, c, want.Changes[i])
			}
		})
	}
}

func checkLabel(t *testing.T, c *plan.Change, want label) {
	t.Helper()
	wrongAddress := want.Address != "" && c.Address != want.Address
	if wrongAddress || c.Action != want.Action {
		t.Errorf("got %s %s, want %s %s", c.Action, c.Address, want.Action, want.Address)
	}
	for _, name := range want.Attributes {
		if !slices.ContainsFunc(c.Differences(), func(d plan.Difference) bool {
			return strings.HasPrefix(indexes.ReplaceAllString(d.Path.String(), "")+".", name+".") && d.Forces == (c.Action == plan.Replace)
		}) {
			t.Errorf("%s is not among %v", name, c.Differences())
		}
	}
}
