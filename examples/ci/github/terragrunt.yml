# A whole Terragrunt tree: one report for the pull request, and a deploy that gates
# each unit in dependency order. Do not combine it with terragrunt-hooks.hcl.
name: Terragrunt
on:
  pull_request:
  merge_group: # a merge queue waits for every required check
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

concurrency: terragrunt-${{ github.ref }}

jobs:
  tree:
    runs-on: ubuntu-latest
    env:
      TG_NON_INTERACTIVE: "true"
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # planblame reads the history
          submodules: true
      - uses: gruntwork-io/terragrunt-action@v3 # with no command, it only installs
        with:
          tg_version: 1.0.6
          tofu_version: 1.11.5
      - uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
      - name: Install the kept overrides
        working-directory: live
        run: |
          terragrunt find >"$RUNNER_TEMP/units"
          while read -r unit; do
            if [ -d "$unit/.planblame/overrides" ]; then
              terragrunt init --working-dir "$unit"
              planblame patch --dir "$unit"
            fi
          done <"$RUNNER_TEMP/units"

      - if: github.event_name != 'push'
        working-directory: live
        run: terragrunt run --all --out-dir "$RUNNER_TEMP/plans" -- plan
      - if: github.event_name != 'push'
        uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
          working-directory: live
          plan: ${{ runner.temp }}/plans
          comment: true

      - if: github.event_name == 'push'
        working-directory: live
        run: planblame apply --all --auto-approve --receipt-in-state
