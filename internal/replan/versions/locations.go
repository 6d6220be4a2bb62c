package versions

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/folders"
)

// configFiles returns the files that the engine reads, those that win last.
func configFiles(name string, env process.Env) []string {
	home, xdg := env.Get("HOME"), env.Get("XDG_CONFIG_HOME")
	mains, dir := []string{filepath.Join(home, ".terraformrc")}, userDir(env)
	if name == engine.Tofu {
		mains = slices.Insert(mains, 0, filepath.Join(home, ".tofurc"))
		if xdg != "" {
			mains = append(mains, filepath.Join(xdg, "opentofu", "tofurc"))
			dir = cmp.Or(firstExisting(dir), filepath.Join(xdg, "opentofu"))
		}
	}
	if runtime.GOOS == "windows" {
		mains = []string{filepath.Join(env.Get("APPDATA"), name+".rc"), filepath.Join(env.Get("APPDATA"), "terraform.rc")}
	}
	// A named file stands in for the whole folder.
	if path := env.Get("TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"); path != "" {
		return []string{path}
	}
	var files []string
	if main := firstExisting(mains...); main != "" {
		files = append(files, main)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func userDir(env process.Env) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(env.Get("APPDATA"), "terraform.d")
	}
	return filepath.Join(env.Get("HOME"), ".terraform.d")
}

// firstExisting skips relative paths, which come from a variable that is not set.
func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// impliedMirrors returns the folders that the engine searches when there is no
// provider_installation block.
func impliedMirrors(name string, env process.Env) []string {
	home := env.Get("HOME")
	dirs := []string{folders.LocalPlugins, userDir(env)}
	switch runtime.GOOS {
	case "windows":
		dirs = append(dirs, filepath.Join(env.Get("APPDATA"), "HashiCorp", "Terraform"))
	case "darwin":
		const support = "/Library/Application Support/io.terraform"
		dirs = append(dirs, home+support, support)
	default:
		data := cmp.Or(env.Get("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
		for _, base := range slices.Concat([]string{data}, filepath.SplitList(cmp.Or(env.Get("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))) {
			dirs = append(dirs, filepath.Join(base, "terraform"))
		}
	}
	if data := env.Get("XDG_DATA_HOME"); name == engine.Tofu && data != "" {
		dirs = append(dirs, filepath.Join(data, "opentofu"))
	}
	for i := range dirs {
		dirs[i] = filepath.Join(dirs[i], "plugins")
	}
	return dirs
}

// findHelper returns the newest program for a credentials_helper block, or "".
// The engines look in the user's plugin folders, never on PATH or in a configuration.
func findHelper(name, helper string, env process.Env) (path string) {
	dirs := []string{userDir(env)}
	if data := env.Get("XDG_DATA_HOME"); name == engine.Tofu && data != "" {
		dirs = append(dirs, filepath.Join(data, "opentofu"))
	}
	var newest *version.Version
	for _, dir := range dirs {
		for _, dir := range []string{filepath.Join(dir, "plugins"), filepath.Join(dir, "plugins", platform)} {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				stem, release, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".exe"), "_v")
				release, _, _ = strings.Cut(release, "_x") // The protocol's version.
				v, err := version.NewVersion(cmp.Or(release, "0"))
				isHelper := stem == "terraform-credentials-"+helper && err == nil
				if !isHelper || !filepath.IsAbs(dir) {
					continue
				}
				if newest == nil || v.GreaterThan(newest) {
					path, newest = filepath.Join(dir, entry.Name()), v
				}
			}
		}
	}
	return path
}
