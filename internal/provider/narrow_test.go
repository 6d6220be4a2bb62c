package provider

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/facts"
)

// pathOf reads steps between dots. A 0 is an index.
func pathOf(text string) (path plan.Path) {
	for step := range strings.SplitSeq(text, ".") {
		if step == "0" {
			path = append(path, plan.Index(0))
		} else {
			path = append(path, plan.Attr(step))
		}
	}
	return path
}

// askDefaults also returns how many plugin calls that took.
func askDefaults(t *testing.T, prober *Prober, name string, texts ...string) (facts.Resource, int) {
	t.Helper()
	var paths []plan.Path
	for _, text := range texts {
		paths = append(paths, pathOf(text))
	}
	before := prober.Calls()
	resource, err := prober.Defaults(t.Context(), name, paths)
	if err != nil {
		t.Fatal(err)
	}
	return resource, prober.Calls() - before
}

func TestOnlyTheAskedArgumentsCostCalls(t *testing.T) {
	prober := open(t, exampleBinary(t), Options{})
	askDefaults(t, prober, "example_server") // This configures the provider.
	for _, c := range []struct {
		name, paths, defaults string
		calls                 int
	}{
		{"example_server", "tier size", `"basic" 10`, 1},
		{"example_server", "size tier size", `10 "basic" 10`, 0}, // The same question, from the cache.
		{"example_server", "disks.0.kind", `"ssd"`, 1},
		{"example_server", "mounts.label.kind", `"ssd"`, 1}, // A key that is also an argument's name.
		{"example_server", "tags.tier", "null", 1},
		{"example_server", "ratio network.0.mode", `0.8 "nat"`, 2},
		{"example_server", "name network no_such.0.argument", "null null null", 0},
		{"example_recursive", "and.or.and.or.and.or.match", "null", 1},
	} {
		paths := strings.Fields(c.paths)
		resource, calls := askDefaults(t, prober, c.name, paths...)
		var defaults []string
		for _, path := range paths {
			_, argument, found := resource.At(pathOf(path))
			if defaults = append(defaults, argument.Default.String()); argument.DefaultKind == facts.DefaultUndecided || found == strings.HasPrefix(path, "no_such") {
				t.Errorf("%s: found is %t, with %+v", path, found, argument)
			}
		}
		if got := strings.Join(defaults, " "); got != c.defaults || calls != c.calls {
			t.Errorf("%s: got %s in %d calls, want %s in %d", c.paths, got, calls, c.defaults, c.calls)
		}
	}
}

func TestWhatWasNotAskedIsUndecided(t *testing.T) {
	got, _ := askDefaults(t, open(t, exampleBinary(t), Options{}), "example_server", "tier")
	for _, name := range []string{"size", "key", "boot.kind"} {
		if got[name].DefaultKind != facts.DefaultUndecided || got[name].Sensitive != (name == "key") {
			t.Errorf("%s: %+v", name, got[name])
		}
	}
}

func TestANestedDefaultGetsWhatTheTopLevelNeeds(t *testing.T) {
	got, _ := askDefaults(t, open(t, exampleBinary(t), Options{}), "example_needy", "boot.kind")
	if got["boot.kind"].Default.Text() != "ssd" {
		t.Errorf("got %+v", got["boot.kind"])
	}
}

// The older SDK hides some defaults, and has sets of blocks.
func TestAskedAloneAnArgumentHasTheSameDefault(t *testing.T) {
	prober := openReal(t, "google", "4.61.0")
	for _, name := range []string{"google_compute_ha_vpn_gateway", "google_storage_bucket", "google_compute_health_check"} {
		whole := probeOne(t, prober, name)
		for argument, want := range whole {
			got, _ := askDefaults(t, prober, name, strings.ReplaceAll(argument, ".", ".0."))
			if a := got[argument]; a.DefaultKind != want.DefaultKind || !a.Default.Equal(want.Default) {
				t.Errorf("%s.%s: got %s %s, want %s %s", name, argument, a.DefaultKind, a.Default, want.DefaultKind, want.Default)
			}
		}
	}
}

func TestANarrowAnswerServesLaterChecks(t *testing.T) {
	cacheDir := t.TempDir()
	binary := filepath.Join(t.TempDir(), "example.com/test/example/1.0.0/platform/terraform-provider-example")
	if err := errors.Join(os.MkdirAll(filepath.Dir(binary), 0o700), os.Symlink(exampleBinary(t), binary)); err != nil {
		t.Fatal(err)
	}
	prober := open(t, binary, Options{CacheDir: cacheDir})
	askDefaults(t, prober, "example_server", "tier")
	got := Cached(cacheDir, "example.com/test/example", "1.0.0", "example_server")
	if got["tier"].Default.Text() != "basic" || got["ports"].Type != "set" {
		t.Errorf("got %+v", got)
	}
	if whole := probeOne(t, prober, "example_server"); !whole["size"].HasDefault() {
		t.Error("the narrow answer was taken for the whole type's")
	}
}
