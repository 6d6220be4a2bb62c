//go:build accuracy && linux

// Package accuracy holds probing against what whole providers declare. It
// takes minutes, so it runs only with -tags accuracy.
package accuracy

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/provider"
	"github.com/planblame/planblame/internal/provider/facts"
)

// score counts agreement on one question.
type score struct {
	right         int
	extra, missed []string
}

func (s *score) add(name string, probed, declared, same bool) {
	if probed && declared && same {
		s.right++
		return
	}
	if probed {
		s.extra = append(s.extra, name)
	}
	if declared {
		s.missed = append(s.missed, name)
	}
}

func (s *score) check(t *testing.T, question string, minPrecision, minRecall float64) {
	precision := 100 * float64(s.right) / float64(s.right+len(s.extra))
	recall := 100 * float64(s.right) / float64(s.right+len(s.missed))
	slices.Sort(s.extra)
	slices.Sort(s.missed)
	t.Logf("%s: %d declared, precision %.2f%%, recall %.2f%%\nnot declared: %v\nmissed: %v", question, s.right+len(s.missed), precision, recall, s.extra, s.missed)
	if s.right == 0 || precision < minPrecision || recall < minRecall {
		t.Errorf("%s: want precision %v%% and recall %v%%", question, minPrecision, minRecall)
	}
}

func openGoogle(t *testing.T, version string) *provider.Prober {
	t.Helper()
	prober, err := provider.Open(t.Context(), toolchain.Provider(t, "google", version), provider.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = prober.Close() })
	return prober
}

func TestAddedDefaultInAWholeProvider(t *testing.T) {
	findings, err := provider.Compare(t.Context(), openGoogle(t, "4.60.2"), openGoogle(t, "4.61.0"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range findings[:facts.CountDestructive(findings)] {
		got = append(got, fmt.Sprintf("%s.%s %s %s", f.Type, f.Argument, f.Kind, f.New.Default))
	}
	if !slices.Contains(got, `google_compute_ha_vpn_gateway.stack_type default-added "IPV4_ONLY"`) || len(got) > 10 {
		t.Errorf("want stack_type among at most ten destructive findings: %q", got)
	}
}

func TestTopLevelArgumentsAgainstDeclarations(t *testing.T) {
	for _, version := range []string{"4.61.0", "7.33.0"} {
		t.Run(version, func(t *testing.T) {
			prober := openGoogle(t, version)
			declared := declarations(t, toolchain.Provider(t, "google", version), len(prober.Types()))
			probed, err := prober.Probe(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%d of %d types are declared with the SDK; %d plugin calls", len(declared), len(probed.Resources), prober.Calls())
			compare(t, probed, declared)
		})
	}
}

func compare(t *testing.T, probed facts.Provider, declared map[string]map[string]declaration) {
	var forced, indirect, defaults score
	arguments := 0
	for resource, declarations := range declared {
		for name, want := range declarations {
			got, settable := probed.Resources[resource][name]
			if !settable {
				continue
			}
			arguments++
			label := fmt.Sprintf("%s.%s(%s)", resource, name, got.Replacement)
			forced.add(label, got.ForcesReplacement(), want.forceNew, true)
			// Google copies labels and annotations into a computed attribute, and flags that.
			indirect.add(label, got.Replacement == facts.ReplacementIndirect, !want.forceNew && declarations["effective_"+name].forceNew, got.Through == "effective_"+name)
			// What a DefaultFunc returns is not declared.
			if !want.defaultFunc {
				label := fmt.Sprintf("%s.%s(%s, declared %s)", resource, name, got.Default, want.defaultValue)
				defaults.add(label, got.HasDefault(), !want.defaultValue.IsNull(), got.Default.Text() == want.defaultValue.Text())
			}
		}
	}
	t.Logf("%d top-level arguments", arguments)
	forced.check(t, "forces replacement", 99.5, 98)
	if indirect.right+len(indirect.extra)+len(indirect.missed) > 0 {
		indirect.check(t, "through a computed attribute", 95, 95)
	}
	defaults.check(t, "default", 95, 95)
}
