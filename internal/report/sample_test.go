package report

import (
	"fmt"
	"strings"
)

func forcing(path, verdict, cause, before, after string) Attribute {
	return Attribute{Path: path, ForcesReplacement: true, Verdict: verdict, Cause: cause, Before: before, After: after}
}

func askedReplacement(address, path string, line int) Change {
	return Change{
		Address: address, Action: "replace", Verdict: Requested, Cause: "config-edit", Basis: "base",
		Attributes: []Attribute{forcing(path, Requested, "config-edit", `"a"`, `"b"`)},
		Location:   &Location{"main.tf", line}, Commit: &Commit{"3f9c2ab51d0e", "dev"}, Fingerprint: fmt.Sprintf("%012x", line),
	}
}

func connectorChange() Change {
	return Change{
		Address: "google_vpc_access_connector.egress", Action: "replace", Verdict: Unrequested, Cause: "default-changed", Basis: "base",
		Attributes: []Attribute{
			{Path: "id", Verdict: Unrequested, Cause: "provider-unknowns", Before: `"egress"`, After: "(known after apply)"},
			forcing("max_throughput", Unrequested, "default-changed", "1000", "300"),
		},
		Evidence: []string{"main.tf:6 leaves max_throughput unset, and google moved from 3.51.0 to 3.88.0."},
		Location: &Location{"main.tf", 6},
		Fix:      &Fix{Summary: "Set the value that the object has.", Lines: []string{"max_throughput = 1000"}},
		Affected: []string{"google_cloud_run_service.storefront"}, Fingerprint: "7c1e90d4a2b6", Blocked: true,
	}
}

func connectorReport() Report {
	return Report{FormatVersion: FormatVersion, Plans: []Plan{{
		Name: "plan.json", Engine: "terraform 1.15.5", Dir: "envs/prod",
		Base: &Base{Kind: "git", Description: "commit 91d04be, where this branch left main", Commit: "91d04be"},
		Changes: []Change{
			askedReplacement("google_compute_global_address.edge", "description", 41),
			connectorChange(),
			askedReplacement("google_project_iam_binding.support", "role", 35),
		},
	}}}
}

func cascadeOf(root, address, fingerprint string) Change {
	return Change{
		Address: address, Action: "replace", Verdict: Unrequested, Cause: "cascade", Root: root, Basis: "plan",
		Attributes:  []Attribute{forcing("vpn_gateway", Unrequested, "cascade", `"warehouse"`, "(known after apply)")},
		Fingerprint: fingerprint, Blocked: true,
	}
}

// mixedReport has one of everything that a single plan can hold.
func mixedReport() Report {
	const gateway = "google_compute_ha_vpn_gateway.warehouse"
	policy := func(action string) string {
		return `"{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Principal\":\"*\",\"Action\":` + action +
			`,\"Resource\":\"arn:aws:s3:::assets/*\",\"Sid\":\"PublicReadOfAllAssets\"}]}"`
	}
	protected := askedReplacement("google_sql_database_instance.main", "region", 12)
	protected.Blocked, protected.Gate, protected.CreateFirst = true, "protected by .planblame.hcl:3", true
	mixed := askedReplacement("google_alloydb_instance.primary", "display_name", 70)
	mixed.Action, mixed.Commit, mixed.Attributes[0].ForcesReplacement = "update", &Commit{}, false
	mixed.Attributes = append(mixed.Attributes, Attribute{Path: "track_wait_events", Verdict: Unrequested, Cause: "dropped-on-read", Before: "false", After: "true"})
	follower := cascadeOf("google_compute_network.lab", "google_compute_subnetwork.lab", "0000000000aa")
	follower.Verdict, follower.Blocked = Requested, false
	follower.Attributes = []Attribute{forcing("network", Requested, "cascade", `"lab"`, "(known after apply)")}
	return Report{FormatVersion: FormatVersion, Plans: []Plan{{
		Name: "plan.txt", Partial: true, Unread: []string{"line 88: ~ tags = {{"},
		Notes:   []string{"No lock file is committed, so a provider upgrade cannot be seen. Commit .terraform.lock.hcl."},
		Exclude: "tofu apply -exclude=" + gateway + " -exclude=google_sql_database_instance.main",
		Changes: []Change{
			mixed, follower, askedReplacement("google_compute_network.lab", "name", 3),
			{
				Address: "aws_s3_bucket_policy.assets", Action: "update", Verdict: Unrequested, Cause: "normalized", Basis: "plan", Recurring: true,
				Attributes: []Attribute{{Path: "policy", Verdict: Unrequested, Cause: "normalized", Before: policy(`\"s3:GetObject\"`), After: policy(`[\"s3:GetObject\"]`)}},
				Evidence:   []string{"Both sides mean the same policy."}, Fingerprint: "0000000000ab",
			},
			cascadeOf(gateway, "google_compute_vpn_tunnel.warehouse[0]", "b2d1a0c47e55"),
			cascadeOf(gateway, "google_compute_vpn_tunnel.warehouse[1]", "09ce3f6b81aa"),
			protected,
			{
				Address: `module.queue["eu"].aws_sqs_queue.jobs`, Action: "delete", Verdict: unknown, Cause: unknown, Basis: "plan",
				Candidates: []string{"config-edit", "input-changed"}, Fingerprint: "55aa01fe23c9", Blocked: true,
				Evidence: []string{"var.regions is set outside the files, so its past is not known."},
				NextStep: "Run `planblame record` after each apply, so that variables have a past.",
			},
			{
				Address: gateway, Action: "replace", Verdict: Unrequested, Cause: "default-added", Basis: "base",
				Attributes: []Attribute{forcing("stack_type", Unrequested, "default-added", "null", `"IPV4_ONLY"`)},
				Evidence:   []string{"google 4.61.0 added stack_type, which the stored object lacks."}, Location: &Location{"vpn.tf", 1},
				Fix:         &Fix{Summary: "Ignore the new argument.", Lines: []string{"lifecycle {", "  ignore_changes = [stack_type]", "}"}},
				Fingerprint: "e4407bd9c1f2", Blocked: true,
			},
		},
	}}}
}

func fleetReport(stacks int) Report {
	r := Report{FormatVersion: FormatVersion}
	for i := range stacks {
		p := connectorReport().Plans[0]
		p.Name = fmt.Sprintf("envs/shop-%d", i)
		p.Dir, p.Changes[1].Fingerprint = p.Name, fmt.Sprintf("7c1e90d4a%03x", i)
		r.Plans = append(r.Plans, p)
	}
	r.Plans = append(r.Plans, Plan{Name: "envs/dns", Error: "this is a state, not a plan: run `terraform show -json PLANFILE`"})
	return r
}

func upgradeReport() Report {
	cured := connectorChange()
	cured.Address, cured.Blocked = "google_vpc_access_connector.old", false
	return Report{FormatVersion: FormatVersion, Plans: []Plan{{
		Name: ".", Changes: []Change{connectorChange()},
		Upgrade: &Upgrade{
			Provider: "google", From: "3.51.0", To: "3.88.0", Cured: []Change{cured},
			Existing:   []Change{askedReplacement("google_compute_network.lab", "name", 3)},
			Rejections: []Rejection{{"Unsupported argument\nAn argument named \"zone\" is not expected here.", &Location{"main.tf", 19}}},
		},
	}}}
}

// largeReport has 2,000 changes, each in a block of its own, of that many types.
func largeReport(types int) Report {
	p := Plan{Name: "plan.json"}
	for i := range 2000 {
		address := fmt.Sprintf("module.team_%d.google_thing_%d.r%d", i%7, i/4%types, i)
		c := connectorChange()
		switch i % 4 {
		case 0:
			c.Affected = []string{strings.Replace(address, "thing", "user", 1)}
		case 1:
			c.Action, c.Cause, c.Blocked, c.Affected, c.Fix = "update", "drift", false, nil, nil
			c.Attributes = []Attribute{{Path: "labels.owner", Verdict: Unrequested, Cause: "drift", Before: `"ops"`, After: "null"}}
			c.Evidence = []string{"The refresh found labels.owner changed outside."}
		default:
			c = askedReplacement(address, "name", i)
		}
		c.Address, c.Fingerprint = address, fmt.Sprintf("%012x", i)
		p.Changes = append(p.Changes, c)
	}
	return Report{FormatVersion: FormatVersion, Plans: []Plan{p}}
}

// driftReport is a night of two stacks, compared with the night before.
func driftReport() Report {
	network, data := stackOf("network", "firewall=1", "router=2"), stackOf("data", "table=3")
	network.Changes[0].Attributes = []Attribute{{Path: "port", Verdict: Unrequested, Cause: "drift", Before: "22", After: "443"}}
	network.Changes[1].Attributes = []Attribute{{Path: "routes", Verdict: Unrequested, Cause: "drift", Before: `[{ metric = 10, name = "vpn" }]`, After: `[{ cidr = "0.0.0.0/0", gateway = "internet" }, { metric = 20, name = "vpn" }]`, Parts: []Part{
		{After: `{ cidr = "0.0.0.0/0", gateway = "internet" }`}, {Path: "[1].metric", Where: `name = "vpn"`, Before: "10", After: "20"},
	}}}
	network.Changes[0].Actors = []Actor{
		{Who: "role/backup", When: "2031-03-02T01:00:00Z", Operation: "CreateTags", Client: "other", Effect: "touched"},
		{Who: "role/oncall", Session: "pager", When: "2031-03-01T23:14:05Z", Operation: "AuthorizeIngress", Client: "console", Effect: "set", Attributes: []string{"port"}},
	}
	network.Changes[1].Query = "aws cloudtrail lookup-events --lookup-attributes 'AttributeKey=ResourceName,AttributeValue=router' --output json"
	data.Changes[0].Actors = []Actor{{Who: "role/ci", When: "2031-03-01T12:00:00Z", Operation: "UpdateTable", Client: "terraform", Effect: "set", OtherRun: true}}
	r := Report{FormatVersion: FormatVersion, Plans: []Plan{network, data}}
	r.Compare(Report{Plans: []Plan{stackOf("network", "router=2", "route=4"), stackOf("legacy")}}, night(1), night(2))
	r.Totals = r.Count()
	return r
}

func samples() map[string]Report {
	return map[string]Report{
		"connector": connectorReport(),
		"mixed":     mixedReport(),
		"fleet":     fleetReport(3),
		"upgrade":   upgradeReport(),
		"large":     largeReport(2),
		"drift":     driftReport(),
		"empty":     {FormatVersion: FormatVersion, Plans: []Plan{{Name: "plan.json"}}},
	}
}
