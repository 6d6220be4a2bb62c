variable "environment" {
  type = string
}

variable "services" {
  type = map(object({
    tier     = optional(string, "standard")
    replicas = optional(number, 2)
  }))
}

variable "zones" {
  type = list(string)
}

variable "database_size" {
  type    = string
  default = "small"
}

variable "signing_key" {
  type      = string
  sensitive = true
}
