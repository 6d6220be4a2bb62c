package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// member evaluates one argument of a block, or all its nested blocks of one name.
func (s *scope) member(block *Block, name string, bound *binding) cty.Value {
	if expr := block.Arguments[name]; expr != nil {
		return s.eval(expr.Expression, bound)
	}
	var items []cty.Value
	var marks []cty.ValueMarks
	for _, nested := range block.Nested(name) {
		expanded, from, known := s.expand(nested, bound)
		if marks = append(marks, from); !known {
			unknown := s.objectOf(expanded[0].block, expanded[0].bound)
			return cty.DynamicVal.WithMarks(append(marks, marksOf(append(items, unknown)...))...)
		}
		for _, one := range expanded {
			items = append(items, s.objectOf(one.block, one.bound))
		}
	}
	if len(items) == 0 {
		return cty.NullVal(cty.DynamicPseudoType).WithMarks(marks...)
	}
	return cty.TupleVal(items).WithMarks(marks...)
}

func (s *scope) objectOf(block *Block, bound *binding) cty.Value {
	fields := map[string]cty.Value{}
	for _, name := range block.names() {
		fields[name] = s.member(block, name, bound)
	}
	return cty.ObjectVal(fields)
}

// expansion is one nested block, with the iterators that are in force in it.
type expansion struct {
	block *Block
	bound *binding
}

// expand unrolls a dynamic block. If its for_each is not known, there is one
// expansion with an unknown iterator.
func (s *scope) expand(nested *Block, bound *binding) (expanded []expansion, from cty.ValueMarks, known bool) {
	forEach := nested.Arguments["for_each"]
	if !nested.IsDynamic() || forEach == nil {
		return []expansion{{nested, bound}}, nil, true
	}
	iterator := nested.Name()
	if expr := nested.Arguments["iterator"]; expr != nil {
		iterator = hcl.ExprAsKeyword(expr.Expression)
	}
	add := func(key, value cty.Value) {
		expanded = append(expanded, expansion{nested.First("content"), bound.with(iterator, forEach, map[string]cty.Value{"key": key, "value": value})})
	}
	collection, from := s.eval(forEach.Expression, bound).Unmark()
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		add(cty.DynamicVal, cty.DynamicVal)
		return expanded, from, false
	}
	for key, value := range collection.Elements() {
		add(key, value)
	}
	return expanded, from, true
}
