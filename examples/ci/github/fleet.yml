# Plans each stack in a job of its own, and merges the reports into one comment.
# fleet-deploy.yml applies them.
name: Fleet
on: [pull_request, merge_group] # a merge queue waits for every required check

permissions:
  contents: read

concurrency: fleet-${{ github.ref }}

jobs:
  plan:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        stack: [network, data, shop]
    env:
      STACK: ${{ matrix.stack }}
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
      - run: |
          terraform -chdir="stacks/$STACK" init -input=false
          planblame explain --run --dir "stacks/$STACK" --format json >"$STACK.json"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report-${{ matrix.stack }}
          path: ${{ matrix.stack }}.json

  # Make this job the required check.
  report:
    needs: plan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
      - uses: actions/download-artifact@v5
        with:
          pattern: report-*
          merge-multiple: true
          path: reports
      - run: planblame check reports/*.json --format github
      - if: ${{ !cancelled() }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: planblame comment reports/*.json --key fleet || echo "::warning::The comment was not posted."
      - name: A stack that left no report has not passed
        if: needs.plan.result != 'success'
        run: exit 1
