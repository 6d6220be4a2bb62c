package versions

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"

	"github.com/planblame/planblame/internal/engine"
	"github.com/planblame/planblame/internal/engine/process"
)

// method is one block of provider_installation.
type method struct {
	kind    string
	Path    string   `hcl:"path"`
	URL     string   `hcl:"url"`
	Include []string `hcl:"include"`
	Exclude []string `hcl:"exclude"`
}

// cliConfig is what the engine's own configuration says about finding providers.
type cliConfig struct {
	// explicit is set by a provider_installation block, even an empty one.
	explicit bool
	methods  []method
	// tokens and registries are by host. A registry is set by a host block, in place of discovery.
	tokens, registries map[string]string
}

func readConfig(name string, env process.Env) (*cliConfig, error) {
	config := &cliConfig{tokens: map[string]string{}, registries: map[string]string{}}
	for _, path := range configFiles(name, env) {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the CLI configuration: %w", err)
		}
		// The parser's own message can quote a token.
		if err := config.read(text); err != nil {
			if positioned, ok := errors.AsType[*parser.PosError](err); ok {
				path = fmt.Sprintf("%s:%d", path, positioned.Pos.Line)
			}
			return nil, fmt.Errorf("%s: the CLI configuration is not valid; run `%s version` for the reason", path, name)
		}
	}
	for _, entry := range env {
		variable, token, _ := strings.Cut(entry, "=")
		if host, ok := strings.CutPrefix(variable, "TF_TOKEN_"); ok && token != "" {
			config.tokens[hostKey(strings.NewReplacer("__", "-", "_", ".").Replace(host))] = token
		}
	}
	return config, nil
}

func hostKey(host string) string { return strings.TrimSuffix(strings.ToLower(host), ":443") }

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

// read takes in one file. The engines read it as HCL 1, which allows more than HCL 2.
func (c *cliConfig) read(text []byte) error {
	file, err := hcl.ParseBytes(text)
	if err != nil {
		return err
	}
	var hosts struct {
		Credentials map[string]map[string]any `hcl:"credentials"`
		Hosts       map[string]struct {
			Services map[string]any `hcl:"services"`
		} `hcl:"host"`
	}
	if err := hcl.DecodeObject(&hosts, file); err != nil {
		return err
	}
	for host, credentials := range hosts.Credentials {
		c.tokens[hostKey(host)], _ = credentials["token"].(string)
	}
	for host, block := range hosts.Hosts {
		c.registries[hostKey(host)], _ = block.Services[providersService].(string)
	}
	root, ok := file.Node.(*ast.ObjectList)
	if !ok {
		return nil
	}
	for _, installation := range root.Filter("provider_installation").Items {
		c.explicit = true
		if err := c.readMethods(installation); err != nil {
			return err
		}
	}
	return nil
}

func (c *cliConfig) readMethods(installation *ast.ObjectItem) error {
	items := []*ast.ObjectItem{installation} // JSON folds a lone method into its parent's keys.
	if body, ok := installation.Val.(*ast.ObjectType); ok && len(installation.Keys) == 0 {
		items = body.List.Items
	}
	for _, item := range items {
		if len(item.Keys) == 0 {
			return errors.New("provider_installation is not a block")
		}
		var m method
		if m.kind, _ = item.Keys[0].Token.Value().(string); m.kind == "dev_overrides" {
			continue
		}
		if err := hcl.DecodeObject(&m, item.Val); err != nil {
			return err
		}
		c.methods = append(c.methods, m)
	}
	return nil
}

// serves reports whether include and exclude let the method offer a provider.
func (m method) serves(address, defaultHost string) bool {
	matches := func(pattern string) bool {
		parts := strings.Split(strings.ToLower(pattern), "/")
		if len(parts) == 2 {
			parts = slices.Insert(parts, 0, defaultHost)
		}
		return slices.EqualFunc(parts, strings.Split(address, "/"), func(part, actual string) bool { return part == "*" || part == actual })
	}
	return (len(m.Include) == 0 || slices.ContainsFunc(m.Include, matches)) && !slices.ContainsFunc(m.Exclude, matches)
}

// impliedMirrors returns the folders that the engine searches when there is no
// provider_installation block.
func impliedMirrors(name, dir string, env process.Env) []string {
	home := env.Get("HOME")
	dirs := []string{filepath.Join(dir, "terraform.d"), userDir(env)}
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
