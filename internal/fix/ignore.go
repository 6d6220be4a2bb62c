package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
)

func topLevel(paths []plan.Path) []plan.Path {
	var cut []plan.Path
	for _, path := range paths {
		cut = append(cut, path[:1])
	}
	return outermost(cut)
}

// outermost sorts paths, and drops those that another one covers.
func outermost(paths []plan.Path) (kept []plan.Path) {
	slices.SortFunc(paths, func(a, b plan.Path) int { return strings.Compare(a.String(), b.String()) })
	for _, path := range paths {
		if !slices.ContainsFunc(kept, path.HasPrefix) {
			kept = append(kept, path)
		}
	}
	return kept
}

// entry spells a path for ignore_changes. A name that follows a name is a map's
// key, since nested blocks are lists.
func entry(path plan.Path) string {
	var b strings.Builder
	for i, step := range path {
		switch {
		case i == 0:
			b.WriteString(step.Name)
		case step.IsIndex:
			fmt.Fprintf(&b, "[%d]", step.Index)
		case path[i-1].IsIndex && plan.QuoteKey(step.Name) == step.Name:
			b.WriteString("." + step.Name)
		default:
			b.WriteString("[" + plan.Quote(step.Name) + "]")
		}
	}
	return b.String()
}

// ignoreCandidate returns nil for no paths.
func (s *Situation) ignoreCandidate(targets []Target, paths []plan.Path) *Candidate {
	if paths == nil {
		return nil
	}
	instance, c := s.instance(targets[0].Change.Address), &Candidate{Touches: paths}
	for _, path := range paths {
		c.ignored = append(c.ignored, entry(path))
	}
	list := strings.Join(c.ignored, ", ")
	c.Summary = "ignore_changes = [" + list + "]"
	c.Caveat = fmt.Sprintf("It hides every later change to %s, your own edits too", list)
	if isEditable(instance) && len(s.sharing(instance)) > 1 {
		c.Caveat += fmt.Sprintf(", in all %d instances of the block", len(s.sharing(instance)))
	}
	c.Caveat += "."
	for _, path := range paths {
		choice, err := s.weighIgnore(targets, path)
		if s.namesSecret(path) {
			err = errSecret
		}
		if c.Choice = cmp.Or(c.Choice, choice); err != nil {
			return c.attempt(nil, err)
		}
	}
	switch {
	case !isEditable(instance):
		return c.attempt(nil, errNoSources)
	case !slices.ContainsFunc(paths, func(path plan.Path) bool { return !instance.Ignores(path) }):
		return c.attempt(nil, errors.New("it is ignored already"))
	}
	return c.attempt(ignore(instance, c.ignored, comment("Ignored", targets[0].Reason())))
}

// namesSecret reports whether a map's key on the path is a secret.
func (s *Situation) namesSecret(path plan.Path) bool {
	return len(path) > 1 && s.IsSecret(path[1:].String())
}

// ignore adds entries to the block's ignore_changes.
func ignore(instance *config.Instance, entries []string, why string) ([]Edit, error) {
	block, existing := instance.Block, instance.Block.IgnoreChanges()
	argument := func(entries []string) string { return "ignore_changes = [" + strings.Join(entries, ", ") + "]" }
	switch lifecycle := block.First("lifecycle"); {
	case instance.Downloaded():
		return []Edit{override(instance, []string{"lifecycle {", argument(append(entriesOf(existing), entries...)), "}"}, why)}, nil
	case existing != nil:
		return extendList(*existing, entries, why)
	case block.Syntax == nil:
		var items []plan.Value
		for _, text := range entries {
			items = append(items, plan.String(text))
		}
		return setInJSON(block, plan.Path{plan.Attr("lifecycle"), plan.Attr("ignore_changes")}, plan.List(items...), why)
	case lifecycle.Syntax != nil:
		return addMember(lifecycle, "ignore_changes", argument(entries), why), nil
	}
	return addMember(block, "lifecycle", "lifecycle {\n"+argument(entries)+"\n}", why), nil
}

// entriesOf spells the entries of an ignore_changes, which may be nil.
func entriesOf(list *config.Expr) (entries []string) {
	if list == nil {
		return nil
	}
	items, _ := hcl.ExprList(list.Expression)
	for _, item := range items {
		entries = append(entries, config.Expr{Expression: item, File: list.File}.Text())
	}
	return entries
}

func extendList(list config.Expr, entries []string, why string) ([]Edit, error) {
	if _, diagnostics := hcl.ExprList(list.Expression); diagnostics.HasErrors() {
		return nil, errNoPlace
	}
	var spelled []string
	for _, text := range entries {
		if list.File.IsJSON() {
			text = jsonText(plan.String(text), false)
		}
		spelled = append(spelled, text)
	}
	text := strings.Join(spelled, ", ")
	return append(explain(list.File, list.Range(), text+": "+why), appendItems(list, text)), nil
}

// appendItems adds to a list that is written out.
func appendItems(list config.Expr, text string) Edit {
	items, _ := hcl.ExprList(list.Expression)
	if len(items) == 0 || list.Range().End.Line > list.Range().Start.Line {
		return addItem(list, len(items) == 0, text, text)
	}
	return insert(list.File, items[len(items)-1].Range().End.Byte, ", "+text)
}
