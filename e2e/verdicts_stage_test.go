package e2e_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planblame/planblame/e2e/toolchain"
)

// A situation is a small configuration, applied and committed on main, and what
// happens to it next.
type situation struct {
	name string
	// engine is tofu unless named, at its default version unless named.
	engine, version string
	// google is the provider's version at the base, if it is used.
	google string
	// dir is the configuration's folder within the repository.
	dir string
	// main is main.tf, and files holds any others.
	main  string
	files map[string]string
	// setUp, if any, finishes the base before it is applied with applyFlags.
	setUp      func(*stack)
	applyFlags []string
	then       func(*stack)
}

func runSituations(t *testing.T, situations []situation) {
	t.Parallel()
	for _, si := range situations {
		t.Run(si.name, func(t *testing.T) {
			t.Parallel()
			si.then(si.applied(t))
		})
	}
}

func (si situation) applied(t *testing.T) *stack {
	t.Helper()
	s := newStack(t, cmp.Or(si.engine, tofu))
	if si.version != "" {
		s.binaries[s.engine] = toolchain.Engine(t, s.engine, si.version)
	}
	toolchain.AddProviders(t, s.mirror, "random=3.9.0", "local=2.9.0")
	s.dir = filepath.Join(s.root, si.dir)
	s.write("main.tf", si.main)
	for name, content := range si.files {
		s.write(name, content)
	}
	if strings.Contains(si.main, "local.image") {
		s.write("image.tf", imageLookup)
		s.publishImage("image-1")
	}
	if si.setUp != nil {
		si.setUp(s)
	}
	if si.google != "" {
		s.requireGoogle(si.google)
	} else {
		s.init()
	}
	s.deploy(si.applyFlags...)
	return s
}

// deploy applies the tree and commits it.
func (s *stack) deploy(flags ...string) {
	s.t.Helper()
	s.must(s.engine, append([]string{"apply", "-auto-approve", "-input=false", "-no-color"}, flags...)...)
	s.commit("Deploy")
}

// requireGoogle pins the provider by its constraint, which every engine understands.
func (s *stack) requireGoogle(version string) {
	s.t.Helper()
	s.offerGoogle(version)
	s.write("versions.tf", fmt.Sprintf(`terraform {
  required_providers {
    google = { source = "hashicorp/google", version = %q }
  }
}
`, version))
	s.must(s.engine, "init", "-upgrade", "-input=false", "-no-color")
}

// imageLookup gives local.image a value that another team controls.
const imageLookup = `data "terraform_remote_state" "images" {
  backend = "local"
  config  = { path = "images.tfstate" }
}

locals {
  image = data.terraform_remote_state.images.outputs.image
}
`

func (s *stack) publishImage(name string) {
	s.t.Helper()
	s.write("images.tfstate", fmt.Sprintf(`{"version": 4, "terraform_version": "1.5.7", "serial": 1, "lineage": "images",
"outputs": {"image": {"value": %q, "type": "string"}}, "resources": []}`, name))
}

// releaseModule tags a new version of the one module that publishModule published,
// after change has edited it.
func (s *stack) releaseModule(tag string, change func(module *stack)) {
	s.t.Helper()
	key := s.must("git", "config", "--global", "--name-only", "--get-regexp", `^url\.`)
	module := *s
	module.dir = strings.TrimSuffix(strings.TrimPrefix(key, "url.file://"), ".insteadof\n")
	change(&module)
	module.commit("Release " + tag)
	module.must("git", "tag", tag)
}

// hclBlock writes a block with one argument on each line.
func hclBlock(header string, arguments ...string) string {
	return header + " {\n  " + strings.Join(arguments, "\n  ") + "\n}\n"
}

// petBlock is an object that the gate guards, and that any edit replaces.
func petBlock(name string, arguments ...string) string {
	return hclBlock(fmt.Sprintf(`resource "random_pet" %q`, name), arguments...)
}

func dataBlock(name string, arguments ...string) string {
	return hclBlock(fmt.Sprintf(`resource "terraform_data" %q`, name), arguments...)
}
