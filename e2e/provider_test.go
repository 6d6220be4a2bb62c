package e2e_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/toolchain"
)

// decode runs planblame with --format json, and decodes its output into v.
func (s *stack) decode(v any, wantExit int, args ...string) result {
	s.t.Helper()
	end := slices.Index(append(args, "--"), "--")
	r := s.run("planblame", slices.Insert(args, end, "--format", "json")...)
	if err := json.Unmarshal([]byte(r.stdout), v); err != nil || r.exit != wantExit {
		s.t.Fatalf("planblame %q: exit %d, want %d (%v)\n%s%s", args, r.exit, wantExit, err, r.stdout, r.stderr)
	}
	return r
}

// says checks the exit code, and that the output has each phrase, however it is wrapped.
func (r result) says(t *testing.T, exit int, phrases ...string) {
	t.Helper()
	if r.exit != exit {
		t.Errorf("exit %d, want %d\n%s%s", r.exit, exit, r.stderr, r.stdout)
	}
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(r.stdout+" "+r.stderr), " "), phrase) {
			t.Errorf("the output lacks %q:\n%s%s", phrase, r.stderr, r.stdout)
		}
	}
}

func TestProviderProbe(t *testing.T) {
	t.Parallel()
	s, binary := newStack(t, tofu), toolchain.Provider(t, "google", "3.88.0")
	var got struct {
		Resources map[string]map[string]struct {
			Forces  bool `json:"forces_replacement"`
			Default any  `json:"default"`
		} `json:"resources"`
	}
	s.decode(&got, 0, "provider", "probe", binary, "--type", "google_vpc_access_connector")
	if argument := got.Resources["google_vpc_access_connector"]["max_throughput"]; len(got.Resources) != 1 || !argument.Forces || argument.Default != 300.0 {
		t.Errorf("got %+v", got)
	}
	s.run("planblame", "provider", "probe", binary, "--type", "google_vpc_access_connector").says(t, 0, "max_throughput")
	s.run("planblame", "provider", "probe", binary, "--type", "google_nothing").says(t, 1, "google_nothing")
	s.run("planblame", "provider", "probe", binary, "--provider-config", "missing.hcl").says(t, 1, "missing.hcl")
	s.run("planblame", "provider", "probe", ".gitignore").says(t, 1, ".gitignore")
	s.run("planblame", "provider", "dif").says(t, 1, "probe or diff")
}

func TestProviderDiffFindsTheIncidents(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ older, newer, resourceType, argument, kind string }{
		{"3.51.0", "3.88.0", "google_vpc_access_connector", "max_throughput", "default-changed"},
		{"4.60.2", "4.61.0", "google_compute_ha_vpn_gateway", "stack_type", "default-added"},
	} {
		t.Run(c.argument, func(t *testing.T) {
			t.Parallel()
			s, older, newer := newStack(t, tofu), toolchain.Provider(t, "google", c.older), toolchain.Provider(t, "google", c.newer)
			var got struct {
				Findings []struct {
					Type        string `json:"type"`
					Argument    string `json:"argument"`
					Kind        string `json:"kind"`
					Destructive bool   `json:"destructive"`
				} `json:"findings"`
			}
			s.decode(&got, 2, "provider", "diff", older, newer, "--type", c.resourceType)
			if f := got.Findings[0]; f.Type != c.resourceType || f.Argument != c.argument || f.Kind != c.kind || !f.Destructive {
				t.Errorf("got %+v", got)
			}
			s.run("planblame", "provider", "diff", older, newer, "--type", c.resourceType).says(t, 2, c.argument)
			s.run("planblame", "provider", "diff", newer, newer, "--type", c.resourceType, "--format", "markdown").says(t, 0)
		})
	}
}
