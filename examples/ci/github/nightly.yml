# Notices drift, or an API that answers differently, before a deploy does.
# It fails only for what the night before did not have.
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
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
      - uses: actions/cache/restore@v4
        with:
          path: infra/last-night.json
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      # All of main has been applied, so the base is HEAD. Exit code 2 is judged in the last step.
      - working-directory: infra
        run: |
          terraform init -input=false
          since=()
          if [ -f last-night.json ]; then since=(--since last-night.json); fi
          planblame check --run --fail-on change --base HEAD --ask-cloud "${since[@]}" --format json >tonight.json || [ $? = 2 ]
          mv tonight.json last-night.json
      - uses: actions/cache/save@v4
        with:
          path: infra/last-night.json
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Speak up if something is new
        working-directory: infra
        run: |
          if jq --exit-status 'any(.plans[].changes[]; .blocked and .new != false)' last-night.json; then
            planblame check last-night.json --format github
          else
            planblame explain last-night.json --format markdown >>"$GITHUB_STEP_SUMMARY"
          fi
