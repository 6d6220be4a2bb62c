package facts

import (
	"path"
	"slices"

	"github.com/planblame/planblame/internal/config"
)

// StrandedValue finds a value that the setting had from a variable file, and that stands there still
// while a default has taken its place: the variable or the file was renamed. file is "" if there is none.
func (s *Setting) StrandedValue() (variable, file string) {
	since, now := s.Footing().Oldest(), s.Object.Scene.Now
	reads := s.Now().Reads.Of(config.ReadsVariable)
	if since == nil || !slices.ContainsFunc(reads, func(read config.Read) bool { return now.Inputs[read.Name].IsDefault }) {
		return "", ""
	}
	for _, read := range s.At(since).Reads.Of(config.ReadsVariable) {
		was := since.Config.Inputs[read.Name]
		if was.IsDefault || was.Expr == nil || !config.IsVarFile(was.Expr.Location().File) {
			continue
		}
		if today, declared := now.Inputs[read.Name]; declared && !today.IsDefault {
			continue
		}
		if slices.ContainsFunc(reads, func(other config.Read) bool { return now.Inputs[other.Name].Value().Equal(was.Value()) }) {
			continue
		}
		for _, file := range heirsOf(was.Expr.Location().File, since.Config.Config, now.Config) {
			if now.Config.Assigns(file, read.Name) {
				return read.Name, file
			}
		}
	}
	return "", ""
}

// heirsOf returns a variable file, and the new ones beside it. The older ones belong to other environments.
func heirsOf(file string, was, now *config.Config) []string {
	dir, heirs := path.Dir(file), []string{file}
	older, _ := was.Files.ReadDir(dir)
	listed, _ := now.Files.ReadDir(dir)
	for _, name := range listed {
		if config.IsVarFile(name) && !slices.Contains(older, name) {
			heirs = append(heirs, path.Join(dir, path.Base(name)))
		}
	}
	return heirs
}
