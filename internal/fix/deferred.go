package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/blame/cause"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

// deferredReads returns the data sources that the targets wait for, directly or
// through other data sources.
func (s *Situation) deferredReads(targets []Target) (reads []*config.Instance) {
	var visit func(address plan.Address)
	visit = func(address plan.Address) {
		instance := s.instance(address)
		deferred := slices.ContainsFunc(s.Plan.Reads, func(read *plan.Change) bool { return read.Address.Canonical() == address })
		if deferred && instance.Block != nil && !slices.Contains(reads, instance) {
			reads = append(reads, instance)
			for _, read := range instance.Reads().Of(config.ReadsObject) {
				visit(read.Address)
			}
		}
	}
	for _, t := range targets {
		visit(t.Other)
		for _, a := range t.Unwanted {
			for _, read := range s.instance(t.Change.Address).Argument(a.Path).Reads.Of(config.ReadsObject) {
				visit(read.Address)
			}
		}
	}
	return reads
}

// deferralOf is the same for the targets that one edit would free.
func (s *Situation) deferralOf(t Target) string {
	reads := s.deferredReads([]Target{t})
	if len(reads) == 0 {
		return placeOf(s.instance(t.Change.Address))
	}
	if blocks := reads[0].DependsOn(); len(blocks) > 0 {
		return blocks[len(blocks)-1].Location.String()
	}
	return placeOf(reads[0])
}

// earlyReads proposes to have the data sources read while planning.
func (s *Situation) earlyReads(targets []Target) (candidates []*Candidate) {
	var detours, drops []Edit
	var places []string
	if !s.hasSources() {
		return nil
	}
	for _, read := range s.deferredReads(targets) {
		if isEditable(read) && !read.Downloaded() {
			detours = append(detours, s.throughLocals(read)...)
		}
		for _, block := range read.DependsOn() {
			if expr := block.Arguments["depends_on"]; slices.Contains(s.Now.Config.OwnFiles(), expr.File) && !slices.Contains(places, expr.Location().String()) {
				drops, places = append(drops, dropDependsOn(block)), append(places, expr.Location().String())
			}
		}
	}
	if detours != nil {
		candidates = append(candidates, &Candidate{
			Summary: "pass the data source its arguments through local values", Edits: detours,
			Caveat: "The data source is then read before the objects that it refers to are updated.",
		})
	}
	if drops != nil {
		candidates = append(candidates, &Candidate{
			Summary: "drop depends_on at " + strings.Join(places, ", "), Edits: slices.Concat(detours, drops),
			Choice: "it drops an ordering that somebody wrote on purpose",
		})
	}
	return append(candidates, s.holdResults(targets))
}

// holdResults ignores what the data sources give, in every block of the targets.
func (s *Situation) holdResults(targets []Target) *Candidate {
	byPlace := map[string][]Target{}
	for _, t := range targets {
		place := placeOf(s.instance(t.Change.Address))
		byPlace[place] = append(byPlace[place], t)
	}
	var all *Candidate
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		if _, found := s.settings(byPlace[place]); found != nil {
			all = found[0].and(all)
		}
	}
	if all == nil {
		all = (&Candidate{Summary: "ignore_changes"}).attempt(nil, errors.New("no argument differs"))
	}
	all.Choice, all.ignored = cause.InputChanged.Choice, nil
	return all
}

// dropDependsOn puts a comment in the place of the argument.
func dropDependsOn(block *config.Block) Edit {
	expr := block.Arguments["depends_on"]
	edit := replace(expr.File, expr.Range(), "[]")
	if block.Syntax == nil || expr.File != block.File {
		return edit
	}
	source, whole := expr.File.Source, block.Syntax.Body.Attributes["depends_on"].SrcRange
	if rest := source[whole.End.Byte:lineEnd(source, whole.End.Byte)]; !startsLine(source, whole.Start.Byte) || bytes.Contains(rest, []byte("/*")) {
		return edit
	}
	return replace(expr.File, whole, commentLine("No depends_on: it would put off reading data sources until apply (planblame)"))
}

// throughLocals replaces a data source's references to managed objects by local
// values. The engine waits only for objects that a data source names directly.
func (s *Situation) throughLocals(read *config.Instance) (edits []Edit) {
	block, module := read.Block, s.Now.Config.Module(read.Address.Module.Key())
	if block.Syntax == nil {
		return nil
	}
	locals := map[string]string{}
	for _, reference := range references(block.Syntax.Body) {
		names := namesOf(reference.Traversal)
		if len(names) < 2 || module.Resources[names[0]+"."+names[1]] == nil {
			continue
		}
		text := string(reference.SrcRange.SliceBytes(block.File.Source))
		name := strings.Join(append([]string{read.Address.Name}, names[1:]...), "_")
		for module.Locals[name] != nil || cmp.Or(locals[name], text) != text {
			name += "_ref"
		}
		locals[name] = text
		edits = append(edits, replace(block.File, reference.SrcRange, "local."+name))
	}
	if edits == nil {
		return nil
	}
	lines := []string{commentLine("Named directly, these put off reading the data source until apply (planblame)"), "locals {"}
	for _, name := range slices.Sorted(maps.Keys(locals)) {
		lines = append(lines, fmt.Sprintf("%s = %s", name, locals[name]))
	}
	return append(edits, Edit{File: block.File.Name, Start: atEnd, End: atEnd, Text: formatted(strings.Join(lines, "\n") + "\n}\n")})
}

// references lists the references in a body, in order, without those of depends_on.
func references(body *hclsyntax.Body) (found []*hclsyntax.ScopeTraversalExpr) {
	dependsOn := body.Attributes["depends_on"]
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		inDependsOn := dependsOn != nil && dependsOn.SrcRange.Overlaps(node.Range())
		if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && !inDependsOn {
			found = append(found, reference)
		}
		return nil
	})
	slices.SortFunc(found, func(a, b *hclsyntax.ScopeTraversalExpr) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
	return found
}

// namesOf returns a traversal's names, without its indexes.
func namesOf(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}
