package scratch

import (
	"os"
	"path/filepath"
)

// relative returns path as seen from dir, or as it is when it cannot be.
func relative(dir, path string) string {
	if name, err := filepath.Rel(dir, path); err == nil {
		return name
	}
	return path
}

func within(dir, path string) bool { return filepath.IsLocal(relative(dir, path)) }

// resolve returns an absolute path for one that may be relative to dir.
func resolve(dir, path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
