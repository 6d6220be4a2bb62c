package facts

import (
	"path"
	"slices"

	"github.com/planblame/planblame/internal/config"
)

// LocateEdit finds the line whose edit changed the argument. If the edit
// removed something, the line is that of what held it.
func (a *Attribute) LocateEdit(old *config.Instance) config.Location {
	now, was := a.Now.Origins(a.Place), old.Origins(a.Place)
	switch {
	case len(now) == 0:
	case len(was) == 0 && !now[0].Downloaded:
		return now[0].Expr.Location()
	case len(was) == 0, isRewritten(now[len(now)-1], was[len(was)-1]):
		return ownLocation(now, was)
	}
	definitions := a.Now.Definitions(a.Place)
	if location, ok := firstEdited(definitions, old.Definitions(a.Place)); ok {
		return location
	}
	if location, ok := editedFile(a.Now, old, a.Written.Reads, definitions); ok {
		return location
	}
	return a.Now.Where(a.Place)
}

// editedFile returns the first edited line of a file among reads, preferring a
// file that the definitions name themselves.
func editedFile(now, old *config.Instance, reads config.Reads, definitions []config.Definition) (location config.Location, ok bool) {
	for _, name := range now.FilesBehind(reads) {
		line, edited := now.EditedLine(old, name)
		if !edited {
			continue
		}
		if location, ok = line, true; slices.ContainsFunc(definitions, func(d config.Definition) bool { return d.Expr.Mentions(path.Base(name)) }) {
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
			return origin.Expr.EditedLine(was[i].Expr)
		}
		return origin.Expr.Location()
	}
	return now[0].Expr.Location()
}

func isRewritten(now, was config.Origin) bool {
	return !now.Downloaded && !now.Expr.Same(was.Expr)
}

// firstEdited returns where the first definition that differs does so.
func firstEdited(now, was []config.Definition) (config.Location, bool) {
	for _, definition := range now {
		at := slices.IndexFunc(was, func(old config.Definition) bool { return old.Name == definition.Name })
		if at < 0 {
			return definition.Expr.Location(), true
		}
		if !definition.Same(was[at]) {
			return definition.Expr.EditedLine(was[at].Expr), true
		}
	}
	return config.Location{}, false
}

// LocatePresenceEdit finds the line whose edit added or removed the object.
func (o *Object) LocatePresenceEdit(old *config.Instance) config.Location {
	if location, ok := old.Beyond(o.Now); ok {
		return location
	}
	if location, ok := o.Now.Beyond(old); ok {
		return location
	}
	if now, was := o.Now.RepeatOrigins(old), old.RepeatOrigins(o.Now); len(now) > 0 && len(was) > 0 && !now[len(now)-1].Expr.Same(was[len(was)-1].Expr) {
		if len(was) > len(now) && len(now[len(now)-1].Rest) > 0 {
			// The entry is gone, so this is where it was.
			return ownLocation(was, nil)
		}
		return ownLocation(now, was)
	}
	definitions := o.Now.RepeatDefinitions()
	if location, ok := firstEdited(definitions, old.RepeatDefinitions()); ok {
		return location
	}
	location, _ := editedFile(o.Now, old, o.Now.Repeats, definitions)
	return location
}
