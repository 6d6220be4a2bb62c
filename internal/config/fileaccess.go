package config

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// fileAccess is the funcs.Host of one Evaluator.
type fileAccess struct {
	config *Config
	// workDir is the folder, in Files, that relative names start from.
	workDir   string
	read      map[string]bool
	summaries map[fileKey]*fileSummary
	// touched gathers the marks of the expression being evaluated, in case it fails.
	touched cty.ValueMarks
	// called means that some value has a ReadsFunction read.
	called bool
	// isUnknown reports whether what a read names has no value yet.
	isUnknown func(Read) bool
}

func newFileAccess(c *Config) *fileAccess {
	access := &fileAccess{config: c, workDir: ".", read: map[string]bool{}, touched: cty.ValueMarks{}}
	access.summaries = map[fileKey]*fileSummary{}
	access.isUnknown = func(Read) bool { return true }
	if c.Root != nil {
		access.workDir = c.Root.Dir
	}
	return access
}

// resolve returns the name in Files of a name that the configuration spells.
func (a *fileAccess) resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, _ := os.UserHomeDir()
		name = filepath.Join(home, rest)
	}
	if !filepath.IsAbs(name) && !path.IsAbs(name) {
		return path.Join(a.workDir, name)
	}
	if relative, err := filepath.Rel(a.absDir(), name); err == nil {
		name = filepath.ToSlash(relative)
	}
	if unit := a.config.Unit; unit != nil {
		return unit.templates.locate(a.config.Files, name)
	}
	return name
}

func (a *fileAccess) absDir() string { return cmp.Or(a.config.options.AbsDir, "/") }

// holder returns the Files that a name is in: a downloaded module's or the user's.
func (a *fileAccess) holder(name string) Files {
	if a.isDownloaded(name) {
		return a.config.options.Downloads.Files
	}
	return a.config.Files
}

func (a *fileAccess) isDownloaded(name string) bool {
	for _, source := range a.config.sources {
		if source.Dir != "" && strings.HasPrefix(name+"/", source.Dir+"/") {
			return true
		}
	}
	return false
}

func (a *fileAccess) note(read Read) cty.ValueMarks {
	a.touched[read] = struct{}{}
	return cty.NewValueMarks(read)
}

func (a *fileAccess) noteFile(name string) cty.ValueMarks {
	a.read[name] = true
	return a.note(Read{Kind: ReadsFile, Name: name})
}

func (a *fileAccess) ReadFile(spelled string) ([]byte, cty.ValueMarks, error) {
	name := a.resolve(spelled)
	if a.config.Unit != nil && !filepath.IsAbs(spelled) {
		// Terragrunt copies the unit's files over those of its source.
		own := a.config.Unit.templates.locate(a.config.Files, path.Clean(spelled))
		if content, err := a.config.Files.ReadFile(own); err == nil {
			return content, a.noteFile(own), nil
		}
	}
	content, err := a.config.options.Limits.readFile(a.holder(name), name)
	return content, a.noteFile(name), err
}

func (a *fileAccess) Walk(spelled string) ([]string, cty.ValueMarks) {
	name := a.resolve(spelled)
	return a.walk(a.holder(name), name)
}

func (a *fileAccess) walk(files Files, name string) ([]string, cty.ValueMarks) {
	found := Walk(files, name)
	if len(found) > maxWalk {
		_ = a.config.options.Limits.pass("fileset goes through more than the limit of %d files in %s; give it a narrower folder", maxWalk, name)
	}
	return found, a.noteFile(name)
}

func (a *fileAccess) Abs(name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) {
		return name
	}
	return path.Join(filepath.ToSlash(a.absDir()), a.workDir, name)
}

func (a *fileAccess) Unstable(function string) cty.ValueMarks {
	return a.note(Read{Kind: ReadsUnstable, Name: function})
}

func (a *fileAccess) Machine(function string) cty.ValueMarks {
	return a.note(Read{Kind: ReadsMachine, Name: function})
}

func (a *fileAccess) Missing(key string) cty.ValueMarks {
	return cty.NewValueMarks(Read{Kind: ReadsMissing, Name: key})
}

func (a *fileAccess) Unmatched(key string) cty.ValueMarks {
	return cty.NewValueMarks(Read{Kind: ReadsUnmatched, Name: key})
}

func (a *fileAccess) Opaque() cty.ValueMarks { return a.note(opaque) }
