package auditlog

import (
	"fmt"
	"strings"
	"testing"
)

// entry returns an audit entry of "service:method". payload adds to protoPayload, and members to the entry.
func entry(call, resource, payload string, members ...string) string {
	service, method, _ := strings.Cut(call, ":")
	return fmt.Sprintf(`{"protoPayload":{"serviceName":"%s.googleapis.com","methodName":%q,"resourceName":%q,"authenticationInfo":{"principalEmail":"oncall@example.com"}%s},`+
		`"logName":"projects/shop/logs/cloudaudit.googleapis.com%%2Factivity","timestamp":"2031-03-02T23:14:05.123456789Z"%s}`,
		service, method, resource, strings.TrimSuffix(","+payload, ","), more(members))
}

const (
	firewallPath = "projects/shop/global/firewalls/ssh"
	patch        = "compute:v1.compute.firewalls.patch"
	openToAll    = `"request":{"sourceRanges":["10.0.0.0/8","0.0.0.0/0"]}`
)

func firewall() Subject {
	return drifted("google_compute_firewall", `"id":"`+firewallPath+`","name":"ssh"`, `"source_ranges":["0.0.0.0/0","10.0.0.0/8"]`, `"source_ranges":["10.0.0.0/8"]`)
}

func TestCloudAuditLogs(t *testing.T) {
	first := entry(patch, firewallPath, openToAll, `"operation":{"id":"op-1","first":true}`)
	last := func(status string) string {
		return entry(patch, firewallPath, `"status":`+status, `"operation":{"id":"op-1","last":true}`)
	}
	bucket := drifted("google_storage_bucket", `"id":"assets","name":"assets","project":"shop","self_link":"https://www.googleapis.com/storage/v1/b/assets"`, "", "")
	database := drifted("google_sql_database_instance", `"id":"db","name":"db","self_link":"https://sqladmin.googleapis.com/sql/v1beta4/projects/shop/instances/db"`,
		`"settings":[{"tier":"big"}]`, `"settings":[{"tier":"small"}]`)
	cluster := drifted("google_container_cluster", `"id":"projects/shop/locations/europe-west1-b/clusters/main","name":"main"`, "", "")
	account := drifted("google_service_account", `"id":"projects/shop/serviceAccounts/ci@shop.iam.gserviceaccount.com","unique_id":"1234"`, "", "")
	grant := drifted("google_project_iam_member", `"id":"shop/roles/viewer/user:oncall@example.com","project":"shop","role":"roles/viewer"`, "", "")
	record := drifted("google_dns_record_set", `"id":"projects/shop/managedZones/main/rrsets/www.example.com./A","name":"www.example.com."`, `"ttl":5`, `"ttl":300`)
	delta := func(role string) string {
		return `"serviceData":{"policyDelta":{"bindingDeltas":[{"action":"REMOVE","role":"` + role + `"}]}}`
	}
	checkEffects(t, []effectCase{
		{"name and value", firewall(), entry(patch, firewallPath, openToAll), Set},
		{"the configured value", firewall(), entry(patch, firewallPath, `"request":{"sourceRanges":["10.0.0.0/8"]}`), Touched},
		{"a long call is one", firewall(), first + last("{}"), Set},
		{"a long call that fails", firewall(), last(`{"code":3}`) + first, ""},
		{"a refusal", firewall(), entry(patch, firewallPath, openToAll+`,"status":{"code":7}`), ""},
		{"a read", firewall(), entry("compute:v1.compute.firewalls.get", firewallPath, ""), ""},
		{"a longer name", firewall(), entry(patch, firewallPath+"-old", openToAll), ""},
		{"another collection", firewall(), entry("compute:v1.compute.networks.patch", "projects/shop/global/networks/ssh", openToAll), ""},
		{"another project", firewall(), entry(patch, "projects/blog/global/firewalls/ssh", openToAll), ""},
		{"the project's number", firewall(), entry(patch, "projects/42/global/firewalls/ssh", openToAll), Set},
		{"another project's number", firewall(), entry(patch, "projects/43/global/firewalls/ssh", openToAll, `"resource":{"labels":{"project_id":"blog"}}`), ""},
		{"a bare name", bucket, entry("storage:storage.buckets.delete", "projects/_/buckets/assets", ""), Deleted},
		{"a file of that name", bucket, entry("storage:storage.objects.delete", "projects/_/buckets/other/objects/assets", ""), ""},
		{"a self link", database, entry("cloudsql:cloudsql.instances.update", "projects/shop/instances/db", `"request":{"body":{"settings":{"tier":"big"}}}`), Set},
		{"that path in another service", database, entry("spanner:google.spanner.admin.instance.v1.InstanceAdmin.UpdateInstance", "projects/shop/instances/db", ""), ""},
		{"a zone for a location", cluster, entry("container:google.container.v1.ClusterManager.DeleteCluster", "projects/shop/zones/europe-west1-b/clusters/main", ""), Deleted},
		{"another zone", cluster, entry("container:google.container.v1.ClusterManager.DeleteCluster", "projects/shop/zones/europe-west1-c/clusters/main", ""), ""},
		{"a number for a name", account, entry("iam:google.iam.admin.v1.DeleteServiceAccount", "projects/-/serviceAccounts/1234", ""), Deleted},
		{"a grant", grant, entry("cloudresourcemanager:SetIamPolicy", "projects/shop", delta("roles/viewer")), Touched},
		{"another grant", grant, entry("cloudresourcemanager:SetIamPolicy", "projects/shop", delta("roles/editor")), ""},
		{"in a write to its parent", record, entry("dns:dns.changes.create", "managedZones/main", `"request":{"change":{"additions":[{"name":"www.example.com.","ttl":5}]}}`), Set},
		{"a sibling in its parent", record, entry("dns:dns.changes.create", "managedZones/main", `"request":{"change":{"additions":[{"name":"api.example.com.","ttl":5}]}}`), ""},
	})
}

func TestCloudAuditLogsTellTheClient(t *testing.T) {
	with := func(agent string) string { return `"requestMetadata":{"callerSuppliedUserAgent":"` + agent + `"}` }
	for payload, want := range map[string]Client{
		with("Mozilla/5.0 (Macintosh),gzip(gfe)"):                                                             Console,
		with("google-cloud-sdk gcloud/540.0.0"):                                                               CLI,
		with("Terraform/1.15.5 terraform-provider-google/7.33.0"):                                             Terraform,
		`"authenticationInfo":{"principalEmail":"service-42@container-engine-robot.iam.gserviceaccount.com"}`: Service,
		`"authenticationInfo":{"principalEmail":"service-desk@shop.iam.gserviceaccount.com"}`:                 OtherClient,
	} {
		if got := actorsOf(t, firewall(), entry(patch, firewallPath, payload))[0].Client; got != want {
			t.Errorf("%s: got %s, want %s", payload, got, want)
		}
	}
}
