environment = "staging"
signing_key = "S3CR3T-canary-staging"
zones       = ["a"]

services = {
  basket   = { replicas = 1 }
  checkout = { replicas = 1 }
}
