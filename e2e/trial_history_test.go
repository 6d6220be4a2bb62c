package e2e_test

const (
	prodVars        = "../../vars/prod.tfvars"
	startupTemplate = "../../modules/platform/templates/startup.sh.tftpl"
	serviceModule   = "../../modules/service/main.tf"
)

// pullRequests happen in this order. The judgements are model-labelled.
var pullRequests = []pullRequest{
	{
		title: "Add a service and a topic, and retire the legacy queue",
		change: func(s *stack) {
			s.edit(prodVars, "  warehouse = {}\n", "  warehouse = {}\n  returns   = {}\n")
			s.edit("google.tf", `"refunds"`, `"refunds", "returns"`)
			s.edit("main.tf", petBlock("legacy_queue", `prefix = "legacy"`), "")
		},
		prod: []ruling{
			`create *.service["returns"].* requested config-edit ../../vars/prod.tfvars:*`, `create *.events["returns"] requested config-edit google.tf:2`,
			"delete random_pet.legacy_queue requested config-edit main.tf:*",
		},
	},
	{
		title: "Promote one service and scale another down",
		change: func(s *stack) {
			s.edit(prodVars, `tier = "batch"`, `tier = "critical"`)
			s.edit(prodVars, "replicas = 6", "replicas = 4")
		},
		prod: []ruling{
			`replace *["reviews"].random_pet.pool requested config-edit ../../vars/prod.tfvars:13`, `replace *["reviews"].*.replica[*] requested cascade`,
			`delete *["search"].*.replica[*] requested config-edit ../../vars/prod.tfvars:14`,
		},
	},
	{
		title: "Rename the search cluster with a moved block, and widen its index",
		change: func(s *stack) {
			s.edit("main.tf", `"random_pet" "search"`, `"random_pet" "lookup"`)
			s.edit("main.tf", "random_pet.search.id", "random_pet.lookup.id")
			s.edit("main.tf", "byte_length = 4", "byte_length = 6")
			s.write("moved.tf", hclBlock("moved", "from = random_pet.search", "to = random_pet.lookup"))
		},
		prod: []ruling{"replace random_id.search_index requested config-edit main.tf:28"},
	},
	{
		title: "Rename the reports cluster", incident: true,
		change: func(s *stack) { s.edit("main.tf", `"random_pet" "reports"`, `"random_pet" "analytics"`) },
		prod:   []ruling{"delete random_pet.reports unrequested address-changed", "create random_pet.analytics unrequested address-changed"},
		mend: func(s *stack) {
			s.write("moved.tf", s.read("moved.tf")+hclBlock("moved", "from = random_pet.reports", "to = random_pet.analytics"))
		},
	},
	{
		title: "Greet with the host name, and lengthen staging's sandbox",
		change: func(s *stack) {
			s.edit(startupTemplate, "Welcome to", "Welcome to $(hostname) in")
			s.edit("../../vars/staging.tfvars", "zones ", "database_size = \"medium\"\nzones ")
		},
		prod: []ruling{"replace *.bastion requested config-edit " + startupTemplate + ":2"},
		staging: []ruling{
			"replace *.bastion requested config-edit " + startupTemplate + ":2", "replace random_pet.sandbox requested config-edit ../../vars/staging.tfvars:3",
		},
	},
	{
		title: "Bump the google provider, and move the audit subscription", incident: true,
		change: func(s *stack) {
			s.useGoogle("3.88.0")
			s.edit("google.tf", `events["orders"]`, `events["payments"]`)
		},
		prod: []ruling{"replace " + connector + " unrequested default-changed", "replace *.audit requested config-edit google.tf:9"},
		mend: func(s *stack) {
			s.edit("google.tf", connectorRange, connectorRange+maxThroughput)
			s.edit("google.tf", `events["payments"]`, `events["orders"]`)
		},
	},
	{
		title: "Grow the database and rotate the signing key",
		change: func(s *stack) {
			s.edit(prodVars, `"large"`, `"huge"`)
			s.edit(prodVars, "canary-first", "canary-second")
		},
		prod: []ruling{
			"replace *.instance requested config-edit ../../vars/prod.tfvars:2", "replace *.backup requested cascade",
			"replace *.session requested config-edit ../../vars/prod.tfvars:3",
		},
	},
	{
		title: "Retire a service, a topic and the last zone",
		change: func(s *stack) {
			s.edit(prodVars, "  loyalty   = {}\n", "")
			s.edit(prodVars, `, "d"`, "")
			s.edit("google.tf", `"refunds", `, "")
		},
		prod: []ruling{
			`delete *["loyalty"].* requested config-edit ../../vars/prod.tfvars:*`, "delete *.gateway[3] requested config-edit ../../vars/prod.tfvars:4",
			`delete *.events["refunds"] requested config-edit google.tf:2`,
		},
	},
	{
		title: "Retire the first zone", incident: true,
		change: func(s *stack) { s.edit(prodVars, `"a", `, "") },
		prod:   []ruling{"replace|delete *.gateway[*] unrequested address-changed"},
		mend:   func(s *stack) { s.edit(prodVars, `["b"`, `["a", "b"`) },
	},
	{
		title: "Edit DNS records while a new image is published", incident: true,
		change: func(s *stack) {
			s.edit("dns.csv", "203.0.113.2,", "203.0.113.22,")
			s.edit("dns.csv", "status,203.0.113.5,60\n", "")
			s.publishImage("image-2")
		},
		prod: []ruling{
			`replace *.dns["docs"] requested config-edit dns.csv:*`, `delete *.dns["status"] requested config-edit dns.csv:*`,
			"replace *.runner unrequested input-changed",
		},
	},
	{
		title: "Bump the database module", incident: true,
		change: func(s *stack) {
			s.releaseModule("v1.1.0", func(module *stack) { module.edit("main.tf", "daily", "hourly") })
			s.edit("main.tf", "v1.0.0", "v1.1.0")
			s.init()
		},
		prod: []ruling{"replace *.backup unrequested module-changed"},
	},
	{
		title: "Point the index and the subscription at new resources",
		change: func(s *stack) {
			s.write("search.tf", petBlock("vectors", `prefix = "vectors"`)+hclBlock(`resource "google_pubsub_topic" "audit"`, `name = "audit"`))
			s.edit("main.tf", "random_pet.lookup.id", "random_pet.vectors.id")
			s.edit("google.tf", `events["orders"]`, "audit")
		},
		prod: []ruling{
			"create * requested config-edit search.tf:*", "replace random_id.search_index requested config-edit main.tf:29",
			"replace *.audit requested config-edit google.tf:9",
		},
	},
	{
		title: "Lengthen every token, and drop an alert",
		change: func(s *stack) {
			s.edit(serviceModule, "length  = 16", "length  = 24")
			s.edit(serviceModule, `, "saturation"`, "")
		},
		prod:    sharedModuleRulings,
		staging: sharedModuleRulings,
	},
	{
		title: "Tidy the names while somebody deletes a topic by hand", incident: true,
		change: func(s *stack) {
			s.edit("google.tf", `"${var.environment}-${each.key}"`, `format("%s-%s", var.environment, each.key)`)
			s.cloud.Delete("pubsub/v1/projects/acme-prod/topics/prod-payments")
		},
		prod: []ruling{`create *.events["payments"] unrequested drift`},
	},
}

var sharedModuleRulings = []ruling{
	"replace *.token requested config-edit " + serviceModule + ":11", `delete *.alert["saturation"] requested config-edit ` + serviceModule + ":22",
}
