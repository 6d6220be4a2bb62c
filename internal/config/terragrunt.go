package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/paths"
)

// unitFiles make a folder a Terragrunt unit.
var unitFiles = []string{"terragrunt.hcl", "terragrunt.hcl.json"}

// Unit is what a Terragrunt unit's files say without running anything.
type Unit struct {
	// Source is the module that the unit runs, or empty for its own folder.
	Source string
	// Files holds terragrunt.hcl, the stack files that generate it, all that they
	// include or read as HCL, and the source files beside it.
	Files []*File
	// OwnInputs is the inputs argument of terragrunt.hcl itself, or nil.
	OwnInputs *Expr

	sourceAt Location
	// sourceDir is where a local source is in the Files, and else empty.
	sourceDir string
	templates templates
	generated map[string]generated
	// inputs travel in the environment, under every variable file.
	inputs inputSet
	// arguments holds what each -var and -var-file of extra_arguments sets, in order.
	arguments []inputSet
	varFiles  []string
	// dataFiles holds what was read or looked for, apart from Files.
	dataFiles map[string]bool
}

// NamesVarFile reports whether extra_arguments gives the engine that variable
// file, so that nobody has to name it. A nil Unit names none.
func (u *Unit) NamesVarFile(name string) bool { return u != nil && slices.Contains(u.varFiles, name) }

// generated is a file that Terragrunt writes.
type generated struct {
	contents cty.Value
	// yields means that a file of the same name stays.
	yields bool
}

// unitReader evaluates the files of one unit. Its paths are absolute, with
// slashes, and are those that Terragrunt sees; name turns them into those of Files.
type unitReader struct {
	config *Config
	unit   *Unit
	access *fileAccess
	dir    string
	// repoRoot is empty outside a repository.
	repoRoot string
	// documents holds what read_terragrunt_config has opened.
	documents map[[2]string]*document
}

func (c *Config) readUnit() (*Unit, error) {
	r := &unitReader{config: c, access: newFileAccess(c), documents: map[[2]string]*document{}}
	r.dir, r.unit = r.access.Abs("."), &Unit{generated: map[string]generated{}, dataFiles: r.access.read}
	// A unit that a stack has yet to generate has an empty folder.
	if listed, _ := c.Files.ReadDir("."); len(listed) > 0 && r.unitFile(r.dir) == "" {
		return nil, nil
	}
	r.repoRoot = filepath.ToSlash(paths.Repository(r.dir))
	if err := r.readStacks(); err != nil {
		return nil, err
	}
	if r.unitFile(r.dir) == "" {
		r.unit.templates.all = nil
	}
	file := r.unitFile(r.dir)
	if file == "" {
		return nil, nil
	}
	d, err := r.open(file, r.dir, nil)
	if err != nil {
		return nil, err
	}
	r.unit.inputs, r.unit.OwnInputs = d.inputs(), d.top.Arguments["inputs"]
	r.readSettings(d)
	return r.unit, nil
}

// name returns the name in Files of the tracked source of what is at an absolute path.
func (r *unitReader) name(at string) string {
	return r.unit.templates.locate(r.config.Files, r.access.resolve(at))
}

// unitFile returns the path of the unit's file in dir, or "".
func (r *unitReader) unitFile(dir string) string {
	for _, name := range unitFiles {
		if _, err := r.config.Files.ReadFile(r.name(path.Join(dir, name))); !errors.Is(err, fs.ErrNotExist) {
			return path.Join(dir, name)
		}
	}
	return ""
}

func exists(files Files, name string) bool {
	if _, err := files.ReadFile(name); err == nil {
		return true
	}
	listed, _ := files.ReadDir(name)
	return len(listed) > 0
}

// lookFor reports whether a path exists. A missing one is noted, since deleting it was an edit.
func (r *unitReader) lookFor(at string) bool {
	found := exists(r.config.Files, r.name(at))
	if !found && strings.HasPrefix(at, r.repoRoot+"/") {
		r.access.read[r.name(at)] = true
	}
	return found
}

// parse reads a file of Files, and lists it among the unit's.
func (r *unitReader) parse(name string) (*File, error) {
	file, err := r.config.own.parse(name)
	if err == nil && !slices.Contains(r.unit.Files, file) {
		r.unit.Files = append(r.unit.Files, file)
	}
	return file, err
}

// join resolves a path that a file spells from dir.
func join(dir, spelled string) string {
	if spelled = filepath.ToSlash(spelled); filepath.IsAbs(spelled) || path.IsAbs(spelled) {
		return path.Clean(spelled)
	}
	return path.Join(dir, spelled)
}

// localSource returns the folder in Files that a source spelled from dir names,
// or "" for a remote one.
func (r *unitReader) localSource(dir, source string) string {
	source, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(source, "file::"), "file://"), "?")
	name := r.name(join(dir, source))
	switch {
	case source == "":
	case isLocal(source + "/"), path.IsAbs(source), filepath.IsAbs(source):
		return name
	case !strings.Contains(source, ":") && exists(r.config.Files, name):
		return name
	}
	return ""
}

func (r *unitReader) readSettings(unit *document) {
	generates := map[string]cty.Value{}
	var source place
	for _, d := range unit.merged() {
		if expr := d.top.First("terraform").Arguments["source"]; expr != nil {
			source = place{d, expr}
		}
		maps.Copy(generates, fieldsOf(d.setting("generate")))
		if state := d.setting("remote_state"); !state.IsNull() {
			generates[""] = backendFile(state)
		}
	}
	if r.unit.sourceDir = r.name(r.dir); source.expr != nil {
		r.unit.Source, r.unit.sourceAt = source.text(), source.expr.Location()
		if !source.value().IsKnown() {
			r.unit.Source, r.unit.sourceDir = source.expr.canonical(), ""
		} else if r.unit.Source != "" {
			r.unit.sourceDir = r.localSource(r.dir, r.unit.Source)
		}
	}
	for _, label := range slices.Sorted(maps.Keys(generates)) {
		settings := fromCty(generates[label])
		if name := settings.Field("path").Text(); name != "" && settings.Field("disable").Text() != "true" {
			r.unit.generated[path.Clean(name)] = generated{attribute(generates[label], "contents"), settings.Field("if_exists").Text() == "skip"}
		}
	}
	r.readExtraArguments(unit)
	for _, name := range autoVarNames(r.unit.workFiles(r.config.Files)) {
		r.access.read[r.unit.workFile(r.config.Files, name)] = true
	}
}

// backendFile gives remote_state's generate the shape of a generate block. The
// backend's settings are left out: no value is computed from them.
func backendFile(state cty.Value) cty.Value {
	settings := fieldsOf(attribute(state, "generate"))
	if settings == nil {
		return cty.EmptyObjectVal
	}
	settings["contents"] = cty.StringVal(fmt.Sprintf("terraform {\n  backend %q {}\n}\n", fromCty(attribute(state, "backend")).Text()))
	return cty.ObjectVal(settings)
}

// workFile returns the name in Files of a file in the folder that the engine runs
// in, where Terragrunt copies the unit's files over those of its source.
func (u *Unit) workFile(files Files, name string) string {
	own := u.templates.locate(files, path.Clean(name))
	if _, err := files.ReadFile(own); err != nil && u.sourceDir != "" {
		return path.Join(u.sourceDir, name)
	}
	return own
}

// workFiles lists what Terragrunt copies from Files into the folder that the engine runs in.
func (u *Unit) workFiles(files Files) []string {
	if u.sourceDir == "" {
		return u.besideFiles(files)
	}
	inSource, _ := files.ReadDir(u.sourceDir)
	return slices.Concat(u.besideFiles(files), inSource)
}

// besideFiles lists the files of the unit's own folder.
func (u *Unit) besideFiles(files Files) []string {
	listed, _ := files.ReadDir(u.templates.locate(files, "."))
	if t := u.templates.around("."); t != nil && t.shared {
		beside, _ := files.ReadDir(".")
		listed = slices.Concat(listed, beside)
	}
	return slices.Compact(slices.Sorted(slices.Values(listed)))
}

// unitModule assembles the module that Terragrunt runs: the source's files,
// under the unit's own and the generated ones.
func (c *Config) unitModule() (*Module, error) {
	from, dir := c.own, c.Unit.sourceDir
	if dir == "" {
		download, installed := c.options.Downloads.Modules[""]
		c.sources[""] = Source{Address: c.Unit.Source, Dir: download.Dir, Location: c.Unit.sourceAt}
		if !installed {
			return nil, errors.New("the unit's source is not downloaded; run `terragrunt init` there, or give the saved plan")
		}
		from, dir = c.downloaded, download.Dir
	}
	files, err := from.parseDir(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range sourceNames(c.Unit.besideFiles(c.Files), c.options.Tofu) {
		file, err := c.own.parse(c.Unit.templates.locate(c.Files, name))
		if err != nil {
			return nil, err
		}
		files, c.Unit.Files = append(files, file), append(c.Unit.Files, file)
	}
	byName := map[string]*File{}
	for _, file := range files {
		byName[path.Base(file.Name)] = file
	}
	for _, name := range sourceNames(slices.Collect(maps.Keys(c.Unit.generated)), c.options.Tofu) {
		if file := c.generatedFile(name, byName[name] != nil); file != nil {
			byName[name] = file
		}
	}
	if len(byName) == 0 {
		return nil, nil
	}
	module := newModule(from, dir)
	module.addFiles(slices.Collect(maps.Values(byName)))
	from.modules[dir] = module
	return module, nil
}

// generatedFile parses what Terragrunt writes under that name beside the root
// module's files. It returns nil if that is nothing, or is not known.
func (c *Config) generatedFile(name string, taken bool) *File {
	g, ok := c.Unit.generated[name]
	if !ok || path.Dir(name) != "." || !g.contents.IsKnown() {
		return nil
	}
	if taken && g.yields {
		return nil
	}
	file, _ := c.options.Parser.Parse(name, []byte(fromCty(g.contents).Text()))
	return file
}
