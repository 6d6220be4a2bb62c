package provider

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/planblame/planblame/internal/provider/facts"
)

// CacheIn returns the default Options.CacheDir below a user's cache folder.
func CacheIn(userCache string) string { return filepath.Join(userCache, "planblame", "probes") }

// Cached returns what earlier probes left of one type in a release, or nil. It
// needs no binary, and runs nothing.
func Cached(cacheDir, address, version, resourceType string) facts.Resource {
	var folder string
	var resource facts.Resource
	if !releases(cacheDir).load(releaseKey(address+"/"+version), &folder) {
		return nil
	}
	answers := cache{filepath.Join(cacheDir, filepath.Base(folder))}
	if answers.load(resourceType, &resource) || answers.load(latestNarrowEntry(resourceType), &resource) {
		return resource
	}
	return nil
}

// releases names, for each release, the folder of its binary that was probed last.
func releases(cacheDir string) cache { return cache{filepath.Join(cacheDir, "releases")} }

func releaseKey(release string) string {
	return fmt.Sprintf("%d %s", methodVersion, strings.ToLower(release))
}

// index lets Cached find the binary's answers, if it lies where the engines unpack
// one: in HOST/NAMESPACE/TYPE/VERSION/PLATFORM.
func (c cache) index(binary string) {
	const releaseSteps = 4
	steps := strings.Split(filepath.ToSlash(filepath.Dir(filepath.Dir(binary))), "/")
	if c.dir != "" && len(steps) >= releaseSteps {
		release := strings.Join(steps[len(steps)-releaseSteps:], "/")
		releases(filepath.Dir(c.dir)).store(releaseKey(release), filepath.Base(c.dir))
	}
}
