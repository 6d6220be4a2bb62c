# For .gitea/workflows/ or .forgejo/workflows/. Set the secret PLANBLAME_TOKEN to
# a token with the scopes write:issue and read:user.
#
# The job checks out the pull request's own head, so require branches to be up to
# date. Gitea before 1.26 ignores `concurrency`; the state's lock keeps deploys apart.
name: Infrastructure
on:
  pull_request:
  push:
    branches: [main]

concurrency: infra-${{ github.ref }}

jobs:
  infra:
    runs-on: ubuntu-latest
    steps:
      - uses: https://github.com/actions/checkout@v4
        with:
          fetch-depth: 0 # planblame reads the history
          submodules: true
      - uses: https://github.com/hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper hides exit code 2
      - uses: ./tools/planblame
        with:
          archive-url: ${{ vars.PLANBLAME_URL }} # built from source if unset
          archive-checksum: ${{ vars.PLANBLAME_CHECKSUM }}
      - working-directory: infra
        run: terraform init -input=false
      - if: github.event_name == 'pull_request'
        working-directory: infra
        env:
          GITEA_TOKEN: ${{ secrets.PLANBLAME_TOKEN }}
        run: |
          planblame explain --run --format json >report.json
          planblame comment report.json --key infra || echo "The comment was not posted."
          planblame check report.json
      - if: github.event_name == 'push'
        working-directory: infra
        run: planblame apply --auto-approve --receipt-in-state
