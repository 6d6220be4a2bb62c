name: planblame
description: Say who asked for each change in a Terraform or OpenTofu plan, and stop the destruction that nobody did.

inputs:
  run:
    description: Whether to plan the working directory and check that plan, true or false. Run init first.
    default: "false"
  plan-flags:
    description: Flags for the engine's plan, one a line, such as -var=image_tag=1.4.2.
    default: ""
  plan:
    description: Plans, folders of plans or earlier JSON reports, one a line. Without these or run, planblame is only put on PATH.
    default: ""
  working-directory:
    description: The configuration's folder. Other paths are relative to it.
    default: .
  var-file:
    description: The variable files that the plan was made with, one a line.
    default: ""
  base:
    description: The git revision that was last applied. Found from the event if empty.
    default: ""
  fail-on:
    description: Either destroy or change. The policy file decides if empty.
    default: ""
  approve:
    description: Fingerprints of changes to let through, separated by commas.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request, true or false.
    default: "false"
  comment-key:
    description: Tells this comment from those of other jobs. The working directory if empty.
    default: ""
  token:
    description: The token for the comment. It needs write access to pull requests.
    default: ${{ github.token }}
  archive-url:
    description: The URL of a release archive for the runner's platform. If empty, planblame is built from source.
    default: ""
  archive-checksum:
    description: That archive's SHA-256, or the URL of the release's checksums.txt. Required with archive-url.
    default: ""

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}
  exit-code:
    description: 0 when the plans pass, 1 when they could not be checked, 2 when something is blocked.
    value: ${{ steps.check.outputs.exit-code }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      if: inputs.archive-url == ''
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Install planblame
      shell: bash
      env:
        PLANBLAME_URL: ${{ inputs.archive-url }}
        PLANBLAME_CHECKSUM: ${{ inputs.archive-checksum }}
      run: |
        bin="$RUNNER_TEMP/planblame-bin"
        sh "$GITHUB_ACTION_PATH/scripts/install" "$bin"
        echo "$bin" >>"$GITHUB_PATH"

    - id: check
      name: Check the plan
      if: inputs.plan != '' || inputs.run != 'false'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        RUN: ${{ inputs.run }}
        PLAN_FLAGS: ${{ inputs.plan-flags }}
        PLANS: ${{ inputs.plan }}
        VAR_FILES: ${{ inputs.var-file }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        APPROVE: ${{ inputs.approve }}
      run: |
        gate=(${FAIL_ON:+"--fail-on=$FAIL_ON"} ${APPROVE:+"--approve=$APPROVE"})
        args=(${RUN:+"--run=$RUN"} ${BASE:+"--base=$BASE"})
        while read -r file; do args+=(${file:+"--var-file=$file"}); done <<<"$VAR_FILES"
        while read -r file; do args+=(${file:+"${file/#-/./-}"}); done <<<"$PLANS"
        args+=(--)
        while read -r flag; do args+=(${flag:+"$flag"}); done <<<"$PLAN_FLAGS"

        report="$(mktemp -d "$RUNNER_TEMP/planblame.XXXXXX")/report.json"
        status=0
        planblame check --format json "${gate[@]}" "${args[@]}" >"$report" || status=$?
        echo "exit-code=$status" >>"$GITHUB_OUTPUT"
        if [ -s "$report" ]; then
          echo "report=$report" >>"$GITHUB_OUTPUT"
          # These only show the report. The first run's status is the verdict.
          planblame check "${gate[@]}" "$report" || true
          planblame check --format github "${gate[@]}" "$report" || true
        fi
        exit "$status"

    - id: comment
      name: Comment on the pull request
      if: ${{ !cancelled() && inputs.comment == 'true' && steps.check.outputs.report != '' && github.event.pull_request.number }}
      shell: bash
      # The policy is looked for from here, as it was for the check.
      working-directory: ${{ inputs.working-directory }}
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        KEY: ${{ inputs.comment-key || inputs.working-directory }}
        REPORT: ${{ steps.check.outputs.report }}
      run: |
        # A pull request from a fork has a read-only token. That does not change the verdict.
        planblame comment "--key=$KEY" "$REPORT" ||
          echo "::warning title=planblame::The comment was not posted. The step summary has the report."
