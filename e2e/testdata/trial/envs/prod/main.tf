module "platform" {
  source = "../../modules/platform"

  environment = var.environment
  services    = var.services
  zones       = var.zones
  signing_key = var.signing_key
  image       = local.image
}

module "database" {
  source = "../../modules/database"

  name = "orders"
  size = var.database_size
}

resource "random_pet" "legacy_queue" {
  prefix = "legacy"
}

resource "random_pet" "reports" {
  prefix = "reports"
}

resource "random_pet" "search" {
  prefix = "search"
}

resource "random_id" "search_index" {
  byte_length = 4
  keepers     = { cluster = random_pet.search.id }
}

resource "terraform_data" "dns" {
  for_each = { for record in csvdecode(file("${path.module}/dns.csv")) : record.name => record }

  input            = each.value.ttl
  triggers_replace = [each.key, each.value.target]
}

resource "terraform_data" "tenant" {
  for_each = toset(formatlist("tenant-%03d", range(40)))

  input = { name = each.key, database = module.database.name }
}
