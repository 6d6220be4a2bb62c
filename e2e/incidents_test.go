package e2e_test

import (
	"os"
	"path/filepath"

	"github.com/planblame/planblame/e2e/fakecloud"
)

// incidents are the five founding incidents, each followed by its twin: much
// the same plan, but somebody asked for it. The judgements are model-labelled.
var incidents = []*scenario{
	vpcConnector, vpcConnectorTwin,
	vpnGateway, vpnGatewayTwin,
	notebooks, notebooksTwin,
	alloyDB, alloyDBTwin,
	valkey, valkeyTwin,
}

const (
	connector      = "google_vpc_access_connector.egress"
	connectorRange = "  ip_cidr_range = \"10.64.0.0/28\"\n"
	maxThroughput  = "\n  max_throughput = 1000\n"
)

// An upgrade moves a default, in a commit that asks for two other replacements.
var vpcConnector = &scenario{
	name: "vpc-connector", config: "vpc-connector", google: "3.51.0",
	event: func(s *stack) {
		s.useGoogle("3.88.0")
		editStorefront(s)
	},
	want: connectorChanges("unrequested", "default-changed"),
}

var vpcConnectorTwin = &scenario{
	name: "vpc-connector-twin", config: "vpc-connector", google: "3.88.0",
	setUp: func(s *stack) { s.edit("main.tf", connectorRange, connectorRange+maxThroughput) },
	event: func(s *stack) {
		s.edit("main.tf", maxThroughput, "")
		editStorefront(s)
	},
	want: connectorChanges("requested", "config-edit"),
}

func editStorefront(s *stack) {
	s.edit("main.tf", "roles/run.viewer", "roles/run.invoker")
	s.edit("main.tf", `name = "edge"`, "name        = \"edge\"\n  description = \"Public address of the storefront\"")
}

func connectorChanges(verdict, cause string) []judgement {
	return []judgement{
		{connector, "replace", verdict, cause, ""},
		{"google_cloud_run_service_iam_binding.support", "replace", "requested", "config-edit", ""},
		{"google_compute_global_address.edge", "replace", "requested", "config-edit", ""},
	}
}

const gateway = "google_compute_ha_vpn_gateway.warehouse"

// An upgrade adds a defaulted argument that the old gateway lacks.
var vpnGateway = &scenario{
	name: "vpn-gateway", config: "vpn-gateway", google: "4.60.2",
	event: func(s *stack) { s.useGoogle("4.61.0") },
	want:  gatewayChanges("unrequested", "default-added"),
}

var vpnGatewayTwin = &scenario{
	name: "vpn-gateway-twin", config: "vpn-gateway", google: "4.61.0",
	event: func(s *stack) {
		const arguments = "\"to-warehouse\"\n  network = google_compute_network.hub.id\n"
		s.edit("main.tf", arguments, arguments+"\n  stack_type = \"IPV4_IPV6\"\n")
	},
	want: gatewayChanges("requested", "config-edit"),
}

func gatewayChanges(verdict, cause string) []judgement {
	return []judgement{
		{gateway, "replace", verdict, cause, ""},
		{"google_compute_vpn_tunnel.warehouse[0]", "replace", verdict, "cascade", gateway},
		{"google_compute_vpn_tunnel.warehouse[1]", "replace", verdict, "cascade", gateway},
	}
}

const (
	bootDiskSize   = "  boot_disk_size_gb = 200\n"
	diskEncryption = "  disk_encryption   = \"GMEK\"\n"
)

// The API begins to return a default.
var notebooks = &scenario{
	name: "notebooks", config: "notebooks", google: "5.15.0",
	event: func(s *stack) { s.cloud.SetQuirks(fakecloud.NotebookEncryption) },
	want:  notebookChanges("unrequested", "filled-on-read"),
}

var notebooksTwin = &scenario{
	name: "notebooks-twin", config: "notebooks", google: "5.15.0",
	quirks: []*fakecloud.Quirk{fakecloud.NotebookEncryption},
	setUp:  func(s *stack) { s.edit("main.tf", bootDiskSize, bootDiskSize+diskEncryption) },
	event:  func(s *stack) { s.edit("main.tf", diskEncryption, "") },
	want:   notebookChanges("requested", "config-edit"),
}

func notebookChanges(verdict, cause string) []judgement {
	return []judgement{
		{`google_notebooks_instance.analyst["forecasting"]`, "replace", verdict, cause, ""},
		{`google_notebooks_instance.analyst["fraud"]`, "replace", verdict, cause, ""},
		{`google_notebooks_instance.analyst["pricing"]`, "replace", verdict, cause, ""},
	}
}

const (
	readPool          = "google_alloydb_instance.reports"
	readPoolPlacement = `  availability_type = "ZONAL"
  gce_zone          = data.google_compute_zones.here.names[1]

`
)

// The API accepts two arguments and never returns them.
var alloyDB = &scenario{
	name: "alloydb", config: "alloydb", google: "4.53.1",
	quirks: []*fakecloud.Quirk{fakecloud.ReadPoolPlacement},
	want:   []judgement{{readPool, "update", "unrequested", "dropped-on-read", ""}},
}

var alloyDBTwin = &scenario{
	name: "alloydb-twin", config: "alloydb", google: "4.53.1",
	quirks: alloyDB.quirks,
	setUp:  func(s *stack) { s.edit("main.tf", readPoolPlacement, "") },
	event:  func(s *stack) { s.edit("main.tf", "  read_pool_config", readPoolPlacement+"  read_pool_config") },
	want:   []judgement{{readPool, "update", "requested", "config-edit", ""}},
}

const (
	cache          = "module.basket_cache.google_memorystore_instance.this"
	cacheModule    = "modules/cache/main.tf"
	cacheEnd       = "}\n\noutput"
	cacheEndpoints = `
  desired_auto_created_endpoints {
    project_id = var.project
    network    = local.network_path
  }
`
)

// A read fills a block that a module never sets.
var valkey = &scenario{
	name: "valkey", config: "valkey", google: "6.42.0",
	quirks: []*fakecloud.Quirk{fakecloud.ValkeyEndpoints},
	want:   []judgement{{cache, "replace", "unrequested", "filled-on-read", ""}},
}

var valkeyTwin = &scenario{
	name: "valkey-twin", config: "valkey", google: "6.42.0",
	quirks: valkey.quirks,
	setUp:  func(s *stack) { s.edit(cacheModule, cacheEnd, cacheEndpoints+cacheEnd) },
	event:  func(s *stack) { s.edit(cacheModule, cacheEndpoints, "") },
	want:   []judgement{{cache, "replace", "requested", "config-edit", ""}},
}

// The valkey incident, with the module downloaded from somebody else's repository.
var valkeyDownloaded = &scenario{
	name: "valkey-downloaded", config: "valkey", google: "6.42.0",
	quirks: valkey.quirks,
	setUp:  func(s *stack) { s.edit("main.tf", "./modules/cache", s.publishModule("modules/cache")) },
	want:   valkey.want,
}

// The same again, for the terragrunt engine only.
var valkeyTerragrunt = &scenario{
	name: "valkey-terragrunt", config: "testdata/valkey-terragrunt", dir: "basket-cache", google: "6.42.0",
	quirks: valkey.quirks,
	setUp: func(s *stack) {
		s.check(os.CopyFS(s.path("../modules"), os.DirFS(filepath.Join(caseBase(valkey.config), "modules"))))
		s.edit("terragrunt.hcl", "../modules//cache", s.publishModule("../modules/cache"))
	},
	want: []judgement{{"google_memorystore_instance.this", "replace", "unrequested", "filled-on-read", ""}},
}
