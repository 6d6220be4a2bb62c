# `goreleaser release --snapshot --clean` builds every archive into dist/.
version: 2
project_name: planblame

env: [CGO_ENABLED=0]

before:
  hooks:
    # Not into dist/, which has to be empty when the build starts. With the
    # build's own flags, so that the two share what is compiled.
    - go run -trimpath ./scripts/manual .manual

builds:
  - main: ./cmd/planblame
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w -X github.com/planblame/planblame/internal/cli.version={{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "planblame_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README*
      - docs/**/*.md
      - docs/*.md
      - docs/*.json
      - src: .manual/man/*
        dst: man
      - src: .manual/completions/*
        dst: completions

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  draft: true
