package e2e_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/report"
)

// useCache gives planblame an empty cache, and returns its folder.
func (s *stack) useCache() string {
	home := s.t.TempDir()
	s.env = append(s.env, "HOME="+home, "LocalAppData="+home)
	return home
}

func (s *stack) probeInstalled(provider, resourceType string) {
	s.t.Helper()
	binaries, _ := filepath.Glob(s.path(".terraform/*/*/*/" + provider + "/*/*/terraform-provider-*"))
	if len(binaries) != 1 {
		s.t.Fatalf("want one binary of %s, got %v", provider, binaries)
	}
	s.must("planblame", "provider", "probe", binaries[0], "--type", resourceType)
}

// gated returns what must be the same on every machine.
func gated(p report.Plan) (changes []report.Change) {
	for _, c := range p.Changes {
		changes = append(changes, report.Change{Address: c.Address, Verdict: c.Verdict, Fingerprint: c.Fingerprint, Blocked: c.Blocked})
	}
	return changes
}

func TestCheckUsesWhatAnEarlierProbeLeft(t *testing.T) {
	t.Parallel()
	s := applied(t, vpcConnector, tofu)
	cache := s.useCache()
	s.probeInstalled("google", "google_vpc_access_connector")
	s.advance(vpcConnector)
	s.plan()

	s.run("planblame", "check", "plan.json").says(t, 2, "Probed earlier")
	with, _ := s.report("check", "plan.json")

	s.check(filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Truncate(path, 70)
	}))
	damaged, _ := s.report("check", "plan.json")
	s.useCache()
	without, _ := s.report("check", "plan.json")
	if diff := cmp.Diff(gated(without), gated(with)); diff != "" {
		t.Errorf("the cache reached the gate (-without +with):\n%s", diff)
	}
	if diff := cmp.Diff(without, damaged); diff != "" {
		t.Errorf("a damaged cache is not as none (-none +damaged):\n%s", diff)
	}
}

func TestAProbeTeachesWhatAnOldEngineDoesNotMark(t *testing.T) {
	t.Parallel()
	const secret = "S3CR3T-canary"
	file := hclBlock(`resource "local_sensitive_file" "a"`, `filename = "a.txt"`, `content = "`+secret+`"`)
	s := situation{engine: terraform, version: "0.13.7", main: file}.applied(t)
	s.write(lockfile.Name, string(lockfile.Pin(nil, "registry.terraform.io/hashicorp/local", "2.9.0")))
	s.edit("main.tf", secret, secret+"-2")
	s.plan()
	without, _ := s.report("check", "plan.json")

	s.probeInstalled("local", "local_sensitive_file")

	with, _ := s.report("check", "plan.json")
	if shown := without.Changes[0].Attributes[0].Before; !strings.Contains(shown, secret) {
		t.Fatalf("%s is hidden without the schema, so this shows nothing", shown)
	}
	if out := s.must("planblame", "explain", "--format", "json", "plan.json"); strings.Contains(out, secret) {
		t.Errorf("the secret is shown:\n%s", out)
	}
	if diff := cmp.Diff(gated(without), gated(with)); diff != "" {
		t.Errorf("the cache reached the gate (-without +with):\n%s", diff)
	}
}
