package blame

import (
	"path"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/config"
)

// locateEdit finds the line whose edit changed the argument. If the edit
// removed something, the line is that of what held it.
func (a *attribute) locateEdit(old *config.Instance) (location config.Location, removed bool) {
	now, was := a.now.Origins(a.path), old.Origins(a.path)
	if len(now) > 0 {
		last := now[len(now)-1]
		if len(was) == 0 && !now[0].Downloaded {
			return now[0].Expr.Location(), false
		}
		if len(was) == 0 || !last.Downloaded && !sameText(last.Expr, was[len(was)-1].Expr) {
			return ownLocation(now, was), len(last.Rest) > 0 && a.written.Value.IsNull()
		}
	} else if a.written.Value.IsNull() && len(a.now.Definitions(a.path)) == 0 {
		return a.now.Where(a.path), true
	}
	if location, ok := firstEdited(a.now.Definitions(a.path), old.Definitions(a.path)); ok {
		return location, false
	}
	if location, ok := editedFile(a.now, old, a.written.Reads, a.now.Definitions(a.path)); ok {
		return location, false
	}
	return a.now.Where(a.path), false
}

// editedFile returns the first edited line of a file among reads, preferring a
// file that the definitions name themselves.
func editedFile(now, old *config.Instance, reads config.Reads, definitions []config.Definition) (location config.Location, ok bool) {
	for _, name := range now.FilesBehind(reads) {
		line, edited := now.EditedLine(old, name)
		if !edited {
			continue
		}
		if location, ok = line, true; slices.ContainsFunc(definitions, func(d config.Definition) bool { return strings.Contains(d.Expr.Text(), path.Base(name)) }) {
			break
		}
	}
	return location, ok
}

// ownLocation picks the last origin that is in the user's own files.
func ownLocation(now, was []config.Origin) config.Location {
	for i, origin := range slices.Backward(now) {
		if origin.Downloaded {
			continue
		}
		if i < len(was) {
			return lineOfChange(origin.Expr, was[i].Expr)
		}
		return origin.Expr.Location()
	}
	return now[0].Expr.Location()
}

func sameText(a, b config.Expr) bool {
	return config.Definition{Expr: a}.Same(config.Definition{Expr: b})
}

// firstEdited returns where the first definition that differs does so.
func firstEdited(now, was []config.Definition) (config.Location, bool) {
	for _, definition := range now {
		at := slices.IndexFunc(was, func(old config.Definition) bool { return old.Name == definition.Name })
		if at < 0 {
			return definition.Expr.Location(), true
		}
		if !definition.Same(was[at]) {
			return lineOfChange(definition.Expr, was[at].Expr), true
		}
	}
	return config.Location{}, false
}

func lineOfChange(now, was config.Expr) config.Location {
	location := now.Location()
	location.Line += config.FirstDifferentLine(now.Text(), was.Text(), func(line string) string { return strings.Join(strings.Fields(line), "") })
	return location
}

func (s *subject) locatePresenceEdit(old *config.Instance) config.Location {
	if location, ok := old.Beyond(s.now); ok {
		return location
	}
	if location, ok := s.now.Beyond(old); ok {
		return location
	}
	if now, was := s.now.RepeatOrigins(old), old.RepeatOrigins(s.now); len(now) > 0 && len(was) > 0 && !sameText(now[len(now)-1].Expr, was[len(was)-1].Expr) {
		if len(was) > len(now) && len(now[len(now)-1].Rest) > 0 {
			// The entry is gone, so this is where it was.
			return ownLocation(was, nil)
		}
		return ownLocation(now, was)
	}
	definitions := s.now.RepeatDefinitions()
	if location, ok := firstEdited(definitions, old.RepeatDefinitions()); ok {
		return location
	}
	location, _ := editedFile(s.now, old, s.now.Repeats, definitions)
	return location
}
