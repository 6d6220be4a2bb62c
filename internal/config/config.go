package config

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/lockfile"
	"github.com/planblame/planblame/internal/textfile"
)

// maxModuleDepth stops a module that calls itself.
const maxModuleDepth = 64

// ErrNoConfiguration means that a folder holds no configuration.
var ErrNoConfiguration = errors.New("there is no configuration in the folder")

// Config is one version of a configuration.
type Config struct {
	Files Files
	Root  *Module
	// Providers gives the lock file's version by provider address. It is nil
	// when there is no lock file.
	Providers map[string]string
	// Outlined means that the Config stands in for plan JSON's lossy outline.
	Outlined bool
	// Unit is set for a Terragrunt unit.
	Unit *Unit

	options    Options
	own        *tree
	downloaded *tree
	// modules holds every reachable module by manifest key; nil if not to be had.
	modules map[string]*Module
	sources map[string]Source
	// sourceInputs gives the variables that module sources are evaluated with. It is nil until Resolve.
	sourceInputs Inputs
	// sourcesVary means that a module's source or version reads a root variable.
	sourcesVary bool
}

// Options says how to load a configuration.
type Options struct {
	Parser *Parser
	// Tofu means that .tofu files count.
	Tofu bool
	// AbsDir is where the folder is now. Every version is evaluated as if there.
	AbsDir    string
	Workspace string
	Downloads Downloads
	// Getenv answers Terragrunt's get_env. Nil means that nothing is set.
	Getenv func(string) string
	Limits Limits
}

// tree loads each module of one Files once.
type tree struct {
	files   Files
	options Options
	modules map[string]*Module
}

func (t *tree) parseDir(dir string) ([]*File, error) {
	listed, _ := t.files.ReadDir(dir)
	var files []*File
	for _, name := range sourceNames(listed, t.options.Tofu) {
		file, err := t.parse(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (t *tree) parse(name string) (*File, error) {
	content, err := t.options.Limits.readFile(t.files, name)
	if err != nil {
		return nil, err
	}
	file, err := t.options.Parser.Parse(name, content)
	if errors.Is(err, errTooDeep) {
		return nil, t.options.Limits.pass("%w", err)
	}
	return file, err
}

// module returns nil for a folder without configuration.
func (t *tree) module(dir string) (*Module, error) {
	if module, ok := t.modules[dir]; ok {
		return module, nil
	}
	files, err := t.parseDir(dir)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	module := newModule(t, dir)
	module.addFiles(files)
	t.modules[dir] = module
	return module, nil
}

// Load reads the configuration in files, with every module that can be had.
func Load(files Files, options Options) (*Config, error) { return load(files, options, nil) }

// Resolve returns c with the modules that its calls name under those inputs. It
// is c itself when no source or version reads a variable.
func (c *Config) Resolve(inputs Inputs) (*Config, error) {
	if !c.sourcesVary {
		return c, nil
	}
	return load(c.Files, c.options, inputs)
}

func load(files Files, options Options, sourceInputs Inputs) (*Config, error) {
	c := &Config{
		Files: files, options: options, sourceInputs: sourceInputs, modules: map[string]*Module{}, sources: map[string]Source{},
		own:        &tree{files, options, map[string]*Module{}},
		downloaded: &tree{options.Downloads.Files, options, map[string]*Module{}},
	}
	var err error
	if c.Unit, err = c.readUnit(); c.Unit != nil {
		c.Root, err = c.unitModule()
	} else if err == nil {
		c.Root, err = c.own.module(".")
	}
	if err != nil {
		return nil, err
	}
	if c.Root == nil {
		return nil, ErrNoConfiguration
	}
	if lock, err := files.ReadFile(lockfile.Name); err == nil {
		if c.Providers, err = lockfile.Parse(textfile.Decode(lock)); err != nil {
			return nil, err
		}
	}
	return c, c.loadCalls("", c.Root, 0)
}

// Empty returns the configuration of a folder that does not exist yet.
func Empty() *Config {
	root := newModule(nil, ".")
	return &Config{Files: &Overlay{}, Root: root, modules: map[string]*Module{"": root}}
}

func (c *Config) loadCalls(key string, module *Module, depth int) error {
	if c.modules[key] = module; module == nil {
		return nil
	}
	if depth > maxModuleDepth {
		return c.options.Limits.pass("modules are nested deeper than the limit of %d in %s; look for a module that calls itself", maxModuleDepth, module.Dir)
	}
	for name, call := range module.Calls {
		childKey := childKey(key, name)
		child, err := c.loadCall(childKey, module, call)
		if err == nil {
			err = c.loadCalls(childKey, child, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) loadCall(key string, parent *Module, call *Block) (*Module, error) {
	address := c.staticArgument(key, call, "source")
	if isLocal(address) {
		return parent.tree.module(path.Join(parent.Dir, strings.ReplaceAll(address, `\`, "/")))
	}
	source := Source{Key: key, Address: address, Constraint: c.staticArgument(key, call, "version"), Location: call.Location}
	for _, argument := range []string{"source", "version"} {
		if expr := call.Arguments[argument]; expr != nil {
			source.Location = expr.Location()
		}
	}
	download, installed := c.options.Downloads.Modules[key]
	source.Version, source.Dir = download.Version, download.Dir
	if c.sources[key] = source; !installed {
		return nil, nil
	}
	return c.downloaded.module(download.Dir)
}

func isLocal(address string) bool {
	address = strings.ReplaceAll(address, `\`, "/")
	return strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../")
}

func childKey(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// Module returns the module that has that manifest key, or nil.
func (c *Config) Module(key string) *Module { return c.modules[key] }

// OwnFiles returns the source files that are the user's, in name order.
func (c *Config) OwnFiles() []*File {
	byName := map[string]*File{}
	for _, module := range c.own.modules {
		for _, file := range module.Files {
			byName[file.Name] = file
		}
	}
	if c.Unit != nil {
		for _, file := range c.Unit.Files {
			byName[file.Name] = file
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *File) int { return strings.Compare(a.Name, b.Name) })
}

// OwnDirs returns the folders that hold OwnFiles, the configuration's own first.
func (c *Config) OwnDirs() []string {
	dirs := []string{"."}
	for _, file := range c.OwnFiles() {
		if dir := path.Dir(file.Name); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Options returns what c was loaded with.
func (c *Config) Options() Options { return c.options }
