variable "environment" {}
variable "services" {}
variable "zones" {}
variable "signing_key" {}
variable "image" {}

module "service" {
  source   = "../service"
  for_each = var.services

  name     = "${var.environment}-${each.key}"
  tier     = each.value.tier
  replicas = each.value.replicas
}

resource "random_pet" "gateway" {
  count = length(var.zones)

  prefix = "gateway-${var.zones[count.index]}"
}

resource "random_id" "bastion" {
  byte_length = 4
  keepers = {
    startup = templatefile("${path.module}/templates/startup.sh.tftpl", { environment = var.environment })
  }
}

resource "random_id" "runner" {
  byte_length = 4
  keepers     = { image = var.image }
}

resource "random_id" "session" {
  byte_length = 8
  keepers     = { key = var.signing_key }
}
