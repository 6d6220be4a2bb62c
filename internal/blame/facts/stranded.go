package facts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// StrandedValue tells of a value that the setting had at the base, and that the files
// still hold where it is no longer read. It returns "" if there is none.
func (s *Setting) StrandedValue() string {
	since := s.Footing().Oldest()
	if since == nil {
		return ""
	}
	return cmp.Or(s.strandedVariable(since), s.strandedFile(since), s.strandedPart(since))
}

// strandedVariable looks for a rename of a variable, of its entry or of its file, after which a default is read.
func (s *Setting) strandedVariable(since *Revision) string {
	scene := s.Object.Scene
	now, reads := scene.Now, s.Now().Reads.Of(config.ReadsVariable)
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
		variable := variableKey{read.Name, since}
		heirs := scene.heirsOf(variable)
		if slices.ContainsFunc(reads, func(other config.Read) bool { return slices.Contains(heirs, other.Name) }) {
			continue
		}
		if story := scene.entryLeftBehind(variable); story != "" {
			return story
		}
		if isNoVarFile(was.Expr.Location().File) && s.isStillNamed(read.Name, since) {
			return fmt.Sprintf("The unit's files still have a value for var.%s, which is no longer read, and a default has taken its place.", read.Name)
		}
	}
	return ""
}

// heirsOf names the variables that today have the value which one had.
func (s *Scene) heirsOf(variable variableKey) []string {
	return s.heirs.Of(variable, func() (names []string) {
		was := variable.at.Config.Inputs[variable.name].Value()
		for name, input := range s.Now.Inputs {
			if input.Value().Equal(was) {
				names = append(names, name)
			}
		}
		return names
	})
}

// entryLeftBehind tells of an unread entry for a variable, or of a new one in its place that no
// variable has. It looks in the file that gave the variable, and in new ones beside that.
func (s *Scene) entryLeftBehind(variable variableKey) string {
	return s.unread.Of(variable, func() string {
		base, today := variable.at.Config, s.Now.Config
		origin := base.Inputs[variable.name].Expr.Location().File
		files := []string{origin}
		if config.IsVarFile(origin) {
			// The older ones beside it belong to other environments.
			files = append(files, slices.DeleteFunc(addedBeside(origin, base.Config, today), isNoVarFile)...)
		}
		then := base.Config.Assigned(origin)
		isNewAndUnread := func(entry string) bool {
			_, isDeclared := s.Now.Inputs[entry]
			return !isDeclared && !slices.Contains(then, entry)
		}
		for _, file := range files {
			entries := today.Assigned(file)
			if slices.Contains(entries, variable.name) {
				return fmt.Sprintf("%s still has a value for var.%s, which is no longer read, and a default has taken its place.", file, variable.name)
			}
			if at := slices.IndexFunc(entries, isNewAndUnread); at >= 0 {
				return fmt.Sprintf("%s newly sets %s, which is no variable, and a default has taken the place of its value for var.%s.", file, entries[at], variable.name)
			}
		}
		return ""
	})
}

func isNoVarFile(name string) bool { return !config.IsVarFile(name) }

// isStillNamed reports whether the files that a unit took its inputs from name one as often as before.
func (s *Setting) isStillNamed(name string, since *Revision) bool {
	named := s.count(since, slices.DeleteFunc(s.filesSince(since), config.IsSource), func(t *tally) int { return t.names[name] })
	return named.then > 0 && !named.fell()
}

// strandedPart looks for a key, a file or an environment variable that is newly
// missing, although nobody took out what it gave.
func (s *Setting) strandedPart(since *Revision) string {
	was := s.At(since)
	missing := slices.DeleteFunc(slices.Clone(s.Now().Reads), func(read config.Read) bool {
		isMissing := slices.Contains([]config.ReadKind{config.ReadsMissing, config.ReadsUnmatched, config.ReadsFallback}, read.Kind)
		return !isMissing || slices.Contains(was.Reads, read)
	})
	if len(missing) == 0 || len(s.DeletedReads()) > 0 {
		return ""
	}
	lost, losesSomething := s.lostWords(was.Value)
	if !losesSomething || s.wasTakenOut(lost, since) {
		return ""
	}
	if !slices.ContainsFunc(missing, func(read config.Read) bool { return s.mayBeSlip(read, since) }) {
		return ""
	}
	return "A fallback takes the place of a value that no edit took out. Was a key, a file or an environment variable renamed, or is a file malformed?"
}

// mayBeSlip asks of a key for signs of a rename: the files name it more often, or
// less often beside a new name. One that only moved, or was never selected, is none.
func (s *Setting) mayBeSlip(missing config.Read, since *Revision) bool {
	if missing.Kind == config.ReadsFallback || missing.Name == "" {
		return true
	}
	files := s.filesSince(since)
	countOf := func(name string) count { return s.count(since, files, func(t *tally) int { return t.names[name] }) }
	if named := countOf(missing.Name); !named.fell() {
		// A value may well select what the default serves.
		return named.today > named.then && missing.Kind == config.ReadsMissing
	}
	scene := s.Object.Scene
	for _, file := range files {
		for name := range scene.tally(scene.Now.Config, file).names {
			if countOf(name).then == 0 {
				return true
			}
		}
	}
	return false
}

// lostWords returns the words of the old value that the new one lacks. Those of a deleted object are its keys.
func (s *Setting) lostWords(was plan.Value) (lost []string, losesSomething bool) {
	if o := s.Object; s == o.presence {
		for _, key := range o.Instance.KeyNames() {
			lost = append(lost, Words(plan.String(key))...)
		}
		return lost, o.Change.Action != plan.Create
	}
	if was.Has(plan.KindUnknown) {
		was = s.Before
	}
	lost = WordsOnlyIn(was, s.Now().Value)
	return lost, len(lost) > 0
}

// wasTakenOut reports whether the edit removed one of the words or turned a switch.
// Where the files never spelled the value, anything that they lost may have made it.
func (s *Setting) wasTakenOut(words []string, since *Revision) bool {
	files, reads := s.filesSince(since), s.At(since).Reads
	countOf := func(word string) count { return s.count(since, files, func(t *tally) int { return t.words[word] }) }
	switch {
	case slices.ContainsFunc(append(words, "true", "false"), func(word string) bool { return countOf(word).fell() }):
		return true
	case slices.ContainsFunc(words, func(word string) bool { return countOf(word).then > 0 }):
		return false
	case FirstData(reads) != "", reads.Has(config.ReadsEnvironment):
		return false
	}
	return s.count(since, files, func(t *tally) int { return t.length }).fell()
}
