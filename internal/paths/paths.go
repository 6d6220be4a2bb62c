// Package paths answers small questions about paths on disk.
package paths

import (
	"os"
	"path/filepath"
)

// Exists reports whether anything has that path, a broken link included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Relative returns path as seen from dir, or as it is when it cannot be.
func Relative(dir, path string) string {
	if name, err := filepath.Rel(dir, path); err == nil {
		return name
	}
	return path
}

// Name is Relative with slashes, as a configuration and git spell a file.
func Name(dir, path string) string { return filepath.ToSlash(Relative(dir, path)) }

// Within reports whether path is dir or lies below it. It follows no link.
func Within(dir, path string) bool { return filepath.IsLocal(Relative(dir, path)) }

// Resolve returns the path of a name that may be relative to dir.
func Resolve(dir, name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

// RealName returns a name in dir as it is with every link followed. The file need not exist.
func RealName(dir, name string) string { return Name(followed(dir), followed(Resolve(dir, name))) }

func followed(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(followed(parent), filepath.Base(path))
	}
	return path
}

// Repository returns the top of the git work tree around an absolute folder, or "".
func Repository(dir string) string {
	for !Exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}
