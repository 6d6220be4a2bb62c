package process

import (
	"path/filepath"
	"runtime"
)

// CacheDir is os.UserCacheDir for this environment, or "" if it names none.
func (e Env) CacheDir() string {
	switch home := e.Get("HOME"); {
	case runtime.GOOS == "windows":
		return e.Get("LocalAppData")
	case runtime.GOOS != "darwin" && e.Get("XDG_CACHE_HOME") != "":
		return e.Get("XDG_CACHE_HOME")
	case home == "":
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Caches")
	default:
		return filepath.Join(home, ".cache")
	}
}
