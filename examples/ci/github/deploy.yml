# Takes the place of `terraform apply -auto-approve`. To let a blocked change
# through, start the workflow by hand with the fingerprints from the report.
name: Deploy
on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      approve:
        description: Fingerprints to let through, separated by commas
        required: false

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
      - name: Restore the receipt
        uses: actions/cache/restore@v4
        with:
          path: infra/.planblame
          key: receipt-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: receipt-
      - working-directory: infra
        env:
          APPROVE: ${{ inputs.approve }}
        run: |
          terraform init -input=false
          planblame apply --auto-approve ${APPROVE:+"--approve=$APPROVE"}
      - name: Save the receipt, also of a partial apply
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: infra/.planblame
          key: receipt-${{ github.run_id }}-${{ github.run_attempt }}
