package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/report"
)

// googleEntry is one call from the console. Its response holds a secret.
func googleEntry(who, call, resource, request string) string {
	service, method, _ := strings.Cut(call, ":")
	return fmt.Sprintf(`{"logName":"projects/acme-prod/logs/cloudaudit.googleapis.com%%2Factivity","timestamp":"2031-03-02T23:14:05.25Z","protoPayload":{
		"serviceName":"%s.googleapis.com","methodName":%q,"resourceName":"projects/acme-prod/%s","authenticationInfo":{"principalEmail":%q},
		"requestMetadata":{"callerSuppliedUserAgent":"Mozilla/5.0,gzip(gfe)"},"request":{%s},"response":{"token":%q}}}`, service, method, resource, who, request, canary)
}

func writeLog(t *testing.T, events ...string) string {
	t.Helper()
	return write(t, filepath.Join(t.TempDir(), "events.json"), "["+strings.Join(events, ",")+"]")
}

func actorsIn(r report.Report) (actors []string) {
	for _, p := range r.Plans {
		for _, c := range p.Changes {
			for _, a := range c.Actors {
				actors = append(actors, fmt.Sprint(c.Address, " ", a.Effect, " ", a.Who, " ", a.Client))
			}
		}
	}
	return actors
}

const (
	firewallCase  = "edge-firewall-and-address"
	patchFirewall = "compute:v1.compute.firewalls.patch"
	openToAll     = `"sourceRanges":["198.51.100.0/24","0.0.0.0/0"]`
)

func TestDriftOnGoogleCloudIsBlamedOnWhoMadeIt(t *testing.T) {
	id := "regions/" + strings.Split(strings.SplitN(read(t, casePath(firewallCase, "terraform.tfstate")), "/regions/", 2)[1], "/")[0] + "/addresses/bastion"
	log := writeLog(t,
		googleEntry("oncall@example.com", patchFirewall, "global/firewalls/allow-ssh", openToAll),
		googleEntry("janitor@example.com", "compute:v1.compute.addresses.delete", id, ""),
		googleEntry("reader@example.com", "compute:v1.compute.firewalls.get", "global/firewalls/allow-ssh", ""),
		googleEntry("neighbour@example.com", patchFirewall, "global/firewalls/allow-ssh-old", openToAll),
		googleEntry("requested@example.com", patchFirewall, "global/firewalls/allow-https", openToAll))
	args := slices.Concat([]string{"explain", "--audit-log", log}, withBase(firewallCase))
	want := []string{"google_compute_address.bastion deleted janitor@example.com console", "google_compute_firewall.ssh set oncall@example.com console"}
	if got := actorsIn(run(t, "", append(args, "--format", "json")...).report(t)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	text := strings.Join(strings.Fields(run(t, "", args...).stdout), " ")
	for _, sentence := range []string{"Set by oncall@example.com in the console, 2031-03-02 23:14 UTC: v1.compute.firewalls.patch.", "Read 5 events of Cloud Audit Logs, from 2031-03-02"} {
		if !strings.Contains(text, sentence) || strings.Contains(text, "gcloud") {
			t.Errorf("want %q and no query:\n%s", sentence, text)
		}
	}
}

const storageID = "/subscriptions/0000-1111/resourceGroups/shop/providers/Microsoft.Storage/storageAccounts/assets"

func TestDriftOnAzureIsBlamedOnWhoMadeItInEveryPlan(t *testing.T) {
	change := func(before, after string) string {
		return fmt.Sprintf(`[{"address":"azurerm_storage_account.assets","mode":"managed","type":"azurerm_storage_account","name":"assets","change":{"actions":["update"],
			"before":{"id":%[1]q,"min_tls_version":%[2]q},"after":{"id":%[1]q,"min_tls_version":%[3]q}}}]`, storageID, before, after)
	}
	content := `{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{},"resource_drift":` + change("TLS1_2", "TLS1_0") + `,"resource_changes":` + change("TLS1_0", "TLS1_2") + `}`
	plan := write(t, filepath.Join(t.TempDir(), "plan.json"), content)
	row := func(who, resource, status, request string) string {
		return fmt.Sprintf(`{"caller":%q,"correlationId":%[1]q,"claims":{"appid":"04b07795-8ddb-461a-bbee-02f9e1bf7b46"},"eventTimestamp":"2031-03-02T23:14:05+00:00",
			"operationName":{"value":"Microsoft.Storage/storageAccounts/write"},"resourceId":%[2]q,"status":{"value":%q},"properties":{"requestbody":%q}}`, who, resource, status, request)
	}
	const request = `{"properties":{"minimumTlsVersion":"TLS1_0"}}`
	log := writeLog(t,
		row("refused@example.com", storageID, "Failed", ""), row("refused@example.com", storageID, "Started", request),
		row("oncall@example.com", strings.ToLower(storageID), "Succeeded", ""), row("oncall@example.com", storageID, "Started", request),
		row("neighbour@example.com", storageID+"2", "Succeeded", request))
	const actor = "azurerm_storage_account.assets set oncall@example.com cli"
	r := run(t, "", "explain", plan, plan, "--audit-log", log, "--format", "json").report(t)
	if got := actorsIn(r); !slices.Equal(got, []string{actor, actor}) || r.Plans[0].Changes[0].Verdict == "requested" {
		t.Errorf("got %q in %+v", got, r)
	}
}

func TestAnEventSettlesTheCauseAndNeverTheGate(t *testing.T) {
	log := writeLog(t, googleEntry("oncall@example.com", "notebooks:google.cloud.notebooks.v1.NotebookService.UpdateInstance",
		"locations/europe-west4-a/instances/nb-fraud", `"instance":{"diskEncryption":"GMEK"}`))
	for allowed, blocked := range map[string]bool{"drift": true, "filled-on-read": false} {
		policy := write(t, filepath.Join(t.TempDir(), "policy.hcl"), fmt.Sprintf("allow {\n  address = \"*\"\n  cause = %q\n  reason = \"test\"\n}\n", allowed))
		args := slices.Concat([]string{"check", "--policy", policy, "--format", "json"}, withBase("notebooks"))
		without, with := run(t, "", args...).report(t).Plans[0], run(t, "", append(args, "--audit-log", log)...).report(t).Plans[0]
		for i, c := range with.Changes {
			want := "filled-on-read"
			if strings.Contains(c.Address, "fraud") {
				want = "drift"
			}
			if c.Cause != want || c.Verdict != "unrequested" || c.Blocked != blocked || c.Fingerprint != without.Changes[i].Fingerprint {
				t.Errorf("with %s allowed: %+v", allowed, c)
			}
		}
	}
}

func TestOutsideGitTheReceiptDatesTheLastApply(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(casePath(firewallCase, "now"))); err != nil {
		t.Fatal(err)
	}
	var state struct {
		Lineage string `json:"lineage"`
		Serial  int    `json:"serial"`
	}
	if err := json.Unmarshal([]byte(read(t, casePath(firewallCase, "terraform.tfstate"))), &state); err != nil {
		t.Fatal(err)
	}
	receipt := write(t, filepath.Join(dir, "receipt.json"), fmt.Sprintf(`{"receipt_version":1,"workspace":"default","lineage":%q,"serial":%d}`, state.Lineage, state.Serial))
	log := writeLog(t, googleEntry("oncall@example.com", patchFirewall, "global/firewalls/allow-ssh", openToAll))
	for day, want := range map[int]int{1: 1, 3: 0} {
		applied := time.Date(2031, 3, day, 0, 0, 0, 0, time.UTC)
		if err := os.Chtimes(receipt, applied, applied); err != nil {
			t.Fatal(err)
		}
		r := run(t, "", "explain", casePath(firewallCase, "plan.json"), "--saved-plan", casePath(firewallCase, "tfplan"), "--dir", dir, "--receipt", receipt,
			"--audit-log", log, "--format", "json").report(t)
		if got := actorsIn(r); len(got) != want {
			t.Errorf("applied on day %d: got %q, with the notes %q", day, got, r.Plans[0].Notes)
		}
	}
}

func TestAStoredReportIsGatedByTheCauseWithoutEventsOrProbes(t *testing.T) {
	policy := write(t, filepath.Join(t.TempDir(), "policy.hcl"), "allow {\n  address = \"*\"\n  cause = \"drift\"\n  reason = \"test\"\n}\n")
	for _, field := range []string{"cause_without_events", "cause_without_probes"} {
		stored := `{"format_version":"1","plans":[{"name":"a","changes":[{"address":"a.b","action":"update","verdict":"unrequested",
			"cause":"drift","` + field + `":"filled-on-read","blocked":false}]}]}`
		if out := run(t, stored, "check", "--policy", policy, "--fail-on", "change"); out.exit != 2 {
			t.Errorf("%s: %+v", field, out)
		}
	}
}

func TestWithNoActorTheReportSaysWhatToAsk(t *testing.T) {
	const query = `protoPayload.resourceName:"firewalls/allow-ssh"`
	unrelated := writeLog(t, googleEntry("neighbour@example.com", patchFirewall, "global/firewalls/other", openToAll))
	for says, flags := range map[string][]string{
		"add --ask-cloud":                    nil,
		"does not mean that nobody made one": {"--audit-log", unrelated},
		"plan.txt is no audit log":           {"--audit-log", casePath(firewallCase, "plan.txt")},
		"it is not on PATH":                  {"--ask-cloud"},
	} {
		out := run(t, "", slices.Concat([]string{"check"}, flags, withBase(firewallCase))...)
		if out.exit != 0 || !strings.Contains(strings.Join(strings.Fields(out.stdout), " "), says) || !strings.Contains(out.stdout, query) {
			t.Errorf("want %q: %+v", says, out)
		}
	}
	if out := run(t, "", "check", casePath(firewallCase, "plan.json"), "--audit-log", "nowhere"); out.exit != 1 || !strings.Contains(out.stderr, "nowhere") {
		t.Errorf("a path that is not there: %+v", out)
	}
}
