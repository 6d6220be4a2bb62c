package toolchain

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// InstallProgram returns the path of an engine or tool, installing it if need be.
func InstallProgram(name, version string) (string, error) {
	if DefaultVersion(name) == "" {
		return "", fmt.Errorf("%q is not an engine or tool that has a pinned version", name)
	}
	pkg := condaPackage{name: name, version: version, binary: name}
	if name == "tofu" {
		pkg.name = "opentofu"
	}
	path, err := pkg.install(pkg.fetch)
	if err == nil {
		return path, nil
	}
	if path, ok := onPath(name, version); ok {
		return path, nil
	}
	return "", fmt.Errorf("needs %s %s: install micromamba, or put %s on PATH (%w)", name, version, name, err)
}

// InstallProvider returns the path of a provider's binary, installing it if need be.
func InstallProvider(name, version string) (string, error) {
	pkg := condaPackage{name: "terraform-provider-" + name, version: version, binary: "terraform-provider-" + name}
	path, err := pkg.install(func(dir string) error {
		condaErr := pkg.fetch(dir)
		if condaErr == nil {
			return nil
		}
		if err := downloadProvider(dir, name, version); err != nil {
			return fmt.Errorf("%w; %w", condaErr, err)
		}
		return nil
	})
	if err != nil {
		return "", fmt.Errorf("needs the %s provider %s: install micromamba, or put terraform or tofu on PATH (%w)", name, version, err)
	}
	return path, nil
}

// onPath accepts any version in place of the default one. A test that asks for
// another version is about that version.
func onPath(name, version string) (string, bool) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", false
	}
	if version == DefaultVersion(name) {
		return path, true
	}
	cmd := exec.Command(path, "--version")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	out, err := cmd.Output()
	return path, err == nil && string(versionNumber.Find(out)) == version
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// A condaPackage is one version of a program, under its conda-forge name.
type condaPackage struct{ name, version, binary string }

// install returns the binary from the cache, after calling fill if it is not
// there. A folder gets its final name only when it is complete, so neither a
// parallel test process nor an interrupted one leaves half a package.
func (p condaPackage) install(fill func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	root := filepath.Join(cache, "planblame-e2e")
	dir := filepath.Join(root, "pkgs", p.name+"-"+p.version)
	if path, err := p.find(dir); err == nil {
		return path, nil
	}

	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(root, "install.lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	if path, err := p.find(dir); err == nil {
		return path, nil
	}

	staging := filepath.Join(root, "staging")
	if err := errors.Join(os.RemoveAll(staging), os.RemoveAll(dir)); err != nil {
		return "", err
	}
	if err := fill(staging); err != nil {
		return "", err
	}
	if err := os.Rename(staging, dir); err != nil {
		return "", err
	}
	return p.find(dir)
}

// find searches for the binary, because its place within a package varies.
func (p condaPackage) find(dir string) (string, error) {
	var found string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		name, isExe := strings.CutSuffix(entry.Name(), ".exe")
		if name != p.binary && !strings.HasPrefix(name, p.binary+"_v") {
			return nil
		}
		info, err := entry.Info()
		isExecutable := err == nil && info.Mode()&0o100 != 0
		if isExecutable || isExe {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	if found == "" {
		return "", cmp.Or(err, fmt.Errorf("%s holds no %s", dir, p.binary))
	}
	return found, nil
}

func (p condaPackage) fetch(dir string) error {
	return run(exec.Command("micromamba", "create", "--yes", "--quiet", "--no-deps",
		"--prefix", dir, "--override-channels", "--channel", "conda-forge", p.name+"=="+p.version))
}

// downloadProvider has the engine on PATH install a provider, with the user's
// own CLI configuration, and leaves a copy of the binary in dir.
func downloadProvider(dir, name, version string) error {
	engine, err := exec.LookPath("terraform")
	if err != nil {
		if engine, err = exec.LookPath("tofu"); err != nil {
			return errors.New("no engine on PATH")
		}
	}
	work := filepath.Join(dir, "work")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(work, 0o755)); err != nil {
		return err
	}
	config := fmt.Sprintf("terraform {\n  required_providers {\n    %s = { source = %q, version = %q }\n  }\n}\n",
		name, "hashicorp/"+name, version)
	if err := os.WriteFile(filepath.Join(work, "main.tf"), []byte(config), 0o644); err != nil {
		return err
	}
	cmd := exec.Command(engine, "init", "-input=false", "-no-color")
	cmd.Dir = work
	cmd.Env = append(cmd.Environ(), "CHECKPOINT_DISABLE=1", "TF_DATA_DIR=data")
	if err := run(cmd); err != nil {
		return err
	}

	// The engine may have linked to a plugin cache, which can be emptied later.
	binaries, err := fs.Glob(os.DirFS(work), "data/providers/*/hashicorp/*/*/*/terraform-provider-*")
	if len(binaries) == 0 {
		return cmp.Or(err, fmt.Errorf("%s init installed no provider", engine))
	}
	content, err := os.ReadFile(filepath.Join(work, binaries[0]))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, filepath.Base(binaries[0])), content, 0o755), os.RemoveAll(work))
}

func run(cmd *exec.Cmd) error {
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) > 0 {
		return fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, strings.TrimSpace(string(out)))
	}
	return err
}
