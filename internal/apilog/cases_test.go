package apilog

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/textfile"
)

func caseFile(t testing.TB, name, pattern string) io.Reader {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../testdata/cases", name, pattern))
	if len(paths) != 1 {
		t.Fatalf("%s of %s: found %v", pattern, name, paths)
	}
	file, err := os.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	text, err := textfile.Reader(file)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// caseQuestion asks about the first difference under an attribute.
func caseQuestion(t testing.TB, name string, address plan.Address, attribute string) Question {
	t.Helper()
	plans, err := planjson.Read(caseFile(t, name, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range plans[0].Changes {
		for _, d := range c.Differences() {
			if c.Address == address && d.Path.Root() == attribute {
				return Question{Address: address, Type: c.Type, Object: c.Before, Path: d.Path, Before: d.Before, After: d.After}
			}
		}
	}
	t.Fatalf("%s does not change %s", address, attribute)
	return Question{}
}

func answer(t testing.TB, q Question, logs ...io.Reader) Finding {
	t.Helper()
	scanner := NewScanner([]Question{q})
	for _, log := range logs {
		if err := scanner.Scan(log); err != nil {
			t.Fatal(err)
		}
	}
	return scanner.Findings()[0]
}

func TestCases(t *testing.T) {
	const (
		reports = "google_alloydb_instance.reports"
		fraud   = `google_notebooks_instance.analyst["fraud"]`
		cache   = "module.basket_cache.google_memorystore_instance.this"
		gateway = "google_compute_ha_vpn_gateway.warehouse"
	)
	for _, c := range []struct {
		name           string
		address        plan.Address
		attribute      string
		both, planOnly Outcome
		sentAsPlanned  bool
	}{
		{"alloydb", reports, "gce_zone", SentNotReturned, NotReturned, true},
		{"alloydb", reports, "availability_type", SentNotReturned, NotReturned, true},
		{"alloydb-twin", reports, "gce_zone", NotReturned, NotReturned, false},
		{"bucket-autoclass", "google_storage_bucket.invoices", "autoclass", SentNotReturned, NotReturned, true},
		{"cloud-nat-ports", "google_compute_router_nat.egress", "min_ports_per_vm", ReturnedNeverSent, Returned, false},
		{"dataset-reader-email", "google_bigquery_dataset.finance", "access", SentAndAnsweredOtherwise, Returned, true},
		{"edge-firewall-and-address", "google_compute_firewall.ssh", "source_ranges", SentThenChanged, Returned, true},
		{"edge-firewall-and-address", "google_compute_firewall.https", "description", SentAndReturned, Returned, false},
		{"gpu-network-modules", "module.vpc.google_compute_network.this", "network_profile", SentAndAnsweredOtherwise, Returned, true},
		{"notebooks", fraud, "disk_encryption", ReturnedNeverSent, Returned, false},
		{"notebooks-twin", fraud, "disk_encryption", SentAndReturned, Returned, false},
		{"pubsub-topic-storage-regions", "google_pubsub_topic.orders", "message_storage_policy", SentAndAnsweredOtherwise, Returned, true},
		{"redis-two-caches", "google_redis_instance.carts", "read_replicas_mode", NotReturned, NotReturned, false},
		{"subscription-ack-deadline", "google_pubsub_subscription.exports", "ack_deadline_seconds", SentAndAnsweredOtherwise, Returned, true},
		{"valkey", cache, "desired_auto_created_endpoints", StoredButNeverReturned, StoredButNeverReturned, false},
		{"valkey-twin", cache, "desired_auto_created_endpoints", StoredButNeverReturned, StoredButNeverReturned, false},
		{"vpc-connector", "google_vpc_access_connector.egress", "max_throughput", SentAndReturned, Returned, false},
		{"vpc-connector-twin", "google_vpc_access_connector.egress", "max_throughput", SentAndReturned, Returned, false},
		{"vpn-gateway", gateway, "stack_type", NotReturned, NotReturned, false},
		{"vpn-gateway-twin", gateway, "stack_type", SentAndReturned, Returned, false},
	} {
		t.Run(c.name+"/"+c.attribute, func(t *testing.T) {
			q := caseQuestion(t, c.name, c.address, c.attribute)
			// The later log comes first: the times decide.
			f := answer(t, q, caseFile(t, c.name, "debug.log*"), caseFile(t, c.name, "apply-debug.log*"))
			t.Log(f.Sentence(plan.Value.String))
			if f.Outcome != c.both || f.SentAsPlanned != c.sentAsPlanned {
				t.Errorf("got %s, sent as planned %v:\n%s", f.Outcome, f.SentAsPlanned, f.Excerpt(plan.Value.String))
			}
			if f := answer(t, q, caseFile(t, c.name, "debug.log*")); f.Outcome != c.planOnly {
				t.Errorf("from the plan's log alone, got %s", f.Outcome)
			}
		})
	}
}

func TestWarningTellsValkeyFromItsTwin(t *testing.T) {
	for name, want := range map[string]bool{"valkey": true, "valkey-twin": false} {
		q := caseQuestion(t, name, "module.basket_cache.google_memorystore_instance.this", "desired_auto_created_endpoints")
		f := answer(t, q, caseFile(t, name, "apply-debug.log"))
		if got := slices.ContainsFunc(f.Warnings, func(w Warning) bool { return w.Kind == UnexpectedAfterApply }); got != want {
			t.Errorf("%s: got warnings %v", name, f.Warnings)
		}
	}
}

func TestQuotesTheExchange(t *testing.T) {
	q := caseQuestion(t, "alloydb", "google_alloydb_instance.reports", "availability_type")
	f := answer(t, q, caseFile(t, "alloydb", "apply-debug.log"), caseFile(t, "alloydb", "debug.log"))
	const sentence = "sent ZONAL at 11:57; the next two reads did not return it; the engine warned of an unexpected new value after apply"
	if got := f.Sentence(plan.Value.Text); got != sentence {
		t.Errorf("got %q", got)
	}
	const excerpt = `POST /alloydb/v1/projects/acme-prod/locations/europe-west4/clusters/orders/instances -> 200
  request: availabilityType = "ZONAL"
GET /alloydb/v1/projects/acme-prod/locations/europe-west4/clusters/orders/instances/orders-reports -> 200
  response: no availability_type
`
	if got := f.Excerpt(plan.Value.String); got != excerpt {
		t.Errorf("got:\n%s", got)
	}
}
