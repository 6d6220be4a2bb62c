package config

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/textfile"
)

// firstDifferentLine returns the offset of the first line of now that differs
// from was, once both have passed through normal.
func firstDifferentLine(now, was string, normal func(string) string) int {
	a, b := strings.Split(now, "\n"), strings.Split(was, "\n")
	for i := range a {
		if i >= len(b) || normal(a[i]) != normal(b[i]) {
			return i
		}
	}
	return len(a) - 1
}

// EditedLine returns the first line of a data file that differs from what the
// old instance's configuration has there.
func (i *Instance) EditedLine(old *Instance, name string) (Location, bool) {
	now, was := i.ownFile(name), old.ownFile(name)
	if now.unreadable || now.unix == was.unix {
		return Location{}, false
	}
	if now.editedLines[was] == 0 {
		content, _ := i.scope.Config.Files.ReadFile(name)
		earlier, _ := old.scope.Config.Files.ReadFile(name)
		now.editedLines[was] = 1 + firstDifferentLine(string(content), string(earlier), func(line string) string { return strings.TrimSuffix(line, "\r") })
	}
	return Location{File: name, Line: now.editedLines[was]}, true
}

// fileSummary is what comparing needs of a file, which is then read once for all instances.
type fileSummary struct {
	// exact and unix are digests; unix is the same whatever the line endings.
	exact, unix         string
	unreadable, hasCRLF bool
	// editedLines holds the first line that differs from each other version.
	editedLines map[*fileSummary]int
}

// fileKey tells a file of the user's from a downloaded one of that name.
type fileKey struct {
	name       string
	downloaded bool
}

func (i *Instance) ownFile(name string) *fileSummary {
	return i.scope.files.summary(fileKey{name: name})
}

func (a *fileAccess) summary(key fileKey) *fileSummary {
	if a.summaries[key] == nil {
		files := a.config.Files
		if key.downloaded {
			files = a.config.options.Downloads.Files
		}
		content, err := files.ReadFile(key.name)
		unix := textfile.Unix(content)
		a.summaries[key] = &fileSummary{
			exact: digestOf(string(content)), unix: digestOf(unix), unreadable: err != nil, hasCRLF: len(unix) < len(content),
			editedLines: map[*fileSummary]int{},
		}
	}
	return a.summaries[key]
}

// FilesBehind returns the files among reads, and if a variable is among them, the
// Terragrunt files that its value may be put together from.
func (i *Instance) FilesBehind(reads Reads) (names []string) {
	for _, read := range reads.Of(ReadsFile) {
		names = append(names, read.Name)
	}
	if unit := i.scope.Config.Unit; unit != nil && len(reads.Of(ReadsVariable)) > 0 {
		for _, file := range unit.Files {
			if !IsSource(file.Name) {
				names = append(names, file.Name)
			}
		}
	}
	return names
}

// OnlyLineEndingsEdited reports whether a file differs from the old instance's,
// and in line endings alone.
func (i *Instance) OnlyLineEndingsEdited(old *Instance, name string) bool {
	now, was := i.ownFile(name), old.ownFile(name)
	return now.exact != was.exact && now.unix == was.unix
}

// maxPathLength tells a path from a document.
const maxPathLength = 1024

// EditedFile takes spelled for the path of a file or folder that a provider
// reads, and returns a file there that differs from the old configuration's. It is
// not certain of one that the old configuration lacks, which may be a build's output.
func (e *Evaluator) EditedFile(old *Evaluator, spelled string) (edited string, certain bool) {
	if len(spelled) > maxPathLength || strings.ContainsAny(spelled, "\n:*") || strings.Trim(spelled, "./") == "" {
		return "", false
	}
	name := e.files.resolve(spelled)
	now, was := e.Config.Files, old.Config.Files
	if path.IsAbs(spelled) && strings.HasPrefix(name, "../") {
		return "", false
	}
	names := []string{""}
	if _, err := now.ReadFile(name); err != nil {
		if names = Walk(now, name); len(names) == 0 {
			return "", false
		}
		names = slices.Concat(names, Walk(was, name))
	}
	for _, file := range names {
		file = path.Join(name, file)
		a, err := e.Config.options.Limits.readFile(now, file)
		if errors.Is(err, funcs.ErrTooLarge) {
			continue
		}
		b, err := was.ReadFile(file)
		// Another stack's state changes by its applies, not by edits.
		if !textfile.Same(a, b) && !strings.Contains(path.Base(file), ".tfstate") {
			if edited = file; err == nil {
				return edited, true
			}
		}
	}
	return edited, edited != "" && len(Walk(was, name)) > 0
}

// HasCRLF reports whether a file has Windows line endings.
func (i *Instance) HasCRLF(name string) bool { return i.ownFile(name).hasCRLF }
