package e2e_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/report"
)

// clusterStack is an empty stack whose providers use the shared API server.
func clusterStack(t *testing.T, providers ...string) (*stack, *toolchain.Cluster) {
	t.Helper()
	s, cluster := newStack(t, tofu), toolchain.Kubernetes(t)
	s.env = append(s.env, cluster.Env()...)
	toolchain.AddProviders(t, s.mirror, providers...)
	return s, cluster
}

const catalogStack = `resource "kubernetes_deployment_v1" "catalog" {
  wait_for_rollout = false
  metadata { name = "catalog" }
  spec {
    selector { match_labels = { app = "catalog" } }
    template {
      metadata { labels = { app = "catalog" } }
      spec {
        container {
          name  = "web"
          image = "registry.example/catalog:1"
        }
      }
    }
  }
}

resource "kubernetes_manifest" "login" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "catalog", namespace = "default" }
    data       = { upstream = base64encode("S3CR3T-canary-written") }
  }
  field_manager { force_conflicts = true }
}
`

// wantNoCanary looks for the secrets as they are written, and as the API holds them.
func wantNoCanary(t *testing.T, what, text string) {
	t.Helper()
	const canary = "S3CR3T-canar"
	if strings.Contains(text, canary) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(canary))) {
		t.Errorf("%s shows a secret:\n%s", what, text)
	}
}

// Somebody restarts a Deployment and changes a Secret, both with kubectl.
func TestFixOnACluster(t *testing.T) {
	t.Parallel()
	const deployment, secret = "kubernetes_deployment_v1.catalog", "kubernetes_manifest.login"
	const ignore = `ignore_changes = [spec[0].template[0].metadata[0].annotations["kubectl.kubernetes.io/restartedAt"]]`
	s, cluster := clusterStack(t, "kubernetes=2.38.0")
	restart := func(at string) {
		cluster.Patch(t, "/apis/apps/v1/namespaces/default/deployments/catalog",
			fmt.Sprintf(`{"spec": {"template": {"metadata": {"annotations": {"kubectl.kubernetes.io/restartedAt": %q}}}}}`, at))
	}
	s.write("main.tf", catalogStack)
	s.init()
	s.apply()
	s.commit("Build the stack")
	restart("2026-03-01T10:00:00+01:00")
	cluster.Patch(t, "/api/v1/namespaces/default/secrets/catalog", `{"stringData": {"upstream": "S3CR3T-canary-live"}}`)
	s.plan()
	s.write("plan.txt", s.must(tofu, "show", "-no-color", "tfplan"))

	for _, input := range []string{"plan.json", "plan.txt"} {
		for _, format := range report.Formats {
			wantNoCanary(t, input+" as "+format, s.must("planblame", "explain", input, "--fail-on", "change", "--format", format))
		}
		wantNoCanary(t, "the bug report from "+input, s.must("planblame", "bug-report", secret, input))
	}
	checked, _ := s.report("check", "plan.json")
	if likely := checked.Changes[0].Fix; likely.ByHand || !slices.Contains(likely.Lines, "  "+ignore) {
		t.Errorf("check advises %+v", likely)
	}

	// ignore_changes = [object] makes the engine print the whole Secret.
	fixed := s.run("planblame", "fix", "--write", deployment, secret)
	wantNoCanary(t, "fix", fixed.stdout+fixed.stderr)
	if !strings.Contains(fixed.stdout, "Provider produced invalid plan") {
		t.Errorf("no candidate made the engine dump the object:\n%s", fixed.stdout)
	}
	s.wantText("main.tf", ignore)
	if text := s.read("main.tf"); strings.Count(text, "ignore_changes") != 1 || strings.Contains(text, "2026-") {
		t.Errorf("more than that one key is held:\n%s", text)
	}

	restart("2026-03-08T09:30:00+01:00")
	s.wantPlan(map[string]string{secret: "update"})
	s.edit("main.tf", "catalog:1", "catalog:2")
	s.wantPlan(map[string]string{secret: "update", deployment: "update"})
}

// Version 3 takes `set` as a list, and restates each release in one update.
func TestFixSaysApplyOnceAfterHelm3(t *testing.T) {
	t.Parallel()
	s, _ := clusterStack(t, "helm=2.17.0")
	release := func(sets ...string) string {
		return hclBlock(`resource "helm_release" "shop"`, append([]string{`name = "shop"`, `chart = "./chart"`}, sets...)...)
	}
	const tier, password = "name = \"tier\"\nvalue = \"web\"", "name = \"password\"\nvalue = \"S3CR3T-canary\""
	s.write("chart/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 0.1.0\n")
	s.write("chart/templates/secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\nstringData: {{ toJson .Values }}\n")
	s.write("main.tf", release(hclBlock("set", tier), hclBlock("set_sensitive", password)))
	s.init()
	s.apply()
	s.commit("Build the stack")
	toolchain.AddProviders(t, s.mirror, "helm=3.1.2")
	s.write("main.tf", release("set = [{\n"+tier+"\n}]", "set_sensitive = [{\n"+password+"\n}]"))
	s.must(tofu, "init", "-upgrade")
	s.commit("Move to helm 3")

	got := onlyFix(t, s.wantUntouched(2, "--write"), report.FixNone)
	if !strings.HasPrefix(got.Advice, "Apply it once") {
		t.Errorf("got %+v", got)
	}
	insisted := s.typed(got.Commands[0])
	wantNoCanary(t, "fix", insisted.stdout+insisted.stderr)
	if text := s.read("main.tf"); strings.Contains(text, "ignore_changes") || !strings.Contains(insisted.stdout, "Proved: set set_wo_revision") {
		t.Errorf("asked for an edit, it writes\n%s\nand says\n%s", text, insisted.stdout)
	}
	s.must("git", "checkout", "main.tf")
	s.apply()
	s.wantPlan(nil)
}
