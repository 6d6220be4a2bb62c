variable "size" {}

resource "terraform_data" "disk" {
  triggers_replace = var.size
}
