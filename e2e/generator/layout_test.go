package generator

import "fmt"

const (
	production = "env/production.tfvars"
	staging    = "env/staging.tfvars"

	// These are outside the repository.
	ownState      = "stack.tfstate"
	platformState = "platform.tfstate"
	emptyState    = "empty.tfstate"
)

// A layout is everything that the engine is given at one moment of a story.
type layout struct {
	files   map[string]string // in the configuration's folder, tracked or ignored
	outside map[string]string // in outsideDir
	flags   []string
	env     []string

	outsideDir    string
	remoteOutputs map[string]any
}

func (l *layout) add(file, format string, args ...any) {
	l.files[file] += fmt.Sprintf(format, args...)
}

const versions = `terraform {
  required_providers {
    random = { source = "hashicorp/random" }
    local  = { source = "hashicorp/local" }
  }
  backend "local" {
    path = "%[1]s/%[2]s"
  }
}

data "terraform_remote_state" "platform" {
  backend = "local"
  config  = { path = "%[1]s/%[3]s" }
}
`

// layoutAfter tells a seed's story afresh, with only the events that have happened.
func layoutAfter(seed uint64, outsideDir string, happened func(event) bool) *layout {
	s := newStory(seed)
	for _, e := range s.events {
		if happened(e) {
			e.do()
		}
	}
	out := &layout{files: map[string]string{}, outside: map[string]string{}, outsideDir: outsideDir, remoteOutputs: map[string]any{}}
	out.add(".gitignore", ".terraform/\ndist/\n*.local.auto.tfvars\n")
	out.add("versions.tf", versions, outsideDir, ownState, platformState)
	out.add(production, "# Production\n")
	out.add(staging, "# Staging\n")
	if s.varFile != "" {
		out.flags = append(out.flags, "-var-file="+s.varFile)
	}
	for _, b := range s.blocks {
		b.render(out)
	}
	out.outside[platformState] = stateWith(out.remoteOutputs)
	out.outside[emptyState] = stateWith(map[string]any{})
	return out
}

func stateWith(outputs map[string]any) string {
	return encode(map[string]any{"version": 4, "serial": 1, "lineage": "platform", "outputs": outputs, "resources": []any{}})
}
