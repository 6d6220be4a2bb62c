package scratch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// backendOverride sorts after the user's own override files, so it wins.
const backendOverride = "~planblame_override.tf"

// pullState reads the state in the user's folder, whose init may have had
// flags that only it remembers. Failing that, it initialises the copy.
func (l *Lab) pullState(ctx context.Context) error {
	if dir := l.user.WorkDir(); !l.user.IsTerragrunt() || paths.Exists(l.user.DataDir()) || paths.Exists(filepath.Join(dir, "terraform.tfstate")) {
		env := l.control.Env().With(folders.DataVariable, l.user.DataDir())
		err := l.pullFrom(ctx, l.user.At(dir, env))
		if failure, ok := errors.AsType[*engine.Error](err); !ok || !failure.NeedsInit() {
			return err
		}
	}
	if err := l.install(ctx, l.control, nil, l.control.backendFlags...); err != nil {
		return fmt.Errorf("the folder is not initialised, and its copy cannot be; run init first: %w", err)
	}
	return l.pullFrom(ctx, l.control.Workspace)
}

func (l *Lab) pullFrom(ctx context.Context, from *engine.Workspace) (err error) {
	l.remote = from.Backend() == "cloud" || from.Backend() == "remote"
	// Several backends create a workspace that is asked for and missing.
	if name := from.WorkspaceName(); name != "default" && !l.remote {
		list, err := from.Run(ctx, slices.Concat([]string{"workspace", "list"}, l.control.variableFlags("workspace"))...)
		if err == nil && !slices.Contains(strings.Fields(string(list)), name) {
			return fmt.Errorf("the workspace %q does not exist; check TF_WORKSPACE, or select another", name)
		}
	}
	if l.state, err = from.PullState(ctx, engine.Args(l.control.flags)...); err != nil {
		return fmt.Errorf("cannot read the state: %w", err)
	}
	return nil
}

func (l *Lab) stateDir() string { return filepath.Join(l.dir.Path, "state") }

// adoptState sets the copy up on the pulled state.
func (l *Lab) adoptState(ctx context.Context) error {
	s := l.control
	path := filepath.Join(l.stateDir(), s.WorkspaceName(), "terraform.tfstate")
	if !paths.Within(l.stateDir(), path) {
		return fmt.Errorf("%q is no workspace name; check TF_WORKSPACE", s.WorkspaceName())
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// The state comes before init, which also installs the providers that only the state needs.
	var err error
	switch {
	case len(l.state) == 0:
	case encrypts(s):
		err = l.encryptState(ctx, s)
	default:
		err = os.WriteFile(path, l.state, 0o600)
	}
	if err != nil {
		return err
	}
	return l.initialise(ctx, s, nil)
}

// encryptState has the engine store the copy, since it would refuse clear text.
func (l *Lab) encryptState(ctx context.Context, s *site) error {
	lock := s.lock()
	if err := l.initialise(ctx, s, nil); err != nil {
		return err
	}
	pulled := filepath.Join(l.dir.Path, "pulled.tfstate")
	if err := os.WriteFile(pulled, l.state, 0o600); err != nil {
		return err
	}
	defer os.Remove(pulled)
	if _, err := s.Run(ctx, slices.Concat([]string{"state", "push"}, s.variableFlags("state"), []string{pulled})...); err != nil || lock == nil {
		return err
	}
	return l.tree.write(s.lockPath(), lock) // With no state, init may have dropped a provider.
}

var encryptionBlock = regexp.MustCompile(`\bencryption"?\s*[:{]`)

func encrypts(s *site) bool {
	if s.Name != engine.Tofu {
		return false
	}
	return s.Env().Get("TF_ENCRYPTION") != "" || slices.ContainsFunc(configurationFiles(s.Dir), func(path string) bool {
		text, _ := os.ReadFile(path)
		return encryptionBlock.Match(text)
	})
}

// overrideBackend points the configuration at the pulled state. Local state
// in the copy goes, or init would offer to migrate it.
func (l *Lab) overrideBackend(s *site) error {
	file := hclwrite.NewFile()
	backend := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("backend", []string{"local"}).Body()
	backend.SetAttributeValue("path", cty.StringVal(filepath.Join(l.stateDir(), "default", "terraform.tfstate")))
	backend.SetAttributeValue("workspace_dir", cty.StringVal(l.stateDir()))
	return errors.Join(
		l.tree.write(filepath.Join(s.Dir, backendOverride), file.Bytes()),
		l.tree.remove(filepath.Join(s.Dir, "terraform.tfstate"), filepath.Join(s.Dir, folders.Workspaces)),
	)
}

// initialise installs the providers and sets up the local backend, and makes
// sure that it is this backend that the engine took.
func (l *Lab) initialise(ctx context.Context, s *site, swaps map[string]string) error {
	record := filepath.Join(s.DataDir(), "terraform.tfstate")
	if err := errors.Join(l.overrideBackend(s), l.tree.remove(record)); err != nil {
		return err
	}
	if err := l.install(ctx, s, swaps); err != nil {
		return err
	}
	recorded, _ := os.ReadFile(record)
	if s.Backend() != "local" || !bytes.Contains(recorded, []byte(filepath.Base(l.dir.Path))) {
		return fmt.Errorf("the copy cannot be cut off from the real state; rename the override file that sorts after %s", backendOverride)
	}
	return nil
}
