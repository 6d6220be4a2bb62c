package facts

import (
	"fmt"
	"slices"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/receipt"
)

// A variableKey is a root variable at a revision.
type variableKey struct {
	name string
	at   *Revision
}

// variableCourse tells a new value by the usual route from one that went missing
// or came another way. since may be nil.
func (o *Object) variableCourse(name string, since *Revision) (Course, string) {
	r, arrival := o.Receipt(), o.Scene.Arrivals[name]
	route := arrival.Route
	if handed := arrival.Handed; handed != nil && handed.Request == nil {
		return Moved, handed.Story(name)
	}
	if r == nil {
		return unrecordedCourse(name, route)
	}
	if file := o.forgottenFile(name); file != "" {
		return Moved, fmt.Sprintf("%s sets var.%s and was passed to the last apply, but the value now comes from %s.", file, name, route)
	}
	applied, recorded := r.Variables[name]
	changed, known := r.VariableChanged(name, o.Scene.Now.Inputs[name].Value())
	was := applied.Route
	if !r.KnowsContent() {
		was = presumedRoute(applied, route)
	}
	switch {
	case !recorded:
		return unrecordedCourse(name, route)
	case known && !changed, was.Same(route) && route.IsWritten() && r.KnowsContent():
		return 0, ""
	case !was.Same(route) && o.routeWasEdited(name, was, route, since):
		return Asked, fmt.Sprintf("var.%s now comes from %s.", name, route)
	case !was.Same(route):
		return Moved, fmt.Sprintf("var.%s came from %s at the last apply, and now comes from %s.", name, was, route)
	case route.IsWritten():
		return Presumed, fmt.Sprintf("The receipt does not say which file gave var.%s.", name)
	case since != nil && wasGiven(r, name, since):
		// Only edits around the part that comes from outside have changed it.
		return 0, ""
	case known && arrival.Handed != nil && wasGiven(r, name, arrival.Handed.Earlier):
		return Asked, arrival.Handed.Story(name)
	case route.Way == receipt.ByLookup && o.inputWasEdited(name, since):
		return Unseen, fmt.Sprintf("var.%s was edited in a way that cannot be told from a new result of another unit or a program.", name)
	case known && !route.IsPipeline():
		return Moved, fmt.Sprintf("var.%s comes from %s, which gives something new.", name, route)
	case r.VariableLost(name, arrival.Given):
		return Moved, fmt.Sprintf("var.%s lacks something that it had at the last apply, as when a file or a secret is missing.", name)
	case !known:
		return Unseen, fmt.Sprintf("It depends on var.%s, a secret that the receipt can compare only with PLANBLAME_KEY.", name)
	}
	return Asked, fmt.Sprintf("var.%s has a new value, from %s as at the last apply.", name, route)
}

// wasGiven reports whether the last apply had the value that a variable has in a revision.
func wasGiven(r *receipt.Receipt, name string, revision *Revision) bool {
	changed, known := r.VariableChanged(name, revision.Config.Inputs[name].Value())
	return known && !changed
}

// forgottenFile returns a variable file of the last apply that this plan was not given,
// and that today has a value for a variable which it did not have then.
func (o *Object) forgottenFile(name string) string {
	r, now := o.Receipt(), o.Scene.Now
	for _, file := range r.VarFiles {
		if slices.Contains(o.Scene.VarFiles, file) || r.Variables[name].Route.File == file || r.Variables[name].Outside {
			continue
		}
		if assigned, _ := now.Config.ReadVarFile(file); assigned[name].Expr != nil && Differs(assigned[name].Value(), now.Inputs[name].Value()) != No {
			return file
		}
	}
	return ""
}

func unrecordedCourse(name string, route receipt.Route) (Course, string) {
	switch {
	case !route.IsWritten():
		return Unseen, fmt.Sprintf("It depends on var.%s, which comes from %s, so its earlier value is not known.", name, route)
	case route.Fallbacks > 0:
		return Presumed, fmt.Sprintf("It reads var.%s from %s. Is an environment variable missing?", name, route)
	case route.Way == receipt.ByDefault:
		return Presumed, fmt.Sprintf("It reads var.%s, which is at its default. Was a -var or -var-file forgotten?", name)
	}
	return Presumed, fmt.Sprintf("It reads var.%s from %s. Was the last apply given another variable file?", name, route)
}

// presumedRoute is for a version 1 receipt, which knows only whether a file gave the value.
func presumedRoute(applied receipt.Variable, today receipt.Route) receipt.Route {
	if applied.Outside && today.IsWritten() {
		return receipt.Route{Way: receipt.ByFlagOrEnvironment}
	}
	return today
}

// routeWasEdited reports whether an edit closed the old route or opened the new
// one. Which variable files are passed is no edit.
func (o *Object) routeWasEdited(name string, was, now receipt.Route, since *Revision) bool {
	if since == nil {
		return false
	}
	s, base, today := o.Scene, since.Config.Config, o.Scene.Now.Config
	closed := s.gives(base, was, name) && !s.gives(today, was, name)
	// One Terragrunt input is a written route or an outside one, by what it reads.
	wasOutside := !was.IsWritten() && s.readsOutside(base, name)
	wasShut := wasOutside || !s.gives(base, now, name)
	opened := wasShut && s.gives(today, now, name)
	notPassed := config.NeedsNaming(was.File) && !slices.Contains(o.Scene.VarFiles, was.File)
	newlyPassed := config.NeedsNaming(now.File) && !slices.Contains(o.Receipt().VarFiles, now.File)
	switch {
	case closed && opened, base.Unit.NamesVarFile(was.File) != today.Unit.NamesVarFile(was.File), base.Unit.NamesVarFile(now.File) != today.Unit.NamesVarFile(now.File):
		return true
	case notPassed, newlyPassed && was.Way != receipt.ByFlag && was.Way != receipt.ByDefault:
		return false
	case closed:
		return !newlyPassed
	}
	// A new default takes over only because the value went missing.
	return opened && now.Way != receipt.ByDefault
}

// gives reports whether a version of the configuration has a written route for a variable.
func (s *Scene) gives(version *config.Config, route receipt.Route, name string) bool {
	switch {
	case !route.IsWritten(), version.Root.Variables[name] == nil:
		return false
	case route.Way == receipt.ByDefault:
		return version.Root.Variables[name].Arguments["default"] != nil
	case config.IsVarFile(route.File):
		assigned, _ := version.ReadVarFile(route.File)
		return assigned[name].Expr != nil
	}
	input := s.writtenIn(version)[name]
	return input.Expr != nil && input.Expr.Location().File == route.File && !input.IsDefault
}

// writtenIn returns the variables as a version gives them with no file passed.
func (s *Scene) writtenIn(version *config.Config) config.Inputs {
	return s.written.Of(version, func() config.Inputs {
		inputs, _ := version.Inputs(nil)
		return inputs
	})
}

// readsOutside reports whether a version's files take a variable from another unit, a program or the environment.
func (s *Scene) readsOutside(version *config.Config, name string) bool {
	return s.writtenIn(version)[name].Reads().Has(config.ReadsUnit, config.ReadsOpaque, config.ReadsEnvironment)
}

// inputWasEdited reports whether a variable's own expression is another than at a revision, which may be nil.
func (o *Object) inputWasEdited(name string, since *Revision) bool {
	if since == nil {
		return false
	}
	s := o.Scene
	was, now := s.writtenIn(since.Config.Config)[name].Expr, s.writtenIn(s.Now.Config)[name].Expr
	return was != nil && now != nil && !was.Same(*now)
}
