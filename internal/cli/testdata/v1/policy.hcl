fail_on     = "destroy"
own_modules = ["git::https://git.example.com/platform/*"]
protect     = ["google_sql_database_instance.*", "module.vpn"]

allow {
  address = "module.runners.google_compute_disk.boot"
  cause   = "input-changed"
  reason  = "Runners follow the newest image."
  expires = "2031-06-30"
}
