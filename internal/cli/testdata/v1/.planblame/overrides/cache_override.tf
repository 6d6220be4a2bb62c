resource "terraform_data" "this" {
  # planblame: reads fill this in.
  lifecycle {
    ignore_changes = [input]
  }
}
