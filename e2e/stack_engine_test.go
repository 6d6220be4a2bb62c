package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/planblame/planblame/e2e/fakecloud"
	"github.com/planblame/planblame/e2e/toolchain"
)

const (
	lockFile  = ".terraform.lock.hcl"
	stateFile = "terraform.tfstate"
)

// offerGoogle puts versions of the google provider in the stack's mirror.
func (s *stack) offerGoogle(versions ...string) {
	s.t.Helper()
	for _, version := range versions {
		toolchain.AddProviders(s.t, s.mirror, "google="+version)
	}
}

// useGoogle locks the stack to a version of the google provider, its only one,
// and installs it.
func (s *stack) useGoogle(version string) {
	s.t.Helper()
	host := "registry.opentofu.org"
	if s.engine == terraform {
		host = "registry.terraform.io"
	}
	s.offerGoogle(version)
	s.write(lockFile, fmt.Sprintf("provider %q {\n  version = %q\n}\n", host+"/hashicorp/google", version))
	s.init()
}

// interpose puts a script before the engine. hook is shell text that has the engine's
// arguments, and the engine itself as $engine.
func (s *stack) interpose(hook string) (path string) {
	path = filepath.Join(s.t.TempDir(), s.engine)
	s.check(os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nengine=%q\n%s\nexec \"$engine\" \"$@\"\n", s.binaries[s.engine], hook), 0o755))
	return path
}

func (s *stack) init() {
	s.t.Helper()
	s.must(s.engine, "init", "-input=false", "-no-color")
}

func (s *stack) apply() {
	s.t.Helper()
	s.must(s.engine, "apply", "-auto-approve", "-input=false", "-no-color")
}

// plan writes tfplan and plan.json, and returns the engine's action for each
// managed object that changes.
func (s *stack) plan(flags ...string) map[string]string {
	s.t.Helper()
	s.must(s.engine, append([]string{"plan", "-input=false", "-no-color", "-out=" + s.path("tfplan")}, flags...)...)
	shown := s.must(s.engine, "show", "-json", s.path("tfplan"))
	s.write("plan.json", shown)

	var decoded struct {
		Changes []struct {
			Address string `json:"address"`
			Mode    string `json:"mode"`
			Change  struct {
				Actions []string `json:"actions"`
			} `json:"change"`
		} `json:"resource_changes"`
	}
	s.check(json.Unmarshal([]byte(shown), &decoded))
	actions := map[string]string{}
	for _, c := range decoded.Changes {
		switch {
		case c.Mode != "managed" || c.Change.Actions[0] == "no-op":
		case len(c.Change.Actions) == 2:
			actions[c.Address] = "replace"
		default:
			actions[c.Address] = c.Change.Actions[0]
		}
	}
	return actions
}

// actions returns what plan does. It saves no plan, and so spares the engine a second start.
func (s *stack) actions() map[string]string {
	s.t.Helper()
	actions, ended := map[string]string{}, false
	for line := range strings.Lines(s.must(s.engine, "plan", "-input=false", "-json")) {
		var message struct {
			Type   string `json:"type"`
			Change struct {
				Action   string `json:"action"`
				Resource struct {
					Address string `json:"addr"`
				} `json:"resource"`
			} `json:"change"`
		}
		s.check(json.Unmarshal([]byte(line), &message))
		leavesAlone := slices.Contains([]string{"noop", "read", "move", "import"}, message.Change.Action)
		if message.Type == "planned_change" && !leavesAlone {
			// The engine's progress has another word for it than its plan.
			actions[message.Change.Resource.Address] = strings.Replace(message.Change.Action, "remove", "forget", 1)
		}
		ended = ended || message.Type == "change_summary"
	}
	if !ended {
		s.t.Fatal("the plan has no summary")
	}
	return actions
}

// useHTTPBackend moves the state to a remote backend, and commits that.
func (s *stack) useHTTPBackend() *fakecloud.Backend {
	s.t.Helper()
	backend := fakecloud.NewBackend(s.t, []byte(s.read(stateFile)))
	s.check(os.Remove(s.path(stateFile)))
	s.write("backend.tf", backend.Config())
	s.init()
	s.commit("Keep the state in a backend")
	return backend
}
