# Notices drift, or an API that answers differently, before a deploy does.
name: Nightly plan
on:
  schedule:
    - cron: 17 3 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # planblame reads the history
          submodules: true
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper hides exit code 2
      - uses: ./tools/planblame
      # All of main has been applied, so the base is HEAD.
      - working-directory: infra
        run: |
          terraform init -input=false
          planblame check --run --fail-on change --base HEAD --format github
