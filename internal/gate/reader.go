package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// reader decodes the gate's own HCL files, and keeps the first error.
type reader struct{ err error }

func (r *reader) parse(name string, source []byte) *hclsyntax.Body {
	file, diagnostics := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	if r.note(diagnostics); r.err != nil {
		return &hclsyntax.Body{}
	}
	return file.Body.(*hclsyntax.Body)
}

func (r *reader) fail(at hcl.Range, format string, arguments ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s:%d: %s", at.Filename, at.Start.Line, fmt.Sprintf(format, arguments...))
	}
}

func (r *reader) note(diagnostics hcl.Diagnostics) {
	for _, diagnostic := range diagnostics {
		if diagnostic.Subject != nil {
			r.fail(*diagnostic.Subject, "%s: %s", diagnostic.Summary, diagnostic.Detail)
		}
	}
}

func (r *reader) attributes(body *hclsyntax.Body, targets map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		attribute := body.Attributes[name]
		if targets[name] == nil {
			r.fail(attribute.NameRange, "unknown key %q; the keys here are %s", name, strings.Join(slices.Sorted(maps.Keys(targets)), ", "))
			return
		}
		r.note(gohcl.DecodeExpression(attribute.Expr, nil, targets[name]))
	}
}

// either refuses a key that is given with a third value.
func (r *reader) either(body *hclsyntax.Body, name, value, one, other string) {
	if attribute := body.Attributes[name]; attribute != nil && value != one && value != other {
		r.fail(attribute.Range(), "%s: %q is neither %q nor %q", name, value, one, other)
	}
}
