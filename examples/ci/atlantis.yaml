# Server-side repository configuration. Put planblame on the server's PATH, and
# start Atlantis with --checkout-strategy=merge so that it clones the base branch.
repos:
  - id: /.*/
    workflow: planblame

workflows:
  planblame:
    plan:
      steps:
        - init
        - plan
        - show
        - run: planblame explain "$SHOWFILE" --saved-plan "$PLANFILE" --base "origin/$BASE_BRANCH_NAME"
    apply:
      steps:
        # A step that fails stops the workflow, so a blocked plan is not applied.
        - run: planblame check "$SHOWFILE" --saved-plan "$PLANFILE" --base "origin/$BASE_BRANCH_NAME"
        - apply
