package upgrade_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/cli"
)

// Version 2 of the provider began to mount a pod's service account token by default.
const olderVersion, newerVersion = "1.13.3", "2.0.1"

const deployment = `
resource "kubernetes_deployment" "web" {
  wait_for_rollout = false
  metadata { generate_name = "web-" }
  spec {
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        container {
          name  = "web"
          image = "web:1"
        }
      }
    }
  }
}
`

func TestMain(m *testing.M) {
	defer toolchain.StopKubernetes()
	m.Run()
}

// folder is a configuration and the engine that runs in it.
type folder struct {
	*testing.B
	dir, engine string
	env         []string
}

func (f folder) run(args ...string) {
	cmd := exec.CommandContext(f.Context(), f.engine, args...)
	cmd.Dir, cmd.Env = f.dir, f.env
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%s: %v\n%s", args, err, output)
	}
}

// use installs a version of the provider.
func (f folder) use(version string) {
	requirement := "terraform {\n  required_providers {\n    kubernetes = \"" + version + "\"\n  }\n}\n"
	if err := os.WriteFile(filepath.Join(f.dir, "main.tf"), []byte(requirement+deployment), 0o600); err != nil {
		f.Fatal(err)
	}
	f.run("init", "-upgrade")
}

// upgrade runs the command with an empty cache, and makes sure that it probed.
func (f folder) upgrade() {
	cache := f.TempDir()
	f.Setenv("XDG_CACHE_HOME", cache)
	var out strings.Builder
	exit := cli.Run(f.Context(), []string{"upgrade", "kubernetes", newerVersion, "--dir", f.dir}, nil, &out, &out, f.env)
	if exit != 0 || !strings.Contains(out.String(), "automount_service_account_token") {
		f.Fatalf("exit %d:\n%s", exit, &out)
	}
	// Each binary leaves its list of types, and one answer under two names.
	if entries, _ := filepath.Glob(filepath.Join(cache, "planblame/probes/????????????????*/*")); len(entries) != 6 {
		f.Fatalf("want an answer from each version, got %v", entries)
	}
}

// mirrorOfBinaries offers both versions as they are released, in place of the tests' cheap launchers.
func mirrorOfBinaries(b *testing.B) string {
	mirror := toolchain.Mirror(b, "kubernetes="+olderVersion, "kubernetes="+newerVersion)
	launchers, _ := filepath.Glob(filepath.Join(mirror, "*/*/kubernetes/*/*/*"))
	for _, launcher := range launchers {
		_, version, _ := strings.Cut(filepath.Base(launcher), "_v")
		if err := errors.Join(os.Remove(launcher), os.Symlink(toolchain.Provider(b, "kubernetes", version), launcher)); err != nil {
			b.Fatal(err)
		}
	}
	return mirror
}

// cost is the time on the clock, and the CPU time of this process and of those that it has waited for.
type cost struct{ wall, cpu float64 }

func cpuSeconds() (seconds float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for an invalid argument.
		seconds += time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
	}
	return seconds
}

func (c *cost) add(work func()) {
	start, cpu := time.Now(), cpuSeconds()
	work()
	c.wall, c.cpu = c.wall+time.Since(start).Seconds(), c.cpu+cpuSeconds()-cpu
}

// BenchmarkDeployment holds upgrade, with nothing probed before, against the engine:
// its two plans alone, and with the init and show that it takes to get them as JSON.
func BenchmarkDeployment(b *testing.B) {
	engine := toolchain.Engine(b, "terraform", toolchain.Terraform)
	cluster := toolchain.Kubernetes(b).Env()
	f := folder{b, b.TempDir(), engine, slices.Concat(toolchain.Env(b, mirrorOfBinaries(b), engine), cluster)}
	f.env = append(f.env, "KUBECONFIG="+strings.TrimPrefix(cluster[0], "KUBE_CONFIG_PATH=")) // For version 1.
	f.use(olderVersion)
	f.run("apply", "-auto-approve")

	var plans, around, upgrades cost
	for b.Loop() {
		for _, version := range []string{newerVersion, olderVersion} {
			around.add(func() { f.use(version) })
			plans.add(func() { f.run("plan", "-out=tfplan") })
			around.add(func() { f.run("show", "-json", "tfplan") })
		}
		upgrades.add(f.upgrade)
	}
	b.ReportMetric(upgrades.wall/plans.wall, "wall/plans")
	b.ReportMetric(upgrades.cpu/plans.cpu, "cpu/plans")
	b.ReportMetric(upgrades.wall/(plans.wall+around.wall), "wall/engine")
	b.ReportMetric(upgrades.cpu/(plans.cpu+around.cpu), "cpu/engine")
	b.ReportMetric(upgrades.wall/float64(b.N), "s/upgrade")
}
