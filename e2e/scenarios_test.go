package e2e_test

import "github.com/planblame/planblame/e2e/fakecloud"

// otherScenarios show more causes than the incidents do. The judgements are model-labelled.
var otherScenarios = []*scenario{
	bucketAutoclass, cloudNATPorts, edgeFirewallAndAddress, gpuNetworkModules, topicStorageRegions,
	subscriptionAckDeadline, runnerBootDisk, datasetReaderEmail, redisTwoCaches, internalBackendService,
}

var bucketAutoclass = &scenario{
	name: "bucket-autoclass", config: "bucket-autoclass", google: "4.68.0",
	quirks: []*fakecloud.Quirk{fakecloud.BucketAutoclass},
	want:   []judgement{{"google_storage_bucket.invoices", "replace", "unrequested", "dropped-on-read", ""}},
}

var cloudNATPorts = &scenario{
	name: "cloud-nat-ports", config: "cloud-nat-ports", google: "5.15.0",
	event: func(s *stack) {
		s.cloud.SetQuirks(fakecloud.NATPorts)
		s.write("main.tf", s.read("main.tf")+"\nresource \"google_compute_address\" \"partner\" {\n  name = \"partner\"\n}\n")
	},
	want: []judgement{
		{"google_compute_router_nat.egress", "update", "unrequested", "filled-on-read", ""},
		{"google_compute_address.partner", "create", "requested", "config-edit", ""},
	},
}

// Somebody opens a firewall and releases an address by hand, beside a harmless edit.
var edgeFirewallAndAddress = &scenario{
	name: "edge-firewall-and-address", config: "edge-firewall-and-address", google: "5.15.0",
	event: func(s *stack) {
		const project = "compute/v1/projects/acme-prod/"
		s.cloud.Change(project+"global/firewalls/allow-ssh", fakecloud.Object{"sourceRanges": []any{"0.0.0.0/0"}})
		s.cloud.Delete(project + "regions/europe-west1/addresses/bastion")
		s.edit("main.tf", `"Web"`, `"Public storefront"`)
	},
	want: []judgement{
		{"google_compute_firewall.ssh", "update", "unrequested", "drift", ""},
		{"google_compute_address.bastion", "create", "unrequested", "drift", ""},
		{"terraform_data.inventory", "replace", "unrequested", "cascade", "google_compute_address.bastion"},
		{"google_compute_firewall.https", "update", "requested", "config-edit", ""},
	},
}

const gpuNetwork = "module.vpc.google_compute_network.this"

var gpuNetworkModules = &scenario{
	name: "gpu-network-modules", config: "gpu-network-modules", google: "6.37.0",
	quirks: []*fakecloud.Quirk{fakecloud.NetworkProfileLink},
	want: []judgement{
		{gpuNetwork, "replace", "unrequested", "normalized", ""},
		{`module.subnets.google_compute_subnetwork.this["serve"]`, "replace", "unrequested", "cascade", gpuNetwork},
		{`module.subnets.google_compute_subnetwork.this["train"]`, "replace", "unrequested", "cascade", gpuNetwork},
	},
}

var topicStorageRegions = &scenario{
	name: "pubsub-topic-storage-regions", config: "pubsub-topic-storage-regions", google: "6.29.0",
	quirks: []*fakecloud.Quirk{fakecloud.SortedRegions},
	want:   []judgement{{"google_pubsub_topic.orders", "update", "unrequested", "reordered", ""}},
}

var subscriptionAckDeadline = &scenario{
	name: "subscription-ack-deadline", config: "subscription-ack-deadline", google: "5.15.0",
	quirks: []*fakecloud.Quirk{fakecloud.AckDeadlineLimit},
	want:   []judgement{{"google_pubsub_subscription.exports", "update", "unrequested", "api-overrode", ""}},
}

// A newer image appears in the family that a data source looks up.
var runnerBootDisk = &scenario{
	name: "runner-boot-disk", config: "runner-boot-disk", google: "5.15.0",
	setUp: func(s *stack) { publishRunnerImage(s, "runner-v20260105") },
	event: func(s *stack) { publishRunnerImage(s, "runner-v20260302") },
	want:  []judgement{{"google_compute_disk.runner", "replace", "unrequested", "input-changed", ""}},
}

func publishRunnerImage(s *stack, name string) {
	const images = "compute/v1/projects/acme-images/global/images/"
	image := fakecloud.Object{"name": name, "family": "runner", "selfLink": "https://www.googleapis.com/" + images + name}
	s.cloud.Put(images+name, image)
	s.cloud.Put(images+"family/runner", image)
}

var datasetReaderEmail = &scenario{
	name: "dataset-reader-email", config: "dataset-reader-email", google: "6.42.0",
	quirks: []*fakecloud.Quirk{fakecloud.LowerCaseEmails},
	want:   []judgement{{"google_bigquery_dataset.finance", "update", "unrequested", "normalized", ""}},
}

// An upgrade replaces two caches, and so hides the update that was asked of one.
var redisTwoCaches = &scenario{
	name: "redis-two-caches", config: "redis-two-caches", google: "3.88.0",
	event: func(s *stack) {
		s.edit("versions.tf", "3.88.0", "4.16.0")
		s.useGoogle("4.16.0")
		s.edit("main.tf", "memory_size_gb = 2", "memory_size_gb = 4")
	},
	want: []judgement{
		{"google_redis_instance.carts", "replace", "unrequested", "default-added", ""},
		{"google_redis_instance.search", "replace", "unrequested", "default-added", ""},
	},
}

var internalBackendService = &scenario{
	name: "internal-backend-service", config: "internal-backend-service", google: "5.42.0",
	event: func(s *stack) { s.useGoogle("6.37.0") },
	want:  []judgement{{"google_compute_region_backend_service.ledger", "update", "unrequested", "default-changed", ""}},
}
