# Applies the stacks of fleet.yml, each behind its own gate. The jobs do not wait
# for each other, so give a stack that reads another's outputs a job with `needs`.
name: Deploy the fleet
on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: deploy

jobs:
  apply:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # a blocked stack must not cancel another's apply
      matrix:
        stack: [network, data, shop]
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
      - working-directory: stacks/${{ matrix.stack }}
        run: |
          terraform init -input=false
          planblame apply --auto-approve --receipt-in-state
