package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/plan"
)

// Definition is one expression that a value is computed from.
type Definition struct {
	// Name stays the same from one version of the configuration to the next.
	Name string
	Expr Expr
}

// Same reports whether two definitions differ in nothing but layout and comments.
func (d Definition) Same(other Definition) bool { return d.Expr.Same(other.Expr) }

// Definitions lists every expression that the argument at path may be computed
// from, the argument's own first. An empty path stands for all arguments.
func (i *Instance) Definitions(path plan.Path) []Definition {
	w := definitionWalk{seen: map[string]bool{}}
	w.instance(i, path)
	return w.found
}

// RepeatDefinitions is Definitions for the counts and for_eaches on the way to
// the instance, innermost first.
func (i *Instance) RepeatDefinitions() []Definition {
	w := definitionWalk{seen: map[string]bool{}}
	for _, repeater := range slices.Backward(i.repeaters) {
		w.visit(repeater.scope.path.Prefix()+"repeat", repeater.site)
	}
	return w.found
}

// RepeatOrigins follows the outermost count or for_each that has the instance in
// one of the two versions and not in the other.
func (i *Instance) RepeatOrigins(other *Instance) []Origin {
	for _, repeater := range i.repeaters {
		if repeater.length == max(i.missedAt, other.missedAt) {
			return follow(repeater.site)
		}
	}
	return nil
}

// Fingerprint sums up all that the argument at path is computed from, for when
// its value cannot be had: the values that it reads where those are known, and
// their definitions where not.
func (i *Instance) Fingerprint(path plan.Path) string {
	w := definitionWalk{seen: map[string]bool{}, values: []string{}}
	w.instance(i, path)
	sum := sha256.New()
	for _, definition := range w.found {
		sum.Write([]byte(definition.Expr.digest()))
	}
	fmt.Fprint(sum, len(w.found), w.values)
	reads := i.Reads()
	if len(path) > 0 {
		reads = i.Argument(path).Reads
	}
	for _, read := range reads.Of(ReadsFile) {
		files := i.scope.files
		sum.Write([]byte(files.summary(fileKey{read.Name, files.isDownloaded(read.Name)}).unix))
	}
	return string(sum.Sum(nil))
}

type definitionWalk struct {
	seen  map[string]bool
	found []Definition
	// values, when not nil, takes the place of the definitions of known values.
	values []string
}

func (w *definitionWalk) instance(i *Instance, path plan.Path) {
	if i.Block == nil {
		// Any input of a module that cannot be read may reach the argument.
		if s := i.scope; s.module == nil {
			w.call(s)
		}
		return
	}
	at, rest := i.written(path)
	names := []string{rest.Root()}
	if len(path) == 0 {
		names = i.Names()
	} else if len(rest) == 0 {
		names = at.block.names()
	}
	for _, name := range names {
		w.member(name, i.scope, at, name)
	}
}

func (w *definitionWalk) call(s *scope) {
	for _, name := range slices.Sorted(maps.Keys(s.call.Arguments)) {
		if !slices.Contains([]string{"source", "version", "providers", "depends_on", "count", "for_each"}, name) {
			w.visit(s.path.Prefix()+"var."+name, site{scope: s.parent, bound: s.bound, expr: *s.call.Arguments[name]})
		}
	}
}

func (w *definitionWalk) member(label string, s *scope, at expansion, name string) {
	if expr := at.block.Arguments[name]; expr != nil {
		w.visit(label, site{scope: s, bound: at.bound, expr: *expr})
	}
	for n, nested := range at.block.Nested(name) {
		label := fmt.Sprintf("%s[%d]", label, n)
		if nested.IsDynamic() {
			w.member(label+".for_each", s, expansion{nested, at.bound}, "for_each")
			nested = nested.First("content")
		}
		for _, inner := range nested.names() {
			w.member(label+"."+inner, s, expansion{nested, at.bound}, inner)
		}
	}
}

func (w *definitionWalk) visit(name string, s site) {
	if w.seen[name] {
		return
	}
	w.seen[name] = true
	w.found = append(w.found, Definition{Name: name, Expr: s.expr})
	for _, traversal := range s.scope.analyse(s.expr.Expression).traversals {
		if w.values != nil {
			if digest := s.digestOf(traversal); digest != "" {
				w.values = append(w.values, digest)
				continue
			}
		}
		w.reference(s, traversal)
	}
}

// digestOf sums up the value of a reference, or is empty if that is not all known.
func (s site) digestOf(traversal hcl.Traversal) string {
	return remember(s, &s.scope.known.digests, &traversal[0], []hcl.Traversal{traversal}, func() string {
		value := fromCty(s.scope.eval(&hclsyntax.ScopeTraversalExpr{Traversal: traversal}, s.bound))
		if value.Has(plan.KindUnknown) {
			return ""
		}
		return digestOf(value.String())
	})
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

func (w *definitionWalk) reference(s site, traversal hcl.Traversal) {
	names := leadingNames(traversal)
	if len(names) < 2 {
		return
	}
	here := s.scope
	name := here.path.Prefix() + names[0] + "." + names[1]
	if binding := s.bound.named(names[0]); binding != nil {
		w.visit(here.path.Prefix()+names[0], site{scope: here, bound: binding.outer, expr: *binding.from})
	} else if call := here.module.Calls[names[1]]; names[0] == "module" && call != nil {
		w.outputs(here, names[1], outputsNamed(&analysis{traversals: []hcl.Traversal{traversal}}, names[1]))
	} else if next, ok := s.throughReference(plan.Path{plan.Attr(names[0]), plan.Attr(names[1])}); ok {
		w.visit(name, next)
	}
}

func (w *definitionWalk) outputs(s *scope, call string, names []string) {
	r := s.repetition(s.module.Calls[call])
	keys := r.keys
	if !r.known {
		keys = []plan.Key{""}
	}
	for _, key := range keys {
		child := s.child(plan.Call{Name: call, Key: key})
		if child.module == nil {
			w.call(child)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(child.module.Outputs)) {
			wanted := names == nil || slices.Contains(names, name)
			if expr := child.module.Outputs[name].Arguments["value"]; expr != nil && wanted {
				w.visit(child.path.Prefix()+"output."+name, site{scope: child, expr: *expr})
			}
		}
	}
}
