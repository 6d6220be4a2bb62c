package plantext

import "slices"

// frame is a bracket that is still open.
type frame struct {
	owner  *token
	term   *term
	column int
}

// tree nests the tokens of one body. Brackets decide where they balance.
// Where some were cut out, indentation decides, if any is left.
type tree struct {
	open          []frame
	byIndentation bool
	balanced      bool
	// strays are changed list elements that no list holds.
	strays  []*token
	tooDeep *token
}

// nest returns the root of the body. enclosed means that its own { came before the tokens.
func nest(tokens []*token, enclosed bool) (*term, *tree) {
	root := &term{shape: object}
	t := &tree{open: []frame{{term: root}}, balanced: isBalanced(tokens, enclosed)}
	t.byIndentation = !t.balanced && isIndented(tokens)
	for i, tok := range tokens {
		// The first line of a paste often lost its indentation.
		if i == 0 && len(tokens) > 1 && tok.opened() != nil {
			tok.column = max(tok.column, tokens[1].column-indentStep)
		}
		if tok.kind == closer {
			t.close(tok)
		} else {
			t.add(tok)
		}
		if len(t.open) > MaxDepth {
			t.tooDeep = tok
			break
		}
	}
	return root, t
}

func isBalanced(tokens []*token, enclosed bool) bool {
	var open []shape
	if enclosed {
		open = append(open, object)
	}
	for _, tok := range tokens {
		if tok.kind == closer {
			if len(open) == 0 || open[len(open)-1] != tok.closes {
				return false
			}
			open = open[:len(open)-1]
		}
		if inner := tok.opened(); inner != nil {
			open = append(open, inner.shape)
		}
	}
	return len(open) == 0
}

func isIndented(tokens []*token) bool {
	for i := 1; i < len(tokens); i++ {
		if outer := tokens[i-1]; outer.opened() != nil && outer.column >= 0 && tokens[i].column >= outer.column+indentStep {
			return true
		}
	}
	return false
}

func (t *tree) top() frame { return t.open[len(t.open)-1] }

func (t *tree) popWhile(condition func(frame) bool) {
	for len(t.open) > 1 && condition(t.top()) {
		t.open = t.open[:len(t.open)-1]
	}
}

func (t *tree) add(tok *token) {
	if t.byIndentation && tok.column >= 0 {
		t.popWhile(func(f frame) bool { return tok.column <= f.column })
	}
	if tok.kind != element && !t.balanced {
		t.popWhile(func(f frame) bool { return f.term.shape != object && !t.byIndentation })
	}
	parent := t.top().term
	switch {
	case tok.kind != element || parent.shape != object:
		parent.children = append(parent.children, tok)
	case tok.opened() != nil && tok.opened().shape == object:
		// The line that opened its list is missing, so its fields stand for it.
		t.open = append(t.open, frame{owner: tok, term: parent, column: tok.column})
		return
	case tok.showsChange():
		t.strays = append(t.strays, tok)
	}
	if inner := tok.opened(); inner != nil {
		t.open = append(t.open, frame{owner: tok, term: inner, column: tok.column})
	}
}

func (t *tree) close(tok *token) {
	if t.byIndentation && tok.column >= 0 && tok.closes != heredoc {
		t.popWhile(func(f frame) bool { return tok.column+2 < f.column })
		if top := t.top(); top.column >= 0 && tok.column >= top.column+indentStep {
			t.closeUnopened(tok)
			return
		}
	}
	if !slices.ContainsFunc(t.open[1:], func(f frame) bool { return f.term.shape == tok.closes }) {
		t.closeUnopened(tok)
		return
	}
	t.popWhile(func(f frame) bool { return f.term.shape != tok.closes })
	closed := t.top()
	t.open = t.open[:len(t.open)-1]
	closed.owner.forces = closed.owner.forces || tok.forces
	if tok.next != nil {
		closed.owner.next = tok.next
	}
	if inner := tok.opened(); inner != nil {
		t.open = append(t.open, frame{owner: closed.owner, term: inner, column: closed.column})
	}
}

// closeUnopened lets what came before a bracket whose opening line was cut
// out force the replacement in its place.
func (t *tree) closeUnopened(tok *token) {
	if !tok.forces {
		return
	}
	for _, sibling := range slices.Backward(t.top().term.children) {
		outsideBracket := sibling.column >= 0 && sibling.column < tok.column
		if sibling.forces || outsideBracket {
			return
		}
		sibling.forces = sibling.showsChange()
	}
}
