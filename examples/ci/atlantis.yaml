# Server-side repository configuration. Put planblame on the server's PATH, and
# start Atlantis with --checkout-strategy=merge so that it clones the base branch.
#
# Atlantis applies before the merge, so the base branch need not be what was
# applied. The receipt tells; do not pass --base.
repos:
  - id: /.*/
    workflow: planblame

workflows:
  planblame:
    plan:
      steps:
        - init
        - run: planblame patch
        - plan
        - show
        - run: planblame explain "$SHOWFILE" --saved-plan "$PLANFILE"
    apply:
      steps:
        # A step that fails stops the workflow, so a blocked plan is not applied.
        - run: planblame check "$SHOWFILE" --saved-plan "$PLANFILE"
        # Atlantis deletes a plan that it has applied.
        - run: cp "$PLANFILE" "$PLANFILE.applied"
        - apply
        - run: |
            set -e
            engine=$(command -v "terraform$ATLANTIS_TERRAFORM_VERSION" || echo terraform)
            planblame record "$SHOWFILE" --saved-plan "$PLANFILE.applied" --engine "$engine" --receipt-in-state
            rm "$PLANFILE.applied"
