variable "name" {}
variable "tier" {}
variable "replicas" {}

resource "random_pet" "pool" {
  prefix  = var.name
  keepers = { tier = var.tier }
}

resource "random_string" "token" {
  length  = 16
  keepers = { service = var.name }
}

resource "terraform_data" "replica" {
  count = var.replicas

  triggers_replace = "${random_pet.pool.id}-${count.index}"
}

resource "terraform_data" "alert" {
  for_each = toset(["errors", "latency", "saturation"])

  input = "${var.name}/${each.key}"
}
