package e2e_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// caseArguments names a stored case's plan with all its evidence.
func caseArguments(t *testing.T, name string) []string {
	t.Helper()
	dir, err := filepath.Abs(filepath.Join("..", "testdata", "cases", name))
	if err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	args := []string{in("plan.json"), "--saved-plan", in("tfplan"), "--dir", in("now"), "--base-dir", in("base")}
	logs, _ := filepath.Glob(in("*debug*.log*"))
	for _, log := range logs {
		args = append(args, "--log", log)
	}
	return args
}

var (
	reportedHCL   = regexp.MustCompile("(?s)```hcl\n(.*?\n)```")
	neverReported = regexp.MustCompile(`(?i)acme|S3CR3T|not-a-real-key|424242424242|warehouse|basket|forecasting|orders|Bearer`)
)

func TestBugReportsAreRedactedAndValidate(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, address, engine, provider string
		holds                           []string
	}{
		{"vpc-connector", "google_vpc_access_connector.egress", terraform, "google=3.88.0", []string{"max_throughput = 1000 -> 300", "| `3.88.0` | `3.51.0` |"}},
		{"vpn-gateway", "google_compute_vpn_tunnel.warehouse[1]", terraform, "google=4.61.0", []string{"# `google_compute_ha_vpn_gateway`", "response: no stack_type", "| `4.61.0` | `4.60.2` |"}},
		{"notebooks", "google_notebooks_instance.analyst", terraform, "google=5.15.0", []string{"disk_encryption", `response: diskEncryption = "GMEK"`, "`5.15.0`"}},
		{"alloydb", "google_alloydb_instance.reports", terraform, "google=4.53.1", []string{`request: availabilityType = "ZONAL"`, "response: no gce_zone", "`4.53.1`"}},
		{"valkey", "module.basket_cache.google_memorystore_instance.this", tofu, "google=6.42.0", []string{"desired_auto_created_endpoints", "`6.42.0`"}},
		{"local-smtp-credentials", "local_sensitive_file.smtp", terraform, "local=2.9.0", []string{"nobody's bug", "sensitive = true"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newStack(t, c.engine)
			report := s.must("planblame", append([]string{"bug-report", c.address}, caseArguments(t, c.name)...)...)
			for _, want := range append(c.holds, map[string]string{terraform: "| Terraform | `1.15.5` |", tofu: "| OpenTofu | `1.11.5` |"}[c.engine]) {
				if !strings.Contains(report, want) {
					t.Errorf("the report lacks %q:\n%s", want, report)
				}
			}
			s.validateReport(report, c.provider)
		})
	}
}

// validateReport checks that nothing leaks, and has the engine validate the configuration.
func (s *stack) validateReport(report, provider string) {
	s.t.Helper()
	if leak := neverReported.FindString(report); leak != "" {
		s.t.Errorf("the report shows %q:\n%s", leak, report)
	}
	toolchain.AddProviders(s.t, s.mirror, provider)
	s.write("main.tf", reportedHCL.FindStringSubmatch(report)[1])
	s.init()
	s.must(s.engine, "validate", "-no-color")
}

// With -replace on it, the tunnel that holds the key is itself the subject.
func TestBugReportPlansAndHidesTheTunnelKey(t *testing.T) {
	t.Parallel()
	s := applied(t, &scenario{name: "tunnel key", config: "vpn-gateway", google: "4.60.2"}, terraform)
	const tunnel = "google_compute_vpn_tunnel.warehouse[0]"
	report := s.must("planblame", "bug-report", tunnel, "--run", "--", "-replace="+tunnel)
	if !regexp.MustCompile(`shared_secret += var\.`).MatchString(report) {
		t.Errorf("want a variable for the key:\n%s", report)
	}
	newStack(t, terraform).validateReport(report, "google=4.60.2")
}

func TestBugReportNamesTheNearestAddress(t *testing.T) {
	t.Parallel()
	r := newStack(t, terraform).run("planblame", append([]string{"bug-report", "google_alloydb_instance.report"}, caseArguments(t, "alloydb")...)...)
	if r.exit != 1 || r.stdout != "" || !strings.Contains(r.stderr, "google_alloydb_instance.reports,") {
		t.Errorf("got %+v", r)
	}
}

func TestBugReportTellsWhatProvingShowed(t *testing.T) {
	t.Parallel()
	s := stage(t, vpnGateway, terraform)
	report := s.must("planblame", "bug-report", "google_compute_ha_vpn_gateway.warehouse", "--run", "--prove")
	if !strings.Contains(report, "with the earlier providers: the object does not change.") || neverReported.MatchString(report) {
		t.Errorf("want the experiment's outcome, and nothing private:\n%s", report)
	}
}
