# For the root.hcl that units include. `terragrunt plan` saves and explains a
# plan; `terragrunt apply` checks that plan and applies no other. Use either
# these hooks or `planblame apply`, which makes a plan of its own.
# With Terragrunt 0.79, give `terragrunt apply` no flags: it puts them after the
# plan file, where the engine refuses them.
locals {
  unit = get_terragrunt_dir()
  plan = "${local.unit}/tfplan"
}

terraform {
  extra_arguments "save_plan" {
    commands  = ["plan"]
    arguments = ["-out=${local.plan}"]
  }

  extra_arguments "apply_saved_plan" {
    commands  = ["apply"]
    arguments = [local.plan]
  }

  after_hook "explain" {
    commands = ["plan"]
    execute  = ["planblame", "explain", local.plan, "--dir", local.unit]
  }

  before_hook "check" {
    commands = ["apply"]
    execute  = ["planblame", "check", local.plan, "--dir", local.unit]
  }

  after_hook "record" {
    commands = ["apply"]
    execute  = ["planblame", "record", "--dir", local.unit]
  }
}
