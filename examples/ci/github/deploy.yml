# Takes the place of `terraform apply -auto-approve`. The receipt goes into the
# state, where the next pull request finds it.
name: Deploy
on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  apply:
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
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
      - working-directory: infra
        run: |
          terraform init -input=false
          planblame apply --auto-approve --receipt-in-state
