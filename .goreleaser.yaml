# `goreleaser release --snapshot --clean` builds every archive and package into dist/.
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

nfpms:
  - file_name_template: "planblame_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [deb, rpm]
    description: Say who asked for each change in a Terraform or OpenTofu plan
    maintainer: The planblame authors
    license: Apache-2.0
    section: admin
    recommends: [git]
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: LICENSE, dst: /usr/share/doc/planblame/copyright }
      - { src: .manual/man/*, dst: /usr/share/man/man1/ }
      - { src: .manual/completions/planblame.bash, dst: /usr/share/bash-completion/completions/planblame }
      - { src: .manual/completions/planblame.fish, dst: /usr/share/fish/vendor_completions.d/planblame.fish }
      - { src: .manual/completions/_planblame, dst: /usr/share/zsh/vendor-completions/_planblame, packager: deb }
      - { src: .manual/completions/_planblame, dst: /usr/share/zsh/site-functions/_planblame, packager: rpm }

checksum:
  name_template: checksums.txt
  algorithm: sha256

release:
  draft: true
  extra_files:
    - glob: Dockerfile
    - glob: scripts/install
