module "platform" {
  source = "../../modules/platform"

  environment = var.environment
  services    = var.services
  zones       = var.zones
  signing_key = var.signing_key
  image       = "candidate"
}

resource "random_pet" "sandbox" {
  prefix = "sandbox-${var.database_size}"
}

resource "terraform_data" "preview" {
  count = 100

  input = "preview-${count.index}"
}
