package provider

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/planblame/planblame/e2e/toolchain"
)

const benchVersion = "4.61.0"

const benchConfig = `
provider "google" {
  project = "example"
  region  = "us-central1"
}

resource "google_compute_ha_vpn_gateway" "main" {
  name    = "main"
  network = "default"
}
`

// BenchmarkOneTypeCold holds a probe with an empty cache against one plan by the engine.
func BenchmarkOneTypeCold(b *testing.B) {
	engine := toolchain.Engine(b, "terraform", toolchain.DefaultVersion("terraform"))
	env := toolchain.Env(b, toolchain.Mirror(b, "google="+benchVersion), engine)
	dir := b.TempDir()
	// As in probing, this spares the provider its search for credentials.
	env = append(env, "GOOGLE_APPLICATION_CREDENTIALS="+filepath.Join(dir, "missing.json"))
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(benchConfig), 0o600); err != nil {
		b.Fatal(err)
	}
	run := func(command string) {
		cmd := exec.CommandContext(b.Context(), engine, command, "-input=false")
		cmd.Dir, cmd.Env = dir, env
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
	}
	run("init")
	var probing, planning time.Duration
	for b.Loop() {
		start := time.Now()
		prober := openReal(b, "google", benchVersion)
		probeOne(b, prober, "google_compute_ha_vpn_gateway")
		if err := prober.Close(); err != nil {
			b.Fatal(err)
		}
		probed := time.Now()
		run("plan")
		probing, planning = probing+probed.Sub(start), planning+time.Since(probed)
	}
	b.ReportMetric(probing.Seconds()/planning.Seconds(), "probe/plan")
	b.ReportMetric(probing.Seconds()/float64(b.N), "s/probe")
}

// BenchmarkWholeProvider holds the plugin calls against the plain method: one
// plan for each type and one for each argument. Against the top level alone, the
// probe's calls for nested arguments count too, and may bring it to twice that.
func BenchmarkWholeProvider(b *testing.B) {
	for b.Loop() {
		prober := openReal(b, "google", benchVersion)
		result, err := prober.Probe(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		plain, plainTopLevel := len(result.Resources), len(result.Resources)
		for _, resource := range result.Resources {
			for path := range resource {
				if plain++; !strings.Contains(path, ".") {
					plainTopLevel++
				}
			}
		}
		b.ReportMetric(float64(prober.Calls()), "calls")
		b.ReportMetric(float64(prober.Calls())/float64(plain), "calls/plain")
		b.ReportMetric(float64(prober.Calls())/float64(plainTopLevel), "calls/plain-top-level")
		if prober.Calls() > 2*plainTopLevel {
			b.Errorf("%d calls are more than twice %d", prober.Calls(), plainTopLevel)
		}
	}
}
