package plantext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// entry gathers the lines of one object.
type entry struct {
	role      role
	change    plan.Change
	movedFrom plan.Address
	deferred  bool
	// keepsOld means that a replacement forgets the old object, and does not destroy it.
	keepsOld bool

	// named means that a header gave the whole address; legacy, that it was one of 0.11.
	named, legacy bool
	// enclosed means that the resource line was seen, at column, and closed that its } was.
	enclosed, closed bool
	column           int
	// damaged means that the text was bent in a way that could hide another object.
	damaged bool

	tokens      []*token
	depth       int
	showsChange bool
	// warning is the comment that will belong to the next token.
	warning string
}

func (e *entry) awaitsBody() bool {
	return e != nil && e.named && !e.legacy && !e.enclosed && len(e.tokens) == 0
}

func (e *entry) repeats(other *entry) bool {
	sameObject := e.change.Address == other.change.Address && e.change.Deposed == other.change.Deposed
	return sameObject && e.role == other.role
}

func (e *entry) hasTokens() bool { return e != nil && len(e.tokens) > 0 }

func (e *entry) hasOpenBracket() bool {
	if e == nil {
		return false
	}
	return e.enclosed || e.depth > 0
}

// isTentative reports whether the lines so far may be configuration or prose.
func (e *entry) isTentative() bool {
	return e.change.Action == "" && e.role != unchanged && !e.showsChange
}

func (e *entry) add(t *token) {
	if strings.Contains(e.warning, "sensitive") {
		t.sensitivity = sensitivity{lost: strings.Contains(e.warning, "no longer"), valueUnchanged: strings.Contains(e.warning, "is unchanged")}
	}
	e.warning = ""
	e.tokens = append(e.tokens, t)
	// A marked element may be an item of a list in prose.
	if t.showsChange() && t.kind != element {
		e.showsChange = true
	}
	if t.kind == closer {
		e.depth--
	}
	if t.opened() != nil {
		e.depth++
	}
	closesOutermost := t.kind == closer && t.opened() == nil && e.depth < 0
	e.closed = e.enclosed && closesOutermost && t.column <= e.column+2
}

// changes returns what the entry shows and the tokens that found no place in
// it. Lines without an address make a new change each time a name repeats.
func (e *entry) changes() (changes []*plan.Change, strays []*token, err error) {
	e.restoreMarks()
	root, tree := nest(e.tokens, e.enclosed)
	deep := tree.tooDeep
	if i := slices.IndexFunc(e.tokens, func(t *token) bool { return t.kind == flat && strings.Count(t.name, ".") > MaxDepth }); i >= 0 {
		deep = e.tokens[i]
	}
	if deep != nil {
		return nil, nil, fmt.Errorf("line %d nests deeper than the limit of %d levels; give the plan as JSON instead", deep.source.number, MaxDepth)
	}
	bodies := [][]*token{root.children}
	if e.change.Address == "" {
		bodies = splitAtRepeats(root.children)
	}
	for _, body := range bodies {
		if s := objectSides(unflatten(body)); s.differs || len(s.forcing) > 0 || e.change.Address != "" {
			changes = append(changes, e.changeOf(s))
		}
	}
	return changes, tree.strays, nil
}

// restoreMarks takes a lone value that forces replacement for an added one, if
// the text kept no + that would tell otherwise.
func (e *entry) restoreMarks() {
	if slices.ContainsFunc(e.tokens, func(t *token) bool { return t.mark == added }) {
		return
	}
	for _, t := range e.tokens {
		isLoneValue := t.kind != closer && t.next == nil && t.value.value.IsScalar()
		if isLoneValue && t.forces && t.mark == unmarked {
			t.mark = added
		}
	}
}

func splitAtRepeats(tokens []*token) (bodies [][]*token) {
	seen, start := map[string]bool{}, 0
	for i, t := range tokens {
		// One object can repeat a block, and a name that is removed and added.
		isUpdate := t.next != nil || t.mark == changed
		if t.kind == block || !isUpdate {
			continue
		}
		if seen[t.name] {
			bodies, start = append(bodies, tokens[start:i]), i
			seen = map[string]bool{}
		}
		seen[t.name] = true
	}
	return append(bodies, tokens[start:])
}

func (e *entry) changeOf(s sides) *plan.Change {
	c := e.change
	forces := slices.ContainsFunc(e.tokens, func(t *token) bool { return t.forces })
	updateWithoutHeader := c.Action == plan.Update && !e.named
	actionInDoubt := c.Action == "" || updateWithoutHeader
	switch {
	case e.role == unchanged:
	case e.role == planned && forces && actionInDoubt:
		c.Action = plan.Replace
	case c.Action == "":
		c.Action = plan.Update
	}
	if instance, ok := c.Address.Parse(); ok && c.Type == "" {
		c.Type = instance.Type
	}
	if c.Action != plan.Create && c.Action != plan.Read {
		c.Before = *s.before
	}
	if c.Action != plan.Delete && c.Action != plan.Forget {
		c.After = *s.after
	}
	if c.Action == plan.Replace {
		c.Forcing = distinct(s.forcing)
	}
	if c.Action == plan.Replace && e.keepsOld {
		c.Action = plan.Forget
	}
	return &c
}

func distinct(paths []plan.Path) []plan.Path {
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path plan.Path) bool {
		key := path.String()
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}
