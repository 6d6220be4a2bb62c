version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        no-io:
          files: ["**/internal/blame/**", "**/internal/gate/**", "**/internal/fix/*.go", "**/internal/receipt/**", "!$test"]
          deny:
            - { pkg: "os", desc: takes values and returns values }
            - { pkg: "net/http", desc: takes values and returns values }
            - { pkg: "io/fs", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/baseline", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/engine", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/input", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/atomicfile", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/paths", desc: takes values and returns values }
            - { pkg: "github.com/planblame/planblame/internal/report", desc: takes values and returns values }
        evidence:
          files: ["**/internal/plan/**", "**/internal/config/**", "**/internal/secret/**", "**/internal/receipt/**", "**/internal/baseline/**", "**/internal/apilog/**", "**/internal/auditlog/**", "**/internal/engine/**", "**/internal/provider/**", "**/internal/report/**", "**/internal/forge/**", "**/internal/input/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/blame", desc: comes before judging or after it }
            - { pkg: "github.com/planblame/planblame/internal/gate", desc: comes before judging or after it }
            - { pkg: "github.com/planblame/planblame/internal/fix", desc: comes before judging or after it }
        verdict:
          files: ["**/internal/blame/verdict/**", "**/internal/blame/facts/**", "**/internal/blame/moves/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/blame/cause", desc: a cause never decides a verdict }
        blame:
          files: ["**/internal/blame/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/gate", desc: blame comes first }
            - { pkg: "github.com/planblame/planblame/internal/fix", desc: blame comes first }
        inner:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/diagnose/**", "!**/internal/replan/**", "!**/internal/apply/**", "!**/internal/approve/**", "!**/internal/record/**", "!**/internal/prove/**", "!**/internal/fix/search/**", "!**/internal/upgrade/**", "!**/internal/bisect/**", "!**/internal/audit/**", "!**/internal/bugreport/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/diagnose", desc: only commands and experiments drive a diagnosis }
            - { pkg: "github.com/planblame/planblame/internal/replan", desc: only commands and experiments drive a diagnosis }
        commands:
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/apply$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/approve$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/prove$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/fix/search$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/upgrade$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/bisect$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/audit$", desc: only cli runs a command; what two share belongs in replan }
            - { pkg: "github.com/planblame/planblame/internal/bugreport$", desc: only cli runs a command; what two share belongs in replan }
        terminal:
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - { pkg: "github.com/spf13/", desc: only cli knows the command line }
            - { pkg: "golang.org/x/term", desc: only cli knows the terminal }
        holdback:
          files: ["**/internal/apply/holdback.go", "**/internal/apply/narrow.go", "**/internal/apply/outputs.go"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/report", desc: decides from judgements and the gate }
            - { pkg: "github.com/planblame/planblame/internal/diagnose/publish", desc: decides from judgements and the gate }
        report:
          files: ["**/internal/report/**", "!$test"]
          list-mode: lax
          allow: ["github.com/planblame/planblame/internal/plan$", "github.com/planblame/planblame/internal/words$", "github.com/planblame/planblame/internal/provider/facts$"]
          deny:
            - { pkg: "github.com/planblame/planblame/", desc: renders the values that it is given }
        silent:
          files: ["**/internal/plan/**", "**/internal/config/**", "**/internal/secret/**", "**/internal/baseline/**", "**/internal/apilog/**", "**/internal/auditlog/**", "**/internal/engine/**", "**/internal/provider/**", "**/internal/replan/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/report", desc: what gathers evidence renders nothing }
        leaves:
          files: ["**/internal/plan/*.go", "**/internal/paths/**", "**/internal/folders/**", "**/internal/memo/**", "**/internal/words/**", "**/internal/textfile/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/", desc: everything else builds on this }
        readers:
          files: ["**/internal/plan/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/secret", desc: secret builds on the plan }
        cli:
          files: ["**/internal/**", "!$test"]
          deny:
            - { pkg: "github.com/planblame/planblame/internal/cli", desc: nothing imports the commands }
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - comments
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
