package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planblame/planblame/internal/plan"
)

// Call names a call by its function and the values of its arguments. An unknown
// among them is named by the calls that it comes from.
func (a *fileAccess) Call(function string, arguments []cty.Value) cty.ValueMarks {
	all := cty.TupleVal(arguments)
	marks, digest := marksOf(all), sha256.New()
	fmt.Fprint(digest, fromCty(all))
	mapUnknowns(all, nil, func(_ plan.Path, part cty.Value) cty.Value {
		reads := readsOf(part)
		fmt.Fprint(digest, reads.Of(ReadsFunction))
		if !reads.Has(ReadsFunction) || slices.ContainsFunc(reads, a.isUnknown) {
			marks[opaque] = struct{}{}
		}
		return part
	})
	a.called = true
	maps.Copy(marks, a.note(Read{Kind: ReadsFunction, Name: fmt.Sprintf("%s %x", function, digest.Sum(nil))}))
	return marks
}

// Attempt gives a failure the reads of what failed, since a fallback depends on them.
func (a *fileAccess) Attempt(expr hcl.Expression, context *hcl.EvalContext) (cty.Value, bool) {
	outer := a.touched
	a.touched = cty.ValueMarks{}
	defer func() { maps.Copy(a.touched, outer) }()
	value, diagnostics := expr.Value(context)
	if !diagnostics.HasErrors() {
		return value, true
	}
	failure := cty.DynamicVal.WithMarks(a.touched).WithSameMarks(referenced(expr.Variables(), context)...)
	if key, isMissing := missingIn(diagnostics[0]); isMissing {
		failure = failure.WithMarks(a.Missing(key))
	} else if key := unmatchedIn(diagnostics[0]); key != "" {
		failure = failure.WithMarks(a.Unmatched(key))
	}
	return failure, false
}

var missingKey = regexp.MustCompile(`does not have an (?:attribute named|element with the key) "(.+?)"`)

// missingIn tells a missing key, or with no key a missing or malformed file, from a
// failure that tests a value. An index in brackets selects by a value too.
func missingIn(diagnostic *hcl.Diagnostic) (key string, isMissing bool) {
	if call, isCall := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diagnostic); isCall {
		return "", slices.Contains([]string{"file", "yamldecode", "jsondecode", "csvdecode"}, call.CalledFunctionName())
	}
	if match := missingKey.FindStringSubmatch(diagnostic.Detail); match != nil {
		return match[1], true
	}
	return "", false
}

// unmatchedIn returns the text in brackets that selected nothing, or "".
func unmatchedIn(diagnostic *hcl.Diagnostic) string {
	index, isIndex := diagnostic.Expression.(*hclsyntax.IndexExpr)
	if !isIndex {
		return ""
	}
	key, _ := index.Key.Value(diagnostic.EvalContext)
	if key, _ = key.Unmark(); key.Type() != cty.String || !key.IsKnown() || key.IsNull() {
		return ""
	}
	return key.AsString()
}

func (e *Evaluator) isUnknown(read Read) bool {
	switch read.Kind {
	case ReadsObject:
		values, complete := e.world.Object(read.Address)
		missing := !complete && !slices.Contains(values.Keys(), read.Name)
		return missing || values.Field(read.Name).Has(plan.KindUnknown)
	case ReadsVariable:
		return !e.Inputs.value(read.Name).IsWhollyKnown()
	default:
		return false
	}
}

func isCall(mark any, _ struct{}) bool { return mark.(Read).Kind == ReadsFunction }

// narrowCalls leaves the read of a call only on the unknowns that it can bear
// on, since a different read is taken for a different value.
func narrowCalls(value cty.Value, choices []*hclsyntax.ConditionalExpr, context *hcl.EvalContext) cty.Value {
	if !readsOf(value).Has(ReadsFunction) {
		return value
	}
	untaken, sure := untakenCalls(choices, context)
	return pushCalls(value, nil, func(part cty.Value) cty.Value {
		part, marks := part.Unmark()
		maps.DeleteFunc(marks, func(mark any, _ struct{}) bool { return slices.Contains(untaken, mark.(Read)) })
		if part = part.WithMarks(marks); !sure && readsOf(part).Has(ReadsFunction) {
			return part.Mark(opaque)
		}
		return part
	})
}

// untakenCalls returns the calls that only branches which are not taken read. It
// is not sure if a conditional needs the variables of a for expression.
func untakenCalls(choices []*hclsyntax.ConditionalExpr, context *hcl.EvalContext) (untaken Reads, sure bool) {
	sure = true
	for _, choice := range choices {
		sure = sure && !slices.ContainsFunc(choice.Variables(), func(traversal hcl.Traversal) bool {
			_, defined := context.Variables[traversal.RootName()]
			return !defined
		})
		condition, _ := choice.Condition.Value(context)
		if !condition.IsKnown() {
			continue
		}
		taken, _ := choice.TrueResult.Value(context)
		other, _ := choice.FalseResult.Value(context)
		if fromCty(condition).Text() != "true" {
			taken, other = other, taken
		}
		kept := readsOf(taken)
		untaken = append(untaken, slices.DeleteFunc(readsOf(other).Of(ReadsFunction), func(read Read) bool { return slices.Contains(kept, read) })...)
	}
	return untaken, sure
}

// pushCalls moves the reads of calls from what is known down to the unknowns in
// it that have none of their own, and passes each unknown through finish.
func pushCalls(value cty.Value, outer cty.ValueMarks, finish func(cty.Value) cty.Value) cty.Value {
	if isGap(value) {
		if !readsOf(value).Has(ReadsFunction) {
			value = value.WithMarks(outer)
		}
		return finish(value)
	}
	bare, marks := value.Unmark()
	calls := cty.ValueMarks{}
	for mark := range marks {
		if isCall(mark, struct{}{}) {
			calls[mark] = struct{}{}
		}
	}
	if maps.DeleteFunc(marks, isCall); len(calls) == 0 {
		calls = outer
	}
	return mapElements(bare, func(_ plan.Step, element cty.Value) cty.Value { return pushCalls(element, calls, finish) }).WithMarks(marks)
}
