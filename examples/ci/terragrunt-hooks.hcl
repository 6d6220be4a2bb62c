# For the root.hcl that units include. `terragrunt plan` saves and explains a
# plan; `terragrunt apply` checks that plan, applies no other, and records it.
# Use either these hooks or `planblame apply`, which makes a plan of its own.
#
# Terragrunt 0.79 puts flags after the plan file, where the engine refuses them. So
# give its `apply` none, and its `run --all` an --out-dir. It also saves the plan in
# a unit that has no source, so have git ignore tfplan.tfplan.
locals {
  unit = get_terragrunt_dir()
  args = get_terraform_cli_args()

  # The plan file that the command names, if any. --out-dir and --json-out-dir name one too.
  named = get_terraform_command() == "plan" ? flatten(regexall("\n--?out[=\n](.+)", join("\n", local.args))) : [
    for index, arg in local.args : arg if index > 0 && !startswith(arg, "-")
  ]
  # A relative path starts where the engine runs, and hooks run there too.
  plan = length(local.named) > 0 ? reverse(local.named)[0] : "tfplan.tfplan"
}

terraform {
  # The command's own -out comes later and wins. Keep this list literal: a computed
  # one might hold a -var, so every variable would count as unknown.
  extra_arguments "save_plan" {
    commands  = ["plan"]
    arguments = ["-out=tfplan.tfplan"]
  }

  extra_arguments "apply_saved_plan" {
    commands  = ["apply"]
    arguments = length(local.named) > 0 ? [] : [local.plan]
  }

  before_hook "patch" {
    commands = ["plan"]
    execute  = ["planblame", "patch", "--dir", local.unit]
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
    execute  = ["planblame", "record", local.plan, "--dir", local.unit, "--receipt-in-state"]
  }
}
