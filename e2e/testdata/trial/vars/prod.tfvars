environment   = "prod"
database_size = "large"
signing_key   = "S3CR3T-canary-first"
zones         = ["a", "b", "c", "d"]

services = {
  basket    = {}
  catalog   = { replicas = 4 }
  checkout  = { tier = "critical", replicas = 4 }
  invoices  = {}
  loyalty   = {}
  payments  = { tier = "critical", replicas = 3 }
  reviews   = { tier = "batch" }
  search    = { replicas = 6 }
  shipping  = {}
  warehouse = {}
}
