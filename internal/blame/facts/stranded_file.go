package facts

import (
	"fmt"
	"path"
	"slices"

	"github.com/planblame/planblame/internal/config"
)

// strandedFile looks for a variable whose file has left its place, although nobody gave up its values.
func (s *Setting) strandedFile(since *Revision) string {
	o := s.Object
	if o.Base.Successor == nil {
		return ""
	}
	for _, read := range s.Now().Reads.Of(config.ReadsVariable) {
		key := courseKey{read.Kind, read.Name, since, o.Base}
		if story := o.Scene.misplaced.Of(key, func() string { return o.fileLeftBehind(read.Name, since) }); story != "" {
			return story
		}
	}
	return ""
}

func (o *Object) fileLeftBehind(variable string, since *Revision) string {
	scene := o.Scene
	was, now := since.Config.Inputs[variable], scene.Now.Inputs[variable]
	origins, changed := filesOf(was), !was.Value().Equal(now.Value())
	if r := o.Receipt(); r.KnowsContent() {
		changed, _ = r.VariableChanged(variable, now.Value())
		origins = append(origins, r.Variables[variable].Route.File)
	}
	inUse := filesOf(now)
	for _, origin := range origins {
		isOfValues := config.IsVarFile(origin) || path.Ext(origin) == ".hcl"
		if !changed || !isOfValues || scene.content(scene.Now.Config, origin).exists {
			continue
		}
		switch successor := o.Base.Successor(since, origin); {
		case slices.Contains(inUse, successor):
		case successor != "" && scene.stillSets(successor, variable):
			return fmt.Sprintf("%s gave var.%s and has become %s, but the value now comes from elsewhere.", origin, variable, successor)
		case o.Base.Ignores(origin) && !slices.ContainsFunc(inUse, func(file string) bool { return !scene.content(since.Config.Config, file).exists }):
			return fmt.Sprintf("%s gave var.%s. It was taken out of git, which ignores it, and this checkout lacks it.", origin, variable)
		}
	}
	return ""
}

// stillSets takes any file for a yes that is no variable file by its name.
func (s *Scene) stillSets(file, variable string) bool {
	return !config.IsVarFile(file) || slices.Contains(s.Now.Config.Assigned(file), variable)
}

// filesOf lists the files that a variable's value is written in or reads.
func filesOf(input config.Input) (names []string) {
	if input.Expr == nil {
		return nil
	}
	for _, read := range input.Reads().Of(config.ReadsFile) {
		names = append(names, read.Name)
	}
	return append(names, input.Expr.Location().File)
}
