# Checks the plan of each pull request, and explains it in one comment.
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
      - working-directory: infra
        run: terraform init -input=false
      - uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
          working-directory: infra
          run: true
          comment: true
