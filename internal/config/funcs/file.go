package funcs

import (
	"encoding/base64"
	"errors"
	"path"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// maxTemplateDepth stops a template that renders itself.
const maxTemplateDepth = 32

func addFileFunctions(table Table, host Host) {
	// A file that is missing here may have been there when the plan was made, so
	// the result is unknown, not an error.
	unread := func(err error, marks cty.ValueMarks) (cty.Value, error) {
		if errors.Is(err, ErrAbsent) {
			return cty.NilVal, err
		}
		return cty.DynamicVal.WithMarks(marks, host.Opaque()), nil
	}
	reader := func(encode func([]byte) string, accepts func([]byte) bool) function.Function {
		return ofString(func(name string) (cty.Value, error) {
			content, marks, err := host.ReadFile(name)
			if err != nil {
				return unread(err, marks)
			}
			if accepts != nil && !accepts(content) {
				return cty.NilVal, errNotText
			}
			return cty.StringVal(encode(content)).WithMarks(marks), nil
		})
	}
	table["file"] = reader(func(content []byte) string { return string(content) }, utf8.Valid)
	table["filebase64"] = reader(base64.StdEncoding.EncodeToString, nil)
	for name, hash := range hashes {
		table["file"+name] = reader(hash, nil)
	}
	table["fileexists"] = ofString(func(name string) (cty.Value, error) {
		_, marks, err := host.ReadFile(name)
		return cty.BoolVal(err == nil || errors.Is(err, ErrTooLarge)).WithMarks(marks), nil
	})
	table["fileset"] = define(cty.Set(cty.String), func(arguments []cty.Value) (cty.Value, error) {
		return fileSet(host, arguments[0].AsString(), arguments[1].AsString()), nil
	}, cty.String, cty.String)

	r := &renderer{table: table, host: host}
	table["templatestring"] = keepingMarks(func(template cty.Value, rest []cty.Value) (cty.Value, error) {
		return r.render([]byte(template.AsString()), rest[0])
	})
	table["templatefile"] = keepingMarks(func(name cty.Value, rest []cty.Value) (cty.Value, error) {
		content, marks, err := host.ReadFile(name.AsString())
		if err != nil {
			return unread(err, marks)
		}
		rendered, err := r.render(content, rest[0])
		return rendered.WithMarks(marks), err
	})
}

func fileSet(host Host, dir, pattern string) cty.Value {
	// Walking only below the pattern's fixed start keeps a large tree cheap.
	start, rest := doublestar.SplitPattern(path.Clean(pattern))
	names, marks := host.Walk(path.Join(dir, start))
	var matched []cty.Value
	for _, name := range names {
		if ok, _ := doublestar.Match(rest, name); ok {
			matched = append(matched, cty.StringVal(path.Join(start, name)))
		}
	}
	if matched == nil {
		return cty.SetValEmpty(cty.String).WithMarks(marks)
	}
	return cty.SetVal(matched).WithMarks(marks)
}

type renderer struct {
	table Table
	host  Host
	depth int
}

func (r *renderer) render(template []byte, variables cty.Value) (cty.Value, error) {
	variables, marks := variables.Unmark()
	if !variables.IsKnown() {
		return cty.DynamicVal.WithMarks(marks), nil
	}
	expr, diagnostics := hclsyntax.ParseTemplate(template, "", hcl.InitialPos)
	if diagnostics.HasErrors() || isSequence(variables) || r.depth >= maxTemplateDepth {
		return cty.DynamicVal, errors.New("the template cannot be rendered")
	}
	r.depth++
	defer func() { r.depth-- }()
	StandInForMissing(r.table, expr, r.host)
	rendered, diagnostics := expr.Value(&hcl.EvalContext{Functions: r.table, Variables: variables.AsValueMap()})
	if diagnostics.HasErrors() {
		return cty.DynamicVal, diagnostics
	}
	return rendered.WithMarks(marks), nil
}
