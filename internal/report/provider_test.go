package report

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
)

func providerVersions() (older, newer facts.Provider) {
	defaulted := func(replacement facts.Replacement, kind string, value plan.Value) facts.Argument {
		return facts.Argument{Type: kind, Optional: true, Replacement: replacement, DefaultKind: facts.DefaultValue, Default: value}
	}
	const hostile = "\x1b[2J\n::error::`|<b>@all"
	older.Resources = map[string]facts.Resource{
		"example_gone": {},
		"example_connector": {
			"max_throughput": defaulted(facts.ReplacementForced, "number", plan.Number("1000")),
			"size":           {Type: "number", Required: true, Replacement: facts.ReplacementInPlace, DefaultKind: facts.DefaultNone},
		},
	}
	newer.Resources = map[string]facts.Resource{"example_connector": {
		"max_throughput": defaulted(facts.ReplacementForced, "number", plan.Number("300")),
		"size":           {Type: "number", Required: true, Replacement: facts.ReplacementSometimes, DefaultKind: facts.DefaultNone},
		"x" + hostile:    defaulted(facts.ReplacementInPlace, "string", plan.String(hostile)),
		"zone": {
			Type: "string", Optional: true, Computed: true, Replacement: facts.ReplacementUndecided,
			DefaultKind: facts.DefaultDerived, Undecided: "the provider crashed",
		},
	}}
	return older, newer
}

func TestProviderGolden(t *testing.T) {
	older, newer := providerVersions()
	findings := facts.Diff(older, newer)
	for name, write := range map[string]func(io.Writer) error{
		"probe.txt":  func(w io.Writer) error { return WriteProbe(w, newer, "text") },
		"probe.json": func(w io.Writer) error { return WriteProbe(w, newer, "json") },
		"diff.txt":   func(w io.Writer) error { return WriteProviderDiff(w, findings, "text") },
		"diff.md":    func(w io.Writer) error { return WriteProviderDiff(w, findings, "markdown") },
		"diff.json":  func(w io.Writer) error { return WriteProviderDiff(w, findings, "json") },
		"same.json":  func(w io.Writer) error { return WriteProviderDiff(w, nil, "json") },
	} {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), "\x1b") || strings.Contains(out.String(), "\n::") {
			t.Errorf("%s lets the provider's text act:\n%q", name, out.String())
		}
		path := filepath.Join("testdata", "provider", name)
		if *update {
			if err := os.WriteFile(path, []byte(out.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(path)
		if diff := cmp.Diff(string(want), out.String()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestUnknownProviderFormat(t *testing.T) {
	if WriteProbe(io.Discard, facts.Provider{}, "markdown") == nil || WriteProviderDiff(io.Discard, nil, "sarif") == nil {
		t.Error("want an error")
	}
}
