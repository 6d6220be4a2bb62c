package facts

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/config"
)

// StrandedValue tells of a value that the setting had at the base, and that the files
// still hold where it is no longer read. It returns "" if there is none.
func (s *Setting) StrandedValue() string {
	since := s.Footing().Oldest()
	if since == nil {
		return ""
	}
	return cmp.Or(s.strandedVariable(since), s.strandedFile(since))
}

// strandedVariable looks for a rename of a variable, of its entry or of its file, after which a default is read.
func (s *Setting) strandedVariable(since *Revision) string {
	now, reads := s.Object.Scene.Now, s.Now().Reads.Of(config.ReadsVariable)
	if !slices.ContainsFunc(reads, func(read config.Read) bool { return now.Inputs[read.Name].IsDefault }) {
		return ""
	}
	for _, read := range s.At(since).Reads.Of(config.ReadsVariable) {
		was := since.Config.Inputs[read.Name]
		if was.IsDefault || was.Expr == nil {
			continue
		}
		if today, declared := now.Inputs[read.Name]; declared && !today.IsDefault {
			continue
		}
		if slices.ContainsFunc(reads, func(other config.Read) bool { return now.Inputs[other.Name].Value().Equal(was.Value()) }) {
			continue
		}
		origin := was.Expr.Location().File
		files := []string{origin}
		if config.IsVarFile(origin) {
			// The older ones beside it belong to other environments.
			files = append(files, slices.DeleteFunc(addedBeside(origin, since.Config.Config, now.Config), isNoVarFile)...)
		}
		for _, file := range files {
			if stillHolds(now.Config.Assigned(file), since.Config.Config.Assigned(origin), read.Name, now.Inputs) {
				return fmt.Sprintf("%s still has a value for var.%s, which is no longer read, and a default has taken its place.", file, read.Name)
			}
		}
	}
	return ""
}

func isNoVarFile(name string) bool { return !config.IsVarFile(name) }

// stillHolds reports whether a variable's old entry stands under its name, or under a new one that no variable has.
func stillHolds(today, then config.Assigned, name string, declared config.Inputs) bool {
	for other, value := range today {
		_, isOld := then[other]
		_, isDeclared := declared[other]
		isRenamed := !isOld && !isDeclared && value.Equal(then[name])
		if other == name || isRenamed {
			return true
		}
	}
	return false
}

// strandedFile looks for a data file that a fallback now stands in for, because it was renamed or no longer parses.
func (s *Setting) strandedFile(since *Revision) string {
	now, was := s.Object.Scene.Now, since.Config
	reads := s.Now().Reads
	for _, read := range s.At(since).Reads.Of(config.ReadsFile) {
		if now.CannotDecode(read.Name) && !was.CannotDecode(read.Name) {
			return fmt.Sprintf("%s can no longer be decoded, and a fallback has taken its place.", read.Name)
		}
		content := contentOf(was.Config, read.Name)
		if content == "" || contentOf(now.Config, read.Name) != "" {
			continue
		}
		for _, heir := range addedBeside(read.Name, was.Config, now.Config) {
			isRead := slices.Contains(reads, config.Read{Kind: config.ReadsFile, Name: heir})
			if !isRead && contentOf(now.Config, heir) == content {
				return fmt.Sprintf("%s is now named %s, and is no longer read.", read.Name, heir)
			}
		}
	}
	return ""
}

// contentOf is empty for a folder and for what is missing.
func contentOf(version *config.Config, name string) string {
	content, _ := version.Files.ReadFile(name)
	return string(content)
}

// addedBeside returns the files that are new in a file's folder.
func addedBeside(file string, was, now *config.Config) (added []string) {
	dir := path.Dir(file)
	older, _ := was.Files.ReadDir(dir)
	listed, _ := now.Files.ReadDir(dir)
	for _, name := range listed {
		if !slices.Contains(older, name) {
			added = append(added, path.Join(dir, path.Base(name)))
		}
	}
	return added
}
