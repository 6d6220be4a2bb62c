# For an HCP Terraform workspace that is connected to the repository. It refuses
# `plan -out` and applies by itself, so this checks the text of a speculative
# plan. Make it a required check: nothing gates the apply or writes a receipt.
# A workspace with no such connection takes pull-request.yml and deploy.yml.
#
# Not run against HCP Terraform. The tests play these steps on an http backend.
name: Plan
on: [pull_request, merge_group] # a merge queue waits for every required check

permissions:
  contents: read
  pull-requests: write

concurrency: plan-${{ github.ref }}

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # planblame reads the history
          submodules: true
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper hides exit code 2
          cli_config_credentials_token: ${{ secrets.TF_API_TOKEN }}
      - working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -no-color >plan.txt
      - uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
          working-directory: infra
          plan: plan.txt
          comment: true
