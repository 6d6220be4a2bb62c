# Set GITLAB_TOKEN to a masked project access token with the api scope. Without
# merged results pipelines the job plans the branch as it is, so keep it rebased.
stages: [build, plan, apply]

variables:
  GIT_DEPTH: "0" # planblame reads the history
  GIT_SUBMODULE_STRATEGY: normal

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

build:
  stage: build
  image: golang:1.26
  script:
    # Takes the archive that the variables PLANBLAME_URL and PLANBLAME_CHECKSUM name, or else builds.
    - sh tools/planblame/scripts/install "$CI_PROJECT_DIR/bin"
  artifacts:
    paths: [bin/planblame]

.terraform:
  image:
    name: hashicorp/terraform:1.15
    entrypoint: [""]
  before_script:
    - export PATH="$CI_PROJECT_DIR/bin:$PATH"
    - cd infra
    - terraform init -input=false

plan:
  extends: .terraform
  stage: plan
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - planblame explain --run --format json >report.json
    - planblame comment report.json --key infra || echo "The comment was not posted."
    - planblame check report.json

apply:
  extends: .terraform
  stage: apply
  resource_group: infra
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - planblame apply --auto-approve --receipt-in-state
