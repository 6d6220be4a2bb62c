// Package versions lists a provider's releases as the engine would find them.
package versions

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
	"github.com/planblame/planblame/internal/lockfile"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// Options say whose view of the releases to take.
type Options struct {
	// Engine is engine.Terraform or engine.Tofu.
	Engine string
	// Dir is the folder in which the engine runs.
	Dir string
	// Env is the engine's environment; nil means this process's.
	Env []string
}

// List returns the releases of a provider for this platform, oldest first and
// without prereleases, from the sources that the CLI configuration names.
// There is at least one, or an error.
func List(ctx context.Context, address string, options Options) ([]string, error) {
	if address = strings.ToLower(address); !lockfile.IsAddress(address) {
		return nil, fmt.Errorf("%q is not a provider's full address; write it as HOST/NAMESPACE/TYPE", address)
	}
	env := process.Inherit(options.Env)
	config, err := readConfig(options.Engine, env)
	if err != nil {
		return nil, err
	}
	remote := newClient(config, options.Engine, env)
	defer remote.http.CloseIdleConnections()
	var found, searched []string
	for _, m := range config.methodsFor(address, options, env) {
		var offered []string
		switch m.kind {
		case "filesystem_mirror":
			offered = inFolder(options.Dir, m.Path, address)
		case "network_mirror":
			offered, err = remote.mirrored(ctx, m.URL, address)
		case "direct":
			offered, err = remote.registered(ctx, address)
		default: // Such as oci_mirror. A list without its releases would mislead.
			err = fmt.Errorf("the CLI configuration takes it from a block of type %q, which planblame cannot list; "+
				"point TF_CLI_CONFIG_FILE at one with a registry, network_mirror or filesystem_mirror for it, or give `planblame upgrade` an exact version", m.kind)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot list the versions of %s: %w", address, err)
		}
		found, searched = append(found, offered...), append(searched, m.kind)
	}
	if found = releases(found); len(found) == 0 {
		return nil, fmt.Errorf("no release of %s for %s was found (searched: %v); check the name, and provider_installation in the CLI configuration",
			address, platform, searched)
	}
	return found, nil
}

// methodsFor returns the sources to ask. With none configured, a provider that
// is in an implied mirror is never looked up in its registry.
func (c *cliConfig) methodsFor(address string, options Options, env process.Env) []method {
	defaultHost := tfaddr.DefaultProviderRegistryHost.String()
	if options.Engine == engine.Tofu {
		defaultHost = "registry.opentofu.org"
	}
	var methods []method
	for _, dir := range engine.PluginDirs("", env) {
		methods = append(methods, method{kind: "filesystem_mirror", Path: dir})
	}
	if methods != nil {
		return methods
	}
	if c.explicit {
		return slices.DeleteFunc(slices.Clone(c.methods), func(m method) bool { return !m.serves(address, defaultHost) })
	}
	for _, dir := range impliedMirrors(options.Engine, env) {
		if len(inFolder(options.Dir, dir, address)) > 0 {
			methods = append(methods, method{kind: "filesystem_mirror", Path: dir})
		}
	}
	if methods == nil {
		return []method{{kind: "direct"}}
	}
	return methods
}

// inFolder lists a filesystem mirror, packed or unpacked. Its path may be relative to base.
func inFolder(base, mirror, address string) []string {
	if !filepath.IsAbs(mirror) {
		mirror = filepath.Join(base, mirror)
	}
	dir := filepath.Join(mirror, filepath.FromSlash(address))
	entries, _ := os.ReadDir(dir) // Most mirrors lack most providers.
	var found []string
	for _, entry := range entries {
		rest, named := strings.CutPrefix(strings.ToLower(entry.Name()), "terraform-provider-"+path.Base(address)+"_")
		if packed, fits := strings.CutSuffix(rest, "_"+platform+".zip"); named && fits {
			found = append(found, packed)
		} else if info, err := os.Stat(filepath.Join(dir, entry.Name(), platform)); err == nil && info.IsDir() {
			found = append(found, entry.Name())
		}
	}
	return found
}

// releases sorts versions, and drops repeats, prereleases and what is no version.
func releases(names []string) []string {
	var parsed []*version.Version
	for _, name := range names {
		if v, err := version.NewSemver(name); err == nil && v.Prerelease() == "" {
			parsed = append(parsed, v)
		}
	}
	slices.SortFunc(parsed, (*version.Version).Compare)
	var sorted []string
	for _, v := range slices.CompactFunc(parsed, (*version.Version).Equal) {
		sorted = append(sorted, v.String())
	}
	return sorted
}
