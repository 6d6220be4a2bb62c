package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/internal/report"
)

type label struct {
	Address, Action, Verdict, Cause, Root string
}

func labels(t *testing.T, name string) []label {
	t.Helper()
	var expected struct{ Changes []label }
	if err := json.Unmarshal([]byte(read(t, casePath(name, "expected.json"))), &expected, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return expected.Changes
}

// eachCase holds explain's outcome against every label of every case.
func eachCase(t *testing.T, arguments func(t *testing.T, name string) []string, agrees func(want label, got report.Change) bool) {
	entries, err := os.ReadDir(casesDir)
	if err != nil || len(entries) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			changes := run(t, "", append([]string{"explain", "--format", "json"}, arguments(t, entry.Name())...)...).report(t).Plans[0].Changes
			for _, want := range labels(t, entry.Name()) {
				at := slices.IndexFunc(changes, func(c report.Change) bool { return c.Address == want.Address && c.Action == want.Action })
				if at < 0 {
					t.Errorf("%s is missing", want.Address)
				} else if !agrees(want, changes[at]) {
					t.Errorf("want %+v\ngot %+v", want, changes[at])
				}
			}
		})
	}
}

func exactly(want label, got report.Change) bool {
	return got.Verdict == want.Verdict && got.Cause == want.Cause && got.Root == want.Root
}

func TestCasesWithTheirBase(t *testing.T) {
	eachCase(t, func(_ *testing.T, name string) []string { return withBase(name) }, exactly)
}

func TestCasesInGitWithNoFlags(t *testing.T) {
	eachCase(t, func(t *testing.T, name string) []string {
		return append(withBase(name)[:3], "--dir", repository(t, name))
	}, exactly)
}

func TestCasesFromText(t *testing.T) {
	eachCase(t,
		func(_ *testing.T, name string) []string {
			return append(withBase(name)[3:], casePath(name, "plan.txt"))
		},
		func(want label, got report.Change) bool { return got.Verdict == want.Verdict })
}

func TestCasesFromThePlanAlone(t *testing.T) {
	eachCase(t,
		func(_ *testing.T, name string) []string { return withBase(name)[:1] },
		func(want label, got report.Change) bool {
			return (got.Verdict == want.Verdict || got.Verdict == "unknown") && slices.Contains(got.Candidates[:min(3, len(got.Candidates))], want.Cause)
		})
}

func TestTheReportNamesCommitAndLine(t *testing.T) {
	r := run(t, "", "check", casePath("vpc-connector", "plan.json"), "--dir", repository(t, "vpc-connector"), "--format", "json")
	for _, c := range r.report(t).Plans[0].Changes {
		switch c.Address {
		case "google_compute_global_address.edge":
			if c.Blocked || c.Location.Line != 41 || c.Commit == nil || c.Commit.Author != "Acme CI" {
				t.Errorf("the edit is %+v at %+v by %+v", c, c.Location, c.Commit)
			}
		case "google_vpc_access_connector.egress":
			if !c.Blocked || !slices.Equal(c.Affected, []string{"google_cloud_run_service.storefront"}) {
				t.Errorf("the connector is %+v", c)
			}
		}
	}
	if r.exit != 2 {
		t.Errorf("exit %d", r.exit)
	}
}

func TestLogsSettleAVerdictWithNoBase(t *testing.T) {
	for name, want := range map[string]string{"alloydb": "unrequested dropped-on-read", "alloydb-twin": "unknown unknown", "notebooks": "unrequested filled-on-read"} {
		args := []string{"explain", "--format", "json", casePath(name, "plan.json")}
		for _, log := range []string{"apply-debug.log", "debug.log"} {
			if _, err := os.Stat(casePath(name, log)); err != nil {
				log += ".gz"
			}
			args = append(args, "--log", casePath(name, log))
		}
		c := run(t, "", args...).report(t).Plans[0].Changes[0]
		if got := c.Verdict + " " + c.Cause; got != want || c.Verdict != "unknown" && !strings.Contains(strings.Join(c.Evidence, " "), "The logs on") {
			t.Errorf("%s: got %s, want %s; evidence: %q", name, got, want, c.Evidence)
		}
	}
}

func TestNoFormatShowsASecret(t *testing.T) {
	for _, format := range report.Formats {
		if out := run(t, "", append([]string{"check", "--format", format, "--fail-on", "change"}, withBase("local-smtp-credentials")[:1]...)...); out.exit != 2 {
			t.Errorf("%s: exit %d\n%s", format, out.exit, out.stderr)
		}
	}
}

func TestPlanJSONAloneShowsThatAProviderWaits(t *testing.T) {
	const document = `{"format_version":"1.2","planned_values":{},
"resource_drift":[{"address":"x_thing.a","mode":"managed","change":{"actions":["delete"],"before":{"id":"1"}}}],
"resource_changes":[
 {"address":"x_thing.a","mode":"managed","change":{"actions":["create"],"after":{}}},
 {"address":"y_cluster.c","mode":"managed","change":{"actions":["update"],"before":{"name":"c","url":"u"},"after":{"name":"c"},"after_unknown":{"url":true}}}],
"configuration":{
 "provider_config":{"x":{"expressions":{"host":{"constant_value":"h"}}},"x.new":{"expressions":{"login":[{"host":{"references":["y_cluster.c.READ","y_cluster.c"]}}]}}},
 "root_module":{"resources":[{"address":"x_thing.a","provider_config_key":"KEY"},{"address":"y_cluster.c","provider_config_key":"y"}]}}}`
	for _, tt := range []struct{ name, key, read, want string }{
		{"a setting turns unknown", "x.new", "url", "deferred-read"},
		{"look-alike whose setting stays", "x.new", "name", "drift"},
		{"look-alike with the other provider block", "x", "url", "drift"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			changes := run(t, strings.NewReplacer("KEY", tt.key, "READ", tt.read).Replace(document), "explain", "--format", "json", "-").report(t).Plans[0].Changes
			if got := changes[0]; got.Address != "x_thing.a" || got.Cause != tt.want {
				t.Errorf("got %s for %s, want %s", got.Cause, got.Address, tt.want)
			}
		})
	}
}
