package scratch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/folders"
	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/paths"
)

// providerSources returns the folders that hold the user's installed providers.
func providerSources(user *engine.Workspace) []string {
	return slices.DeleteFunc([]string{
		filepath.Join(user.DataDir(), folders.Providers),
		filepath.Join(user.DataDir(), folders.OldProviders),
		filepath.Join(user.Dir, folders.LocalPlugins, "plugins"),
	}, func(dir string) bool { return !paths.IsDir(dir) })
}

// ProviderBinary returns the path of a provider's binary, which the engine
// downloads if need be. The path is valid until Close.
func (l *Lab) ProviderBinary(ctx context.Context, address, version string) (string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	address = strings.ToLower(address)
	dir, err := l.fetch(ctx, address, version, nil)
	if err != nil {
		return "", l.explain(ctx, nil, err)
	}
	path, _ := engine.ProviderBinary(dir, address, version)
	return path, nil
}

// fetch returns a folder that holds one version of a provider. A download
// must match the checksums in lock, if that has this version.
func (l *Lab) fetch(ctx context.Context, address, wanted string, lock []byte) (string, error) {
	if !lockfile.IsVersion(wanted) || !lockfile.IsAddress(address) {
		return "", fmt.Errorf("%q at %q names no provider release; give a full address and a version such as 4.61.0", address, wanted)
	}
	for _, dir := range slices.Concat(l.sources, l.downloads) {
		if _, ok := engine.ProviderBinary(dir, address, wanted); ok {
			return dir, nil
		}
	}
	block := lockfile.Pin(nil, address, wanted)
	if locked, _ := lockfile.Parse(lock); locked[address] == wanted {
		start, end, _ := lockfile.Block(lock, address)
		block = lock[start:end]
	}
	dir, err := l.newDir("download")
	if err != nil {
		return "", err
	}
	if err := engine.DeclareProviders(dir, block); err != nil {
		return "", err
	}
	if local := filepath.Join(l.user.Dir, folders.LocalPlugins); paths.IsDir(local) {
		_ = os.Symlink(local, filepath.Join(dir, folders.LocalPlugins)) // An implied mirror, which init only reads.
	}
	downloader := &site{Workspace: l.user.At(dir, l.control.Env().Without(folders.DataVariable+"=", "TF_WORKSPACE=", "TF_ENCRYPTION="))}
	cache, output, err := l.runInit(ctx, downloader, "-backend=false")
	if err != nil {
		return "", err
	}
	if _, ok := engine.ProviderBinary(cache, address, wanted); !ok || overridden(output, address) {
		return "", errOverridden(address)
	}
	l.downloads = append(l.downloads, cache)
	return cache, nil
}

// install runs init. The providers at hand are offered as read-only mirrors;
// only if they do not suffice does init go to the user's own sources.
func (l *Lab) install(ctx context.Context, s *site, swaps map[string]string, flags ...string) error {
	lock := s.lock()
	for address, version := range swaps {
		lock = lockfile.Pin(lock, address, version)
	}
	dirs, verified, err := l.gather(ctx, lock, swaps)
	if err != nil {
		return err
	}
	if len(dirs) > 0 {
		offline := slices.Clone(flags)
		for _, dir := range dirs {
			offline = append(offline, "-plugin-dir="+dir)
		}
		_, err := l.initWithLock(ctx, s, verified, swaps, offline)
		if failure, ok := errors.AsType[*engine.Error](err); !ok || !failure.Mentions(installTrouble) {
			return err
		}
	}
	cache, err := l.initWithLock(ctx, s, lock, swaps, flags)
	if err == nil {
		l.downloads = append(l.downloads, cache)
	}
	return err
}

// gather fetches the locked providers. It drops their checksums from the lock
// file: they have been checked, and those of an archive do not fit a folder.
func (l *Lab) gather(ctx context.Context, lock []byte, swaps map[string]string) (dirs []string, verified []byte, err error) {
	versions, err := lockfile.Parse(lock)
	if err != nil {
		return nil, nil, err
	}
	dirs, verified = slices.Clone(l.sources), lock
	for _, address := range slices.Sorted(maps.Keys(versions)) {
		dir, err := l.fetch(ctx, address, versions[address], lock)
		if err != nil {
			if swaps[address] != "" || ctx.Err() != nil {
				return nil, nil, err
			}
			continue // The configuration may not need it any more.
		}
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
		verified = lockfile.Pin(verified, address, versions[address])
	}
	return dirs, verified, nil
}

func (l *Lab) initWithLock(ctx context.Context, s *site, lock []byte, swaps map[string]string, flags []string) (cache string, err error) {
	// An engine unpacks a download through whatever link is in its place.
	data := s.DataDir()
	err = l.tree.remove(filepath.Join(data, folders.Providers), filepath.Join(data, folders.OldProviders), filepath.Join(data, "plugin_path"), s.lockPath())
	if err == nil && len(lock) > 0 {
		err = l.tree.write(s.lockPath(), lock)
	}
	if err != nil {
		return "", err
	}
	cache, output, err := l.runInit(ctx, s, flags...)
	for address := range swaps {
		if overridden(output, address) {
			return "", errOverridden(address)
		}
	}
	return cache, err
}

// runInit gives init an empty plugin cache, so that it writes neither to the
// user's cache nor through the links that an earlier init made.
func (l *Lab) runInit(ctx context.Context, s *site, flags ...string) (cache string, output []byte, err error) {
	if cache, err = l.newDir("providers"); err != nil {
		return "", nil, err
	}
	for _, dir := range engine.PluginDirs(l.user.WorkDir(), l.user.Env()) {
		flags = slices.Concat(flags, []string{"-plugin-dir=" + dir})
	}
	cached := &site{Workspace: s.At(s.Dir, s.Env().With("TF_PLUGIN_CACHE_DIR", cache)), flags: s.flags}
	output, err = cached.run(ctx, slices.Concat([]string{"init", "-input=false", "-no-color"}, flags)...)
	return cache, output, failed(CannotInstall, err)
}

// overridden reports whether init warned that dev_overrides displaces a provider.
func overridden(initOutput []byte, address string) bool {
	_, warning, found := bytes.Cut(initOutput, []byte("development overrides"))
	_, short, _ := strings.Cut(address, "/")
	return found && bytes.Contains(warning, []byte(short+" in "))
}

func errOverridden(address string) error {
	return &Failure{Kind: CannotInstall, Diagnostics: []engine.Diagnostic{{
		Summary: "The engine does not install " + address,
		Detail:  "Remove it from dev_overrides in the CLI configuration to try another version.",
	}}}
}
