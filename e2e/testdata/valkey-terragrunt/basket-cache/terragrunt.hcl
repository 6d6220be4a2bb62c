terraform {
  source = "../modules//cache"
}

remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}

inputs = {
  project = "acme-prod"
  region  = "europe-west4"
  name    = "basket-cache"
  network = "shop"
  mode    = "CLUSTER_DISABLED"
  labels  = { team = "checkout" }
}
