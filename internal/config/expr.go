package config

import (
	"bytes"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planblame/planblame/internal/textfile"
)

// Expr is an expression with the file that holds it. File is nil for one that
// stands in for plan JSON's outline.
type Expr struct {
	hcl.Expression
	File *File
}

// Location returns where the expression starts.
func (e Expr) Location() Location { return locationOf(e.Range()) }

// Text returns the expression as written.
func (e Expr) Text() string {
	if e.File == nil {
		return ""
	}
	return string(e.Range().SliceBytes(e.File.Source))
}

// span names an expression's text.
type span struct {
	file       *File
	start, end int
}

func (e Expr) span() span { return span{e.File, e.Range().Start.Byte, e.Range().End.Byte} }

// Same reports whether two expressions differ in nothing but layout and comments.
func (e Expr) Same(other Expr) bool { return e.span() == other.span() || e.digest() == other.digest() }

// digest sums up canonical, once however long the expression is.
func (e Expr) digest() string {
	if e.File == nil {
		return digestOf(e.canonical())
	}
	return once(&e.File.digests, e.span(), func() string { return digestOf(e.canonical()) })
}

// EditedLine returns the first line that differs from an earlier version, layout aside.
func (e Expr) EditedLine(was Expr) Location {
	location := e.Location()
	if e.File != nil {
		location.Line += once(&e.File.editedLines, [2]span{e.span(), was.span()}, func() int {
			return firstDifferentLine(e.Text(), was.Text(), func(line string) string { return strings.Join(strings.Fields(line), "") })
		})
	}
	return location
}

func once[V any](cache *sync.Map, key any, compute func() V) V {
	value, known := cache.Load(key)
	if !known {
		value, _ = cache.LoadOrStore(key, compute())
	}
	return value.(V)
}

// Mentions reports whether the expression, as written, has that text in it.
func (e Expr) Mentions(text string) bool {
	return e.File != nil && bytes.Contains(e.Range().SliceBytes(e.File.Source), []byte(text))
}

// canonical returns the expression without layout and comments.
func (e Expr) canonical() string {
	tokens, _ := hclsyntax.LexExpression([]byte(textfile.Unix(e.Text())+"\n"), "", hcl.InitialPos)
	var b bytes.Buffer
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComma {
			b.Write(bytes.TrimSuffix(token.Bytes, []byte("\n")))
			b.WriteByte(0)
		}
	}
	return b.String()
}

// Literal returns the text of a literal string, number or boolean, and else "".
func Literal(expr hcl.Expression) string {
	value, diagnostics := expr.Value(nil)
	if diagnostics.HasErrors() {
		return ""
	}
	return fromCty(value).Text()
}

// constant is Literal for an argument that may be absent.
func (e *Expr) constant() string {
	if e == nil {
		return ""
	}
	return Literal(e.Expression)
}
