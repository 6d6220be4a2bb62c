# A version bump asks for no change to infrastructure, so any change fails it.
# As a required check, this makes automatic merging safe. Dependabot's runs read
# cloud credentials from the Dependabot secrets, not from those of Actions.
name: Dependency update
on: [pull_request, merge_group] # a merge queue waits for every required check

permissions:
  contents: read
  pull-requests: write

concurrency: update-${{ github.ref }}

jobs:
  plan:
    if: contains(fromJSON('["renovate[bot]", "dependabot[bot]"]'), github.event.pull_request.user.login)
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
          fail-on: change
          comment: true
          comment-key: dependency-update
