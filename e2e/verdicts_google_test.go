package e2e_test

import "testing"

func TestVerdictsOfProviderBehaviour(t *testing.T) { runSituations(t, googleSituations) }

func googleBlock(settings ...string) string {
	return hclBlock(`provider "google"`, append([]string{`project = "acme-prod"`, `region = "europe-west4"`}, settings...)...)
}

var redundantThroughput = googleBlock() + hclBlock(`resource "google_vpc_access_connector" "egress"`,
	`name = "egress"`, `region = "europe-west4"`, `network = "apps"`, `ip_cidr_range = "10.64.0.0/28"`, `max_throughput = 1000`)

var googleSituations = []situation{
	{
		name: "an edit only spells out a newly added default", google: "4.60.2",
		main: googleBlock() + hclBlock(`resource "google_compute_ha_vpn_gateway" "hub"`, `name = "hub"`, `network = "hub"`),
		then: func(s *stack) {
			s.requireGoogle("4.61.0")
			s.edit("main.tf", `name = "hub"`, "name = \"hub\"\n  stack_type = \"IPV4_ONLY\"")
			s.proposes("replace google_compute_ha_vpn_gateway.hub unrequested|unknown")
			s.checks("--base main", "replace google_compute_ha_vpn_gateway.hub unrequested|unknown")
		},
	},
	{
		name: "a redundant argument is deleted long before its default moves", google: "3.51.0", main: redundantThroughput,
		then: func(s *stack) {
			s.edit("main.tf", "max_throughput = 1000", "")
			s.commit("Tidy up")
			tidied := s.headCommit()
			s.write("outputs.tf", hclBlock(`output "connector"`, `value = google_vpc_access_connector.egress.id`))
			s.deploy()
			s.requireGoogle("3.88.0")
			s.wantMention(s.proposes("replace "+connector+" unknown"), tidied[:7])
			s.checks("--base main", "replace "+connector+" unrequested default-changed")
		},
	},
	{
		name: "a redundant argument is deleted and no lock file is committed", google: "3.51.0", main: redundantThroughput,
		setUp: func(s *stack) { s.write(".gitignore", s.read(".gitignore")+lockFile+"\nversions.tf\n") },
		then: func(s *stack) {
			s.edit("main.tf", "max_throughput = 1000", "")
			s.requireGoogle("3.88.0")
			s.wantMention(s.proposes("replace "+connector+" unknown"), "lock file")
		},
	},
	{
		name: "a cascade from an update that mixes an edit with a moved default", google: "5.42.0",
		main: googleBlock() +
			hclBlock(`resource "google_compute_region_backend_service" "ledger"`, `name = "ledger"`, `protocol = "TCP"`, `description = "Ledger"`) +
			petBlock("title", `prefix = google_compute_region_backend_service.ledger.description`) +
			petBlock("drain", `prefix = google_compute_region_backend_service.ledger.connection_draining_timeout_sec`) +
			petBlock("follower", `lifecycle { replace_triggered_by = [google_compute_region_backend_service.ledger] }`),
		then: func(s *stack) {
			s.requireGoogle("6.37.0")
			s.edit("main.tf", `"Ledger"`, `"General ledger"`)
			s.proposes("update *.ledger requested config-edit", "replace random_pet.title requested cascade",
				"replace random_pet.drain unrequested cascade", "replace random_pet.follower unrequested cascade")
		},
	},
	{
		name: "a 0.13 plan has a replacement beside a harmless edit", engine: terraform, version: "0.13.7", google: "3.88.0",
		main: googleBlock() + hclBlock(`resource "google_redis_instance" "carts"`, `name = "carts"`, `memory_size_gb = 1`),
		then: func(s *stack) {
			s.requireGoogle("4.16.0")
			s.edit("main.tf", "memory_size_gb = 1", "memory_size_gb = 4")
			s.proposes("replace google_redis_instance.carts unknown")
			s.checks("--base main", "replace google_redis_instance.carts unknown")
		},
	},
	{
		name: "two resources own one role", google: "3.88.0",
		main: googleBlock() + hclBlock(`resource "google_pubsub_topic" "orders"`, `name = "orders"`) +
			hclBlock(`resource "google_pubsub_topic_iam_binding" "readers"`,
				`topic = google_pubsub_topic.orders.id`, `role = "roles/pubsub.viewer"`, `members = ["group:support@example.com"]`) +
			hclBlock(`resource "google_pubsub_topic_iam_member" "audit"`,
				`topic = google_pubsub_topic_iam_binding.readers.topic`, `role = "roles/pubsub.viewer"`, `member = "group:audit@example.com"`),
		then: func(s *stack) { s.proposes("update google_pubsub_topic_iam_binding.readers unrequested two-owners") },
	},
	{
		name: "the provider's default_labels are edited", google: "5.15.0",
		main: googleBlock(`default_labels = { team = "shop", tier = "gold" }`) + hclBlock(`resource "google_pubsub_topic" "orders"`, `name = "orders"`),
		then: func(s *stack) {
			s.edit("main.tf", `team = "shop", tier = "gold"`, `team = "checkout", centre = "41"`)
			s.proposes("update google_pubsub_topic.orders requested config-edit main.tf:*")
		},
	},
}
