// Package funcs provides the engines' functions for comparing two versions of
// a configuration. Functions that answer differently on each run or machine
// answer the same here, and mark their result.
package funcs

import (
	"errors"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty-funcs/collection"
	"github.com/hashicorp/go-cty-funcs/encoding"
	"github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// ErrTooLarge is what a Host says of a file that exists and that it will not read.
var ErrTooLarge = errors.New("the file is larger than the limit of 1 GiB")

// ErrAbsent is what a Host says of a file that was missing for the plan too.
var ErrAbsent = errors.New("there is no such file")

// Host gives access to files, and the marks that say what a result came from.
type Host interface {
	ReadFile(name string) ([]byte, cty.ValueMarks, error)
	// Walk lists the files below a folder, relative to it.
	Walk(dir string) ([]string, cty.ValueMarks)
	Abs(name string) string
	Unstable(function string) cty.ValueMarks
	Machine(function string) cty.ValueMarks
	Opaque() cty.ValueMarks
	// Missing marks the default that stands in for a key.
	Missing(key string) cty.ValueMarks
	// Unmatched is Missing for a key that is a value, and not a name in the code.
	Unmatched(key string) cty.ValueMarks
	// Call marks the result of a pure function that cannot be computed here.
	Call(function string, arguments []cty.Value) cty.ValueMarks
	// Attempt evaluates an argument of try or can. If that fails, the result is
	// unknown, with the marks that the fallback is to carry.
	Attempt(expr hcl.Expression, context *hcl.EvalContext) (value cty.Value, ok bool)
}

// Function is one function of a Table.
type Function = function.Function

// Table holds functions by name.
type Table = map[string]function.Function

// All returns a new table of every function that can be evaluated.
func All(host Host) Table {
	all := maps.Clone(pure())
	addFileFunctions(all, host)
	addTryFunctions(all, host)
	all["lookup"] = keepingMarks(func(collection cty.Value, rest []cty.Value) (cty.Value, error) { return lookup(host, collection, rest) })
	const someTime, someUUID = "2000-01-01T00:00:00Z", "00000000-0000-4000-8000-000000000000"
	for name, answer := range map[string]string{"timestamp": someTime, "plantimestamp": someTime, "uuid": someUUID} {
		all[name] = define(cty.String, func([]cty.Value) (cty.Value, error) {
			return cty.StringVal(answer).WithMarks(host.Unstable(name)), nil
		})
	}
	all["bcrypt"] = variadic(func(arguments []cty.Value) cty.Value {
		return cty.StringVal(hashes["sha256"]([]byte(cty.TupleVal(arguments).GoString()))).WithMarks(host.Unstable("bcrypt"))
	})
	all["abspath"] = ofString(func(name string) (cty.Value, error) {
		return cty.StringVal(host.Abs(name)).WithMarks(host.Machine("abspath()")), nil
	})
	all["pathexpand"] = ofString(func(name string) (cty.Value, error) {
		return cty.StringVal(name).WithMarks(host.Machine("pathexpand()")), nil
	})
	all["rsadecrypt"] = uncomputed("rsadecrypt", host)
	// These answer by the engine's marks, which the values here do not have.
	for _, name := range []string{"ephemeralasnull", "issensitive"} {
		all[name] = standIn(host)
	}
	return all
}

func standIn(host Host) function.Function {
	return Raw(func(arguments []cty.Value) (cty.Value, error) {
		return cty.DynamicVal.WithMarks(deepMarks(arguments...), host.Opaque()), nil
	})
}

func uncomputed(name string, host Host) function.Function {
	return Raw(func(arguments []cty.Value) (cty.Value, error) {
		return cty.DynamicVal.WithMarks(host.Call(name, arguments)), nil
	})
}

// Raw makes a function that gets its arguments as they are: marked, null or unknown.
func Raw(impl func(arguments []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowMarked: true, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return impl(arguments) },
	})
}

// StandInForMissing adds, for each function that expr calls and the table lacks,
// one whose result is unknown. An error instead would let try() go on to its
// fallback, and pass for a value. It also adds the core:: spelling of the others.
func StandInForMissing(table Table, expr hclsyntax.Expression, host Host) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			found, known := table[strings.TrimPrefix(call.Name, "core::")]
			switch {
			case known:
			case strings.HasPrefix(call.Name, "provider::"):
				found = uncomputed(call.Name, host)
			default:
				found = standIn(host)
			}
			table[call.Name] = found
		}
		return nil
	})
}

var pure = sync.OnceValue(func() Table {
	table := Table{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "log": stdlib.LogFunc, "max": stdlib.MaxFunc,
		"min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc, "pow": stdlib.PowFunc, "signum": stdlib.SignumFunc,

		"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "indent": stdlib.IndentFunc,
		"join": stdlib.JoinFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc,
		"trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc, "formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

		"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
		"reverse": stdlib.ReverseListFunc, "setintersection": stdlib.SetIntersectionFunc, "setproduct": stdlib.SetProductFunc,
		"setsubtract": stdlib.SetSubtractFunc, "setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
		"values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc, "coalesce": collection.CoalesceFunc,

		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc,
		"yamldecode": yaml.YAMLDecodeFunc, "yamlencode": yaml.YAMLEncodeFunc,
		"base64encode": encoding.Base64EncodeFunc, "urlencode": encoding.URLEncodeFunc, "uuidv5": uuid.V5Func,

		"convert": typeexpr.ConvertFunc,
		"tobool":  stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": toCollection(cty.List(cty.DynamicPseudoType)), "tomap": toCollection(cty.Map(cty.DynamicPseudoType)),
		"toset": toCollection(cty.Set(cty.DynamicPseudoType)),
	}
	for name, transform := range map[string]func(string) string{"basename": path.Base, "dirname": path.Dir} {
		table[name] = ofString(func(text string) (cty.Value, error) { return cty.StringVal(transform(text)), nil })
	}
	for name, hash := range hashes {
		table[name] = ofString(func(text string) (cty.Value, error) { return cty.StringVal(hash([]byte(text))), nil })
	}
	addTextFunctions(table)
	addEncodingFunctions(table)
	addNetworkFunctions(table)
	addCollectionFunctions(table)
	return table
})

// define makes a function of known, unmarked arguments; cty puts their marks
// on the result.
func define(result cty.Type, impl func([]cty.Value) (cty.Value, error), parameters ...cty.Type) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return impl(arguments) },
	}
	for _, kind := range parameters {
		spec.Params = append(spec.Params, function.Parameter{Type: kind})
	}
	return function.New(spec)
}

func ofString(impl func(string) (cty.Value, error)) function.Function {
	return define(cty.DynamicPseudoType, func(arguments []cty.Value) (cty.Value, error) { return impl(arguments[0].AsString()) }, cty.String)
}

func variadic(impl func([]cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(arguments []cty.Value, _ cty.Type) (cty.Value, error) { return impl(arguments), nil },
	})
}
