package process

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Env is an environment, as NAME=VALUE entries. Its methods return copies.
type Env []string

// Inherit returns env, or the process's own environment when env is nil.
func Inherit(env []string) Env {
	if env == nil {
		return os.Environ()
	}
	return env
}

// Lookup returns a variable's last value.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		sameOnWindows := runtime.GOOS == "windows" && strings.EqualFold(key, name)
		if key == name || sameOnWindows {
			return value, true
		}
	}
	return "", false
}

// Get returns the value of the first of the variables that is not empty.
func (e Env) Get(names ...string) string {
	for _, name := range names {
		if value, _ := e.Lookup(name); value != "" {
			return value
		}
	}
	return ""
}

// With sets a variable.
func (e Env) With(name, value string) Env {
	return append(e.Without(name+"="), name+"="+value)
}

// Without drops the entries that start with any of the prefixes.
func (e Env) Without(prefixes ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(entry string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

// TempDir returns the folder for temporary files.
func (e Env) TempDir() string {
	if dir := e.Get("TMPDIR"); dir != "" {
		return dir
	}
	return os.TempDir()
}

// LookPath returns the absolute path of a program, given as a path or as a
// name on this environment's PATH. Relative PATH entries are not searched:
// they would run a program from the configuration under review.
func (e Env) LookPath(program string) (string, bool) {
	candidates := []string{program}
	if filepath.Base(program) == program {
		candidates = nil
		for _, dir := range filepath.SplitList(e.Get("PATH")) {
			if filepath.IsAbs(dir) {
				candidates = append(candidates, filepath.Join(dir, program))
			}
		}
	}
	for _, candidate := range candidates {
		if absolute, err := filepath.Abs(candidate); err == nil {
			if path, err := exec.LookPath(absolute); err == nil {
				return path, true
			}
		}
	}
	return "", false
}

// Getenv is Get for one name, in the shape of os.Getenv.
func (e Env) Getenv(name string) string { return e.Get(name) }
