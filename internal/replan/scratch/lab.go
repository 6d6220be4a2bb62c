// Package scratch plans variations of a configuration in a private copy, on a
// copy of the state. It only ever reads what is the user's.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/private"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/folders"
)

// Options say what a lab copies and how it plans.
type Options struct {
	// PlanFlags are the user's flags for the engine's plan.
	PlanFlags []string
	// Include lists further files and folders that the configuration reads,
	// absolute or relative to its folder.
	Include []string
	// Variables holds values as TF_VAR_ would. Every other source wins over
	// them, but they win over a variable's default.
	Variables map[string]string
}

// Lab is a private copy of a configuration and its state. It runs one
// experiment at a time.
type Lab struct {
	user    *engine.Workspace
	options Options
	flags   []engine.Flag
	dir     *private.Dir
	tree    *tree

	state []byte
	// remote is set when the user's plans may run in a service, until one has worked here.
	remote  bool
	control *site
	// controlLock and controlModules are what init left in the untouched copy.
	controlLock, controlModules []byte
	// sources are read-only folders with the providers of the untouched copy,
	// and downloads those with further ones.
	sources, downloads []string

	mutex sync.Mutex
	plans atomic.Int32
}

// New copies the configuration, pulls the state and initialises the copy.
func New(ctx context.Context, user *engine.Workspace, options Options) (*Lab, error) {
	if user.Dir == "" {
		return nil, errors.New("planning again needs the configuration; name its folder with --dir")
	}
	flags, err := planFlags(user, options.PlanFlags)
	if err != nil {
		return nil, err
	}
	dir, err := private.New(user.Env())
	if err != nil {
		return nil, err
	}
	l := &Lab{user: user, options: options, flags: flags, dir: dir}
	if err := l.setUp(ctx); err != nil {
		err = l.explain(ctx, l.control, err)
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Lab) setUp(ctx context.Context) (err error) {
	if l.tree, err = newTree(l.dir.Path); err != nil {
		return err
	}
	if err := l.copyConfiguration(ctx); err != nil {
		return fmt.Errorf("cannot copy the configuration: %w", err)
	}
	l.sources = providerSources(l.user)
	if l.control, err = l.locate(ctx); err != nil {
		return err
	}
	if err := l.getModules(ctx, l.control); err != nil {
		return err
	}
	if err := l.pullState(ctx); err != nil {
		return err
	}
	if err := l.adoptState(ctx); err != nil {
		return err
	}
	l.sources = append(l.sources, l.downloads...)
	l.controlLock, l.controlModules = l.control.lock(), l.control.manifest()
	return l.tree.snapshot()
}

// Close removes the copy, the state and every result. It may be called again.
func (l *Lab) Close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.tree != nil {
		l.tree.root.Close()
	}
	return l.dir.Close()
}

// State returns the pulled state, in clear text. It is empty when there is none.
func (l *Lab) State() []byte { return l.state }

// Plans counts the engine plans run so far.
func (l *Lab) Plans() int { return int(l.plans.Load()) }

// Root is the copy's stand-in for the root of the file system: /a/b is copied
// to Root/a/b. Values from path.cwd and abspath start with it.
func (l *Lab) Root() string { return l.tree.dir }

// newDir makes a folder that experiments leave alone.
func (l *Lab) newDir(purpose string) (string, error) {
	return os.MkdirTemp(l.dir.Path, purpose+"-")
}

// confine keeps an engine from writing to the user's data folder and log, and
// from taking flags that were not checked.
func (l *Lab) confine(env process.Env) process.Env {
	if dir := env.Get(folders.DataVariable); filepath.IsAbs(dir) {
		env = env.With(folders.DataVariable, l.tree.copyOf(dir))
	}
	return env.Without("TF_CLI_ARGS", "TF_LOG", "TF_TEMP_LOG_PATH=", "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=")
}
