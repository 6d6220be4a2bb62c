package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/plan"
)

// Origin is one place that a value passes unchanged on its way to an argument.
type Origin struct {
	// Expr holds the value, at Rest inside it.
	Expr Expr
	Rest plan.Path
	// Downloaded means that Expr is in a module that is not the user's.
	Downloaded bool
	// Call and Input are set when Expr is the default of that input, which Call
	// does not pass. Call is nil for a root variable.
	Call  *Block
	Input string
	// CallDownloaded means that Call is in a module that is not the user's.
	CallDownloaded bool
}

// site is an expression with all that is needed to evaluate it.
type site struct {
	scope *scope
	bound *binding
	expr  Expr
	rest  plan.Path
	// input is set when expr is that variable's default.
	input string
}

func (s site) at(expr hcl.Expression, rest plan.Path) site {
	s.expr.Expression, s.rest = expr, rest
	return s
}

// Written finds where path is written in the instance's own block: the
// innermost block on the way, and what is left of path below it. If that
// starts with an argument, Expr is the argument's expression.
func (i *Instance) Written(path plan.Path) (block *Block, rest plan.Path, expr *Expr) {
	at, rest := i.written(path)
	if at.block == nil || len(rest) == 0 {
		return at.block, rest, nil
	}
	return at.block, rest, at.block.Arguments[rest.Root()]
}

func (i *Instance) written(path plan.Path) (at expansion, rest plan.Path) {
	at = expansion{i.Block, i.bound}
	for at.block != nil && len(path) > 1 && at.block.Arguments[path.Root()] == nil {
		var all []expansion
		for _, nested := range at.block.Nested(path.Root()) {
			expanded, _, _ := i.scope.expand(nested, at.bound)
			all = append(all, expanded...)
		}
		index, used := 0, 1
		if path[1].IsIndex {
			index, used = path[1].Index, 2
		}
		if index >= len(all) {
			break
		}
		at, path = all[index], path[used:]
	}
	return at, path
}

// Where returns the line of the argument at path, or of the block that lacks it.
func (i *Instance) Where(path plan.Path) Location {
	block, rest, expr := i.Written(path)
	switch {
	case expr != nil:
		return expr.Location()
	case block == nil:
		return i.Location
	case block.Nested(rest.Root()) != nil:
		return block.First(rest.Root()).Location
	}
	return block.Location
}

// maxOrigins stops a cycle of references.
const maxOrigins = 100

// Origins follows the value at path from the argument back towards the literal
// that gives it, as far as it passes unchanged. It is empty if nothing is written.
func (i *Instance) Origins(path plan.Path) []Origin {
	at, rest := i.written(path)
	if at.block == nil || len(rest) == 0 || at.block.Arguments[rest.Root()] == nil {
		return nil
	}
	return follow(site{scope: i.scope, bound: at.bound, expr: *at.block.Arguments[rest.Root()], rest: rest[1:]})
}

func follow(s site) (origins []Origin) {
	for ok := true; ok && len(origins) < maxOrigins; s, ok = s.next() {
		origin := Origin{Expr: s.expr, Rest: s.rest, Downloaded: s.scope.downloaded(s.expr.File), Input: s.input}
		if s.input != "" && s.scope.parent != nil {
			origin.Call, origin.CallDownloaded = s.scope.call, s.scope.parent.downloaded(s.scope.call.File)
		}
		origins = append(origins, origin)
	}
	return origins
}

// downloaded reports whether a file of this scope is not the user's.
func (s *scope) downloaded(file *File) bool {
	return len(s.Config.SourcesOf(s.path.Key())) > 0 && slices.Contains(s.module.Files, file) &&
		(s.Config.Unit == nil || !slices.Contains(s.Config.Unit.Files, file))
}

// Downloaded reports whether the instance's block is in a module that is not the user's.
func (i *Instance) Downloaded() bool {
	return len(i.scope.Config.SourcesOf(i.Address.Module.Key())) > 0
}

func (s site) next() (site, bool) {
	switch expr := s.expr.Expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.at(expr.Expression, s.rest), true
	case *hclsyntax.TemplateWrapExpr:
		return s.at(expr.Wrapped, s.rest), true
	case *hclsyntax.RelativeTraversalExpr:
		return s.at(expr.Source, pathOf(expr.Traversal).Append(s.rest...)), true
	case *hclsyntax.IndexExpr:
		key := s.valueOf(expr.Key)
		return s.at(expr.Collection, plan.Path{stepFor(key)}.Append(s.rest...)), key.IsScalar()
	case *hclsyntax.ConditionalExpr:
		condition := s.valueOf(expr.Condition).Text()
		if condition == "true" {
			return s.at(expr.TrueResult, s.rest), true
		}
		return s.at(expr.FalseResult, s.rest), condition == "false"
	case *hclsyntax.FunctionCallExpr:
		return s.throughCall(expr)
	case *hclsyntax.ScopeTraversalExpr:
		return s.throughReference(pathOf(expr.Traversal).Append(s.rest...))
	}
	return s.intoCollection()
}

func (s site) intoCollection() (site, bool) {
	if len(s.rest) == 0 {
		return s, false
	}
	literal := s.expr.Expression
	entry, ok := remember(s, &s.scope.known.entries, literal, s.scope.analyse(literal).traversals, s.entries)[s.rest[0]]
	return s.at(entry, s.rest[1:]), ok
}

// entries holds the parts of a list or map as it is written.
type entries map[plan.Step]hcl.Expression

func (s site) entries() entries {
	found := entries{}
	items, _ := hcl.ExprList(s.expr.Expression)
	for index, item := range slices.Backward(items) {
		// A name selects an element of a set.
		found[plan.Index(index)], found[plan.Attr(s.valueOf(item).Text())] = item, item
	}
	pairs, _ := hcl.ExprMap(s.expr.Expression)
	for _, pair := range pairs {
		found[plan.Attr(s.valueOf(pair.Key).Text())] = pair.Value
	}
	return found
}

func (s site) hasKey(expr hcl.Expression, key string) bool {
	_, has := slices.BinarySearch(s.valueOf(expr).Keys(), key)
	return has
}

// chosenBy returns the argument whose value a call of try or coalesce has, or nil.
func (s site) chosenBy(call *hclsyntax.FunctionCallExpr) hcl.Expression {
	return remember(s, &s.scope.known.chosen, hcl.Expression(call), s.scope.analyse(call).traversals, func() hcl.Expression {
		for _, argument := range call.Args {
			if s.valueOf(argument).Equal(s.valueOf(call)) {
				return argument
			}
		}
		return nil
	})
}

func (s site) throughCall(call *hclsyntax.FunctionCallExpr) (site, bool) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return s, false
	}
	switch call.Name {
	case "toset", "tolist", "tomap", "tostring", "tonumber", "tobool", "sensitive", "nonsensitive":
		return s.at(call.Args[0], s.rest), true
	case "merge":
		for _, argument := range slices.Backward(call.Args) {
			if len(s.rest) > 0 && s.hasKey(argument, s.rest.Root()) {
				return s.at(argument, s.rest), true
			}
		}
	case "lookup":
		if len(call.Args) > 1 {
			key := s.valueOf(call.Args[1]).Text()
			if s.hasKey(call.Args[0], key) {
				return s.at(call.Args[0], plan.Path{plan.Attr(key)}.Append(s.rest...)), true
			}
			return s.at(call.Args[len(call.Args)-1], s.rest), len(call.Args) == 3
		}
	case "try", "coalesce":
		chosen := s.chosenBy(call)
		return s.at(chosen, s.rest), chosen != nil
	}
	return s, false
}

func (s site) inTerragruntFile() bool { return s.expr.File != nil && !IsSource(s.expr.File.Name) }

// throughReference moves to the definition that a reference names.
func (s site) throughReference(path plan.Path) (site, bool) {
	// What a Terragrunt file refers to is not the module's.
	if len(path) < 2 || s.inTerragruntFile() {
		return s, false
	}
	here, name, rest := s.scope, path[1].Name, path[2:]
	if binding := s.bound.named(path.Root()); binding != nil {
		key := stepFor(fromCty(binding.value).Field("key"))
		return site{scope: here, bound: binding.outer, expr: *binding.from, rest: plan.Path{key}.Append(rest...)}, name == "value"
	}
	switch path.Root() {
	case "local":
		return siteOf(here, nil, here.module.Locals[name], rest)
	case "var":
		return here.variableSite(name, rest)
	case "module":
		return here.outputSite(name, rest)
	}
	return s, false
}

func siteOf(s *scope, bound *binding, expr *Expr, rest plan.Path) (site, bool) {
	if expr == nil {
		return site{}, false
	}
	return site{scope: s, bound: bound, expr: *expr, rest: rest}, true
}

func (s *scope) variableSite(name string, rest plan.Path) (found site, ok bool) {
	declaration := s.module.Variables[name]
	switch {
	case declaration == nil:
		return site{}, false
	case s.parent != nil && s.call.Arguments[name] != nil:
		return siteOf(s.parent, s.bound, s.call.Arguments[name], rest)
	case s.parent == nil && !s.Inputs[name].IsDefault:
		return siteOf(s, nil, s.Inputs[name].Expr, rest)
	}
	found, ok = siteOf(s, nil, declaration.Arguments["default"], rest)
	found.input = name
	return found, ok
}

func (s *scope) outputSite(call string, rest plan.Path) (site, bool) {
	block := s.module.Calls[call]
	if block == nil || len(rest) == 0 {
		return site{}, false
	}
	step := plan.Call{Name: call}
	if kind, _ := repeatedBy(block); kind != "" {
		if step.Key = plan.NameKey(rest[0].Name); rest[0].IsIndex {
			step.Key = plan.IndexKey(rest[0].Index)
		}
		rest = rest[1:]
	}
	child := s.child(step)
	if child.module == nil || len(rest) == 0 || child.module.Outputs[rest.Root()] == nil {
		return site{}, false
	}
	return siteOf(child, nil, child.module.Outputs[rest.Root()].Arguments["value"], rest[1:])
}
