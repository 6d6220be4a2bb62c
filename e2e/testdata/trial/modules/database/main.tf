variable "name" {}
variable "size" {}

resource "random_pet" "instance" {
  prefix  = "db-${var.name}"
  keepers = { size = var.size }
}

resource "random_id" "backup" {
  byte_length = 4
  keepers     = { instance = random_pet.instance.id, schedule = "daily" }
}

output "name" {
  value = var.name
}
