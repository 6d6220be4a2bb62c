package versions

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/ast"
	"github.com/hashicorp/hcl/hcl/parser"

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
	// helper names the credentials_helper, if there is one.
	helper     string
	helperArgs []string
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
		Helpers map[string]struct {
			Args []string `hcl:"args"`
		} `hcl:"credentials_helper"`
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
	for name, block := range hosts.Helpers {
		c.helper, c.helperArgs = name, block.Args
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
	included := len(m.Include) == 0 || slices.ContainsFunc(m.Include, matches)
	return included && !slices.ContainsFunc(m.Exclude, matches)
}
