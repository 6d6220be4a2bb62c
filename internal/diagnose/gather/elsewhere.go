package gather

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/baseline"
	"github.com/planblame/planblame/internal/blame/facts"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/textfile"
)

// elsewhere returns the objects that the pending edit declares in other folders,
// and in files that this configuration does not read.
func elsewhere(d *Dossier, b *baseline.Baseline) (copies []facts.Copy) {
	since := b.Oldest()
	if b.Diverged && b.Fork != nil {
		since = *b.Fork
	}
	if since.Files == nil {
		return nil
	}
	now, own, ownDirs := d.Config().Files, d.Config().OwnFiles(), d.Config().OwnDirs()
	seen := map[string]bool{}
	for _, name := range changedSince(d, since) {
		dir := path.Dir(name)
		isOfStack := config.IsSource(name) || config.IsVarFile(name) || strings.HasPrefix(path.Base(name), "terragrunt.hcl")
		switch {
		case slices.ContainsFunc(own, func(file *config.File) bool { return file.Name == name }):
		case isOfStack && !slices.Contains(ownDirs, dir):
			if !seen[dir] {
				seen[dir] = true
				copies = append(copies, newIn(d, folder{since.Files, dir}, folder{now, dir}, dir, func(file string) string { return path.Join(dir, file) })...)
			}
		default:
			copies = append(copies, newIn(d, alone(since.Files, name), alone(now, name), ".", func(string) string { return name })...)
		}
	}
	return copies
}

func changedSince(d *Dossier, version baseline.Version) []string {
	if version.Commit != "" {
		return d.Checkout.ChangedSince(version.Commit)
	}
	// Another stack's folder was not given with --base-dir.
	return slices.DeleteFunc(config.Walk(d.Config().Files, "."), func(name string) bool { return !strings.Contains(name, ".tf") && !strings.Contains(name, ".tofu") })
}

// newIn returns the objects that one version of a folder declares and an earlier one does not.
func newIn(d *Dossier, was, now config.Files, dir string, named func(file string) string) (copies []facts.Copy) {
	today := declarations(d, now, dir)
	if today == nil {
		return nil
	}
	instances := today.Instances()
	for _, change := range d.Plan.Changes {
		address, _ := change.Address.Parse()
		instance := today.Instance(address)
		// A count that reads files or variables may give other keys where the block now is.
		unlisted := instance.Block != nil && instance.Presence != config.Present
		mayBeHere := unlisted || instance.ModuleUnread()
		if change.Action == plan.Delete && mayBeHere {
			instances = append(instances, instance)
		}
	}
	earlier := declarations(d, was, dir)
	for _, instance := range instances {
		if earlier == nil || isNew(earlier.Instance(instance.Address), instance) {
			copies = append(copies, facts.Copy{Instance: instance, At: config.Location{File: named(instance.Location.File), Line: instance.Location.Line}})
		}
	}
	return copies
}

func isNew(was, now *config.Instance) bool {
	_, blockAdded := now.Beyond(was)
	keyAdded := was.Presence == config.Absent && now.Presence == config.Present
	return blockAdded || keyAdded
}

// declarations evaluates a folder with no state, or returns nil if it does not load.
func declarations(d *Dossier, files config.Files, dir string) *config.Evaluator {
	options := config.Options{Parser: &d.session.parser, Tofu: true, AbsDir: config.Dir(d.Dir).Path(dir), Workspace: d.Config().Options().Workspace}
	options.Downloads.Files = &config.Overlay{}
	loaded, err := config.Load(files, options)
	if err != nil {
		return nil
	}
	inputs, _ := loaded.Inputs(nil)
	return config.NewEvaluator(loaded, inputs, config.WorldsOf(&plan.Plan{}).At(config.Refreshed))
}

// folder is Files as seen from one of its folders.
type folder struct {
	files config.Files
	dir   string
}

func (f folder) ReadFile(name string) ([]byte, error) {
	return f.files.ReadFile(path.Join(f.dir, name))
}
func (f folder) ReadDir(name string) ([]string, error) {
	return f.files.ReadDir(path.Join(f.dir, name))
}

// alone returns a folder whose only source is a file of any name, if that declares something.
func alone(files config.Files, name string) config.Files {
	source := "main.tf"
	if strings.HasSuffix(name, ".json") {
		source += ".json"
	}
	content, _ := files.ReadFile(name)
	if !mayDeclare(textfile.Decode(content), strings.HasSuffix(name, ".json")) {
		return &config.Overlay{}
	}
	return &config.Overlay{Contents: map[string][]byte{source: content}}
}

// mayDeclare spares parsing the plans, states and logs that lie in a folder, which can be very large.
func mayDeclare(text []byte, isJSON bool) bool {
	has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if isJSON {
		declares := has(`"resource"`) || has(`"module"`)
		return declares && !has(`"terraform_version"`)
	}
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte("resource")) || bytes.HasPrefix(line, []byte("module")) {
			return true
		}
	}
	return false
}
