# For .spacelift/config.yml, with planblame in the runner image. A pull request can
# edit that file; to rule that out, put the same hooks in a context.
#
# Not run on Spacelift. The tests play these hooks around a real engine, on an http
# backend, in a clone with the whole history. In a shallow one more is unknown.
version: "2"

stack_defaults:
  after_init:
    - planblame patch
  after_plan:
    - planblame check spacelift.plan
  after_apply:
    - planblame record spacelift.plan --receipt-in-state
