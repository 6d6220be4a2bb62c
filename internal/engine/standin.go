package engine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/paths"
)

// To stage a unit, this program stands in for the engine: it notes how
// Terragrunt calls it, and ends Terragrunt before any after_hook can announce
// a plan that is only an experiment.

const (
	standInName = "planblame-stand-in"
	ordersFile  = "orders.json"
)

// orders tell the stand-in what to do.
type orders struct {
	Engine, Unit, Modules string
}

// call is how the stand-in was called.
type call struct {
	Dir       string
	Env, Args []string
}

func installStandIn(dir string, orders orders) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if err := writeJSON(filepath.Join(dir, ordersFile), orders); err != nil {
		return "", err
	}
	path := filepath.Join(dir, standInName)
	if runtime.GOOS != "windows" {
		return path, os.Symlink(self, path)
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return "", err
	}
	return path + ".exe", os.WriteFile(path+".exe", program, 0o700)
}

// The stand-in is told by its name and not by a variable, which a hook that
// runs planblame would inherit. It starts here so that test binaries have it too.
func init() {
	if len(os.Args) < 2 || strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != standInName {
		return
	}
	err := standIn(filepath.Dir(os.Args[0]), os.Args[1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func standIn(home string, args []string) error {
	var orders orders
	if err := readJSON(filepath.Join(home, ordersFile), &orders); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	this := call{dir, os.Environ(), args[1:]}
	switch ownUnit := dir == orders.Unit || strings.Contains(dir, cacheKey(orders.Unit)); {
	case args[0] == "plan":
		if err := writeJSON(filepath.Join(home, "plan"), this); err != nil {
			return err
		}
		terragrunt, err := os.FindProcess(os.Getppid())
		if err != nil {
			return err
		}
		return terragrunt.Kill()
	case args[0] == "init" && ownUnit:
		if err := writeJSON(filepath.Join(home, "init"), this); err != nil {
			return err
		}
		return orders.getModules(dir)
	}
	cmd := exec.Command(orders.Engine, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// getModules does the part of init that hooks may rely on, and leaves the
// backend alone. A failure is left for the real init to report.
func (o orders) getModules(dir string) error {
	modules := filepath.Join((&Workspace{Dir: dir, env: os.Environ()}).DataDir(), folders.Modules)
	if !strings.HasPrefix(modules, o.Unit+string(filepath.Separator)) {
		return nil // TF_DATA_DIR may lead to the user's own modules.
	}
	if paths.Exists(o.Modules) && !paths.Exists(modules) {
		if err := os.CopyFS(modules, os.DirFS(o.Modules)); err != nil {
			return err
		}
	}
	_ = exec.Command(o.Engine, "get").Run()
	return nil
}
