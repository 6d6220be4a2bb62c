package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
)

// ProviderBinaries returns the path of each locked provider that is
// installed, by its full address.
func (w *Workspace) ProviderBinaries() (map[string]string, error) {
	data, err := os.ReadFile(filepath.Join(w.WorkDir(), lockfile.Name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	versions, err := lockfile.Parse(data)
	if err != nil {
		return nil, err
	}
	binaries := map[string]string{}
	for address, version := range versions {
		if path, ok := ProviderBinary(filepath.Join(w.DataDir(), folders.Providers), address, version); ok {
			binaries[address] = path
		}
	}
	return binaries, nil
}

// ProviderBinary looks for a provider in a folder with the engines' unpacked layout.
func ProviderBinary(root, address, version string) (string, bool) {
	dir := filepath.Join(root, filepath.FromSlash(address), version, runtime.GOOS+"_"+runtime.GOARCH)
	entries, _ := os.ReadDir(dir)
	index := slices.IndexFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() && strings.HasPrefix(entry.Name(), "terraform-provider-")
	})
	if index < 0 {
		return "", false
	}
	return filepath.Join(dir, entries[index].Name()), true
}

// DeclareProviders writes a configuration that needs the providers of a lock
// file and nothing else.
func DeclareProviders(dir string, lock []byte) error {
	versions, err := lockfile.Parse(lock)
	if err != nil {
		return err
	}
	var entries []string
	for address, version := range versions {
		entries = append(entries, fmt.Sprintf("    p%d = { source = %q, version = %q }\n", len(entries), address, version))
	}
	text := "terraform {\n  required_providers {\n" + strings.Join(entries, "") + "  }\n}\n"
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600),
		os.WriteFile(filepath.Join(dir, lockfile.Name), lock, 0o600),
	)
}
