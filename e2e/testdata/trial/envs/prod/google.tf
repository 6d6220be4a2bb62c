resource "google_pubsub_topic" "events" {
  for_each = toset(["orders", "payments", "refunds"])

  name = "${var.environment}-${each.key}"
}

resource "google_pubsub_subscription" "audit" {
  name  = "audit"
  topic = google_pubsub_topic.events["orders"].id
}

resource "google_vpc_access_connector" "egress" {
  name          = "egress"
  region        = "europe-west4"
  network       = "default"
  ip_cidr_range = "10.64.0.0/28"
}
