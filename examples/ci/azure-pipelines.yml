# For Azure Repos. Add this pipeline to main's branch policies as a build
# validation, which is what runs it for pull requests, and let the project's build
# service "Contribute to pull requests". TerraformInstaller comes with Microsoft
# DevLabs' Terraform extension.
trigger:
  batch: true # one deploy at a time
  branches:
    include: [main]

pool:
  vmImage: ubuntu-latest

steps:
  - checkout: self
    fetchDepth: 0 # planblame reads the history
    submodules: true
  - task: TerraformInstaller@1
    inputs:
      terraformVersion: 1.15.5
  # Takes the archive that the variables PLANBLAME_URL and PLANBLAME_CHECKSUM name, or else builds.
  - task: GoTool@0
    condition: and(succeeded(), eq(variables['PLANBLAME_URL'], ''))
    inputs:
      version: 1.26.0
  - bash: |
      set -e
      sh tools/planblame/scripts/install "$AGENT_TEMPDIRECTORY/bin"
      echo "##vso[task.prependpath]$AGENT_TEMPDIRECTORY/bin"
    name: build
  - bash: terraform init -input=false
    workingDirectory: infra

  - bash: |
      set -e
      planblame explain --run --format json >report.json
      planblame comment report.json --key infra || echo "The comment was not posted."
      planblame check report.json
    displayName: Check
    condition: and(succeeded(), eq(variables['Build.Reason'], 'PullRequest'))
    workingDirectory: infra
    env:
      SYSTEM_ACCESSTOKEN: $(System.AccessToken)

  - bash: planblame apply --auto-approve --receipt-in-state
    displayName: Apply
    condition: and(succeeded(), eq(variables['Build.SourceBranch'], 'refs/heads/main'))
    workingDirectory: infra
