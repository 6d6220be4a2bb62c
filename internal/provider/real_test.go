package provider

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/e2e/toolchain"
	"github.com/planblame/planblame/internal/provider/facts"
)

func openReal(t testing.TB, name, version string) *Prober {
	return open(t, toolchain.Launcher(t, name, version), Options{})
}

func destructiveFindings(t *testing.T, older, newer string, types ...string) []string {
	findings, err := Compare(t.Context(), openReal(t, "google", older), openReal(t, "google", newer), types...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range findings[:facts.CountDestructive(findings)] {
		lines = append(lines, fmt.Sprintf("%s.%s %s %s", f.Type, f.Argument, f.Kind, f.New.Default))
	}
	return lines
}

func TestMovedDefault(t *testing.T) {
	// The second type is new in 3.88.0, which is no finding and no error.
	got := destructiveFindings(t, "3.51.0", "3.88.0", "google_vpc_access_connector", "google_privateca_ca_pool")
	if diff := cmp.Diff([]string{"google_vpc_access_connector.max_throughput default-changed 300"}, got); diff != "" {
		t.Error(diff)
	}
}

// The accuracy package asks this of all types, which takes a minute.
func TestAddedDefaultAmongItsNeighbours(t *testing.T) {
	got := destructiveFindings(t, "4.60.2", "4.61.0",
		"google_compute_external_vpn_gateway", "google_compute_ha_vpn_gateway", "google_compute_router", "google_compute_vpn_gateway", "google_compute_vpn_tunnel")
	if diff := cmp.Diff([]string{`google_compute_ha_vpn_gateway.stack_type default-added "IPV4_ONLY"`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCompareTakesAllTypesUnlessNamed(t *testing.T) {
	findings, err := Compare(t.Context(), openReal(t, "helm", "2.17.0"), openReal(t, "helm", "3.1.2"))
	isAtomic := func(f facts.Finding) bool { return f.Type == "helm_release" && f.Argument == "atomic" }
	if err != nil || !slices.ContainsFunc(findings, isAtomic) || facts.CountDestructive(findings) > 0 {
		t.Errorf("want helm_release.atomic among findings that destroy nothing: %v, %v", findings, err)
	}
}

func TestProvidersWorkWithoutSettings(t *testing.T) {
	for _, test := range []struct {
		provider, version, resource string
		want                        map[string]string
	}{
		{"google", "5.15.0", "google_notebooks_instance", map[string]string{
			"disk_encryption": "forced", "labels": "in-place", "project": "forced, default derived", "vm_image.project": "forced",
		}},
		{"google", "7.33.0", "google_compute_subnetwork", map[string]string{
			"ip_cidr_range": "sometimes", "deletion_policy": "in-place, default derived", "log_config.flow_sampling": "in-place = 0.5",
		}},
		{"google", "7.33.0", "google_compute_instance_template", map[string]string{"labels": "indirect", "machine_type": "forced"}},
		{"aws", "5.100.0", "aws_sqs_queue", map[string]string{
			"fifo_queue": "forced = false", "visibility_timeout_seconds": "in-place = 30", "policy": "in-place",
		}},
		{"azurerm", "4.74.0", "azurerm_public_ip", map[string]string{
			"sku": `forced = "Standard"`, "idle_timeout_in_minutes": "in-place = 4", "location": "forced",
		}},
		{"random", "3.9.0", "random_password", map[string]string{"length": "forced", "special": "forced = true", "keepers": "forced"}},
	} {
		t.Run(test.resource, func(t *testing.T) {
			got := brief(probeOne(t, openReal(t, test.provider, test.version), test.resource))
			for path, want := range test.want {
				if got[path] != want {
					t.Errorf("%s: got %q, want %q", path, got[path], want)
				}
			}
		})
	}
}
