package config

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planblame/planblame/internal/plan"
)

// maxInstances bounds a count. A larger one is not evaluated.
const maxInstances = 1_000_000

// repetition is the evaluated count, for_each or enabled of a block.
type repetition struct {
	// kind is "count", "for_each", or empty for a single instance.
	kind  string
	expr  *Expr
	known bool
	keys  []plan.Key
	each  map[plan.Key]cty.Value
	// marks say what the set of keys was computed from.
	marks cty.ValueMarks
}

// unrepeated serves every block that has just its one instance.
var unrepeated = &repetition{known: true, keys: []plan.Key{""}, each: map[plan.Key]cty.Value{"": cty.NilVal}}

func (s *scope) repetition(block *Block) *repetition {
	if known := s.repetitions[block]; known != nil {
		return known
	}
	kind, expr := repeatedBy(block)
	if expr == nil {
		return unrepeated
	}
	r := &repetition{kind: kind, expr: expr, each: map[plan.Key]cty.Value{}}
	if s.repetitions == nil {
		s.repetitions = map[*Block]*repetition{}
	}
	s.repetitions[block] = r
	value, marks := s.eval(r.expr.Expression, nil).Unmark()
	if r.marks = marks; value.IsKnown() && !value.IsNull() {
		r.known = r.expand(value, func() {
			_ = s.Config.options.Limits.pass("the count at %s is above the limit of %d instances; check what it is computed from", block.Location, maxInstances)
		})
	}
	return r
}

func repeatedBy(block *Block) (kind string, expr *Expr) {
	for _, kind := range []string{"count", "for_each"} {
		if expr := block.Arguments[kind]; expr != nil {
			return kind, expr
		}
	}
	return "", block.First("lifecycle").Arguments["enabled"]
}

func (r *repetition) add(key plan.Key, value cty.Value) {
	r.keys, r.each[key] = append(r.keys, key), value
}

func (r *repetition) expand(value cty.Value, tooMany func()) (ok bool) {
	switch r.kind {
	case "count":
		count, ok := plan.Key(fromCty(value).Text()).Index()
		if count > maxInstances {
			tooMany()
			return false
		}
		for i := range count {
			r.add(plan.IndexKey(i), cty.NilVal)
		}
		return ok
	case "for_each":
		return value.CanIterateElements() && r.expandEach(value)
	}
	if fromCty(value).Text() == "true" {
		r.add("", cty.NilVal)
	}
	return true
}

func (r *repetition) expandEach(collection cty.Value) (ok bool) {
	keyed := collection.Type().IsMapType() || collection.Type().IsObjectType()
	for key, value := range collection.Elements() {
		if !keyed {
			// A set that was read from an object arrives as a tuple.
			key, _ = value.Unmark()
		}
		name, err := convert.Convert(key, cty.String)
		if err != nil || !name.IsKnown() || name.IsNull() {
			return false
		}
		r.add(plan.NameKey(name.AsString()), value)
	}
	return true
}

// repetitionFor names the argument that gives a block such a key, or none.
func repetitionFor(key plan.Key) string {
	switch _, isIndex := key.Index(); {
	case key == "":
		return ""
	case isIndex:
		return "count"
	}
	return "for_each"
}

func (r *repetition) presence(key plan.Key) Presence {
	switch _, listed := r.each[key]; {
	case r.kind != repetitionFor(key):
		return Absent
	case !r.known:
		return Undecided
	case listed:
		return Present
	}
	return Absent
}

func (r *repetition) bindings(key plan.Key) *binding {
	var unbound *binding
	switch r.kind {
	case "count":
		index, _ := key.Index()
		return unbound.with("count", r.expr, map[string]cty.Value{"index": cty.NumberIntVal(int64(index))})
	case "for_each":
		value, listed := r.each[key]
		if !listed {
			value = cty.DynamicVal
		}
		return unbound.with("each", r.expr, map[string]cty.Value{"key": cty.StringVal(key.Name()), "value": value.WithMarks(r.marks)})
	}
	return nil
}
