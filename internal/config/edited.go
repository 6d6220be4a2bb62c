package config

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config/funcs"
	"github.com/planblame/planblame/internal/textfile"
)

// FirstDifferentLine returns the offset of the first line of now that differs
// from was, once both have passed through normal.
func FirstDifferentLine(now, was string, normal func(string) string) int {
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
	now, err := i.scope.Config.Files.ReadFile(name)
	was, _ := old.scope.Config.Files.ReadFile(name)
	if err != nil || textfile.Same(now, was) {
		return Location{}, false
	}
	return Location{File: name, Line: 1 + FirstDifferentLine(string(now), string(was), func(line string) string { return strings.TrimSuffix(line, "\r") })}, true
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
	now, _ := i.scope.Config.Files.ReadFile(name)
	was, _ := old.scope.Config.Files.ReadFile(name)
	return !bytes.Equal(now, was) && textfile.Same(now, was)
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
		a, err := now.ReadFile(file)
		if errors.Is(err, funcs.ErrTooLarge) {
			e.files.tooLarge[file] = true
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
func (i *Instance) HasCRLF(name string) bool {
	content, _ := i.scope.Config.Files.ReadFile(name)
	return bytes.Contains(content, []byte("\r\n"))
}
