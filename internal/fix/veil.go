package fix

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/secret"
)

// Veil hides the secrets in a source file that is to be shown.
type Veil struct {
	secrets *secret.Set
	// literals holds the strings, as written, that sensitive arguments are made of.
	literals map[string]bool
}

// NewVeil finds where each sensitive value of the plan and the state is written.
// A part of a secret escapes a search for its value.
func NewVeil(p *plan.Plan, now *config.Evaluator, secrets *secret.Set) *Veil {
	v := &Veil{secrets: secrets, literals: map[string]bool{}}
	note := func(address plan.Address, value plan.Value) {
		parsed, _ := address.Parse()
		for _, path := range secret.Places(value) {
			for _, definition := range now.Instance(parsed).Definitions(path) {
				v.note(definition.Expr)
			}
		}
	}
	for _, change := range slices.Concat(p.Changes, p.Reads) {
		note(change.Address, change.Before)
		note(change.Address, change.After)
	}
	if p.State != nil {
		for address, object := range p.State.Objects {
			note(address, secrets.Hide(object.Source.Values()))
		}
	}
	return v
}

func (v *Veil) note(expr config.Expr) {
	node, native := expr.Expression.(hclsyntax.Expression)
	switch {
	case expr.File == nil:
	case !native:
		v.literals[expr.Text()] = true
	default:
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if template, ok := node.(*hclsyntax.TemplateExpr); ok {
				if text := (config.Expr{Expression: template, File: expr.File}).Text(); len(text) > len(`""`) && text[0] == '"' {
					v.literals[text] = true
				}
			}
			return nil
		})
	}
}

// A gap in a block's header or in one of planblame's comments would tell what was there.
var (
	blockHeader = regexp.MustCompile(`^\s*[\w-]+(?: +"[\w-]+")* *\{`)
	ownComment  = regexp.MustCompile(` *# [^#]*\(planblame\)$`)
)

// Over returns the text of a file without its secrets. Its lines end with \n.
func (v *Veil) Over(source string) string {
	// The longest goes first, since one may hold another.
	var pairs []string
	for _, literal := range slices.SortedFunc(maps.Keys(v.literals), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if strings.Contains(literal, "\n") {
			source = strings.ReplaceAll(source, literal, secret.Placeholder)
		}
		pairs = append(pairs, literal, secret.Placeholder)
	}
	replacer := strings.NewReplacer(pairs...)
	lines := strings.Split(withoutHeredocs(source), "\n")
	for i, line := range lines {
		header := blockHeader.FindString(line)
		rest := replacer.Replace(line[len(header):])
		own := ownComment.FindString(rest)
		lines[i] = header + v.secrets.RedactLine(strings.TrimSuffix(rest, own)) + v.secrets.RedactSentence(own)
	}
	return strings.Join(lines, "\n")
}

// withoutHeredocs shortens the body of each heredoc to dots, for showing a file.
// A secret there is indented, and so escapes a search for its value.
func withoutHeredocs(source string) string {
	tokens, _ := hclsyntax.LexConfig([]byte(source), "", hcl.InitialPos)
	var b strings.Builder
	done, depth := 0, 0
	for _, token := range tokens {
		switch token.Type { //nolint:exhaustive // the rest is copied
		case hclsyntax.TokenOHeredoc:
			if depth++; depth == 1 {
				b.WriteString(source[done:token.Range.End.Byte])
				done = token.Range.End.Byte
			}
		case hclsyntax.TokenCHeredoc:
			if depth--; depth == 0 {
				b.WriteString(strings.Repeat("...\n", strings.Count(source[done:token.Range.Start.Byte], "\n")))
				done = token.Range.Start.Byte
			}
		}
	}
	return b.String() + source[done:]
}
