package plugin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planblame/planblame/internal/plan"
)

// Kind is the outermost part of a Type.
type Kind string

// The kinds of Type.
const (
	String  Kind = "string"
	Number  Kind = "number"
	Bool    Kind = "bool"
	List    Kind = "list"
	Set     Kind = "set"
	Map     Kind = "map"
	Object  Kind = "object"
	Dynamic Kind = "dynamic"
)

// Type is the type of an attribute, a block or a whole resource.
type Type struct {
	Kind    Kind
	Element *Type    // of a list, set or map
	Fields  []*Field // of an object, in order of name
}

// Field is an attribute or a block.
type Field struct {
	Name string
	Type *Type

	Required, Optional, Computed, Sensitive, WriteOnly bool

	// Nested is set for a block and for an attribute with a schema of its own.
	Nested   bool
	Block    bool
	MinItems int
	// Group is a single block that counts as empty when it is absent.
	Group bool
}

// Field returns an object's field of that name, or nil.
func (t *Type) Field(name string) *Field {
	if i, found := slices.BinarySearchFunc(t.Fields, name, func(f *Field, name string) int { return cmp.Compare(f.Name, name) }); found {
		return t.Fields[i]
	}
	return nil
}

// Body returns the object type of one element of a nested field.
func (f *Field) Body() *Type { return cmp.Or(f.Type.Element, f.Type) }

// CanBeSet is false for what only the provider gives a value.
func (f *Field) CanBeSet() bool { return f.Required || f.Optional }

// Absent returns the value of a field that the configuration leaves out.
func (f *Field) Absent() plan.Value {
	switch {
	case f.Block && f.Type.Kind == List, f.Block && f.Type.Kind == Set:
		return plan.List()
	case f.Block && f.Type.Kind == Map, f.Group:
		return plan.Object(nil)
	}
	return plan.Value{}
}

// Schema describes a provider. It is safe for concurrent use.
type Schema struct {
	protocol  protocol
	provider  message
	meta      message
	resources map[string]message
}

func readSchema(p protocol, response message) *Schema {
	s := &Schema{protocol: p, provider: response.child(schemasProvider), meta: response.child(schemasProviderMeta), resources: map[string]message{}}
	for entry := range response.each(schemasResources) {
		s.resources[entry.text(entryKey)] = entry.child(entryValue)
	}
	return s
}

// Types returns the names of the resource types in order.
func (s *Schema) Types() []string { return slices.Sorted(maps.Keys(s.resources)) }

// Settings returns the type of the provider's own block.
func (s *Schema) Settings() (*Type, error) { return s.protocol.block(s.provider.child(schemaBlock)) }

// Resource returns the type of one of Types.
func (s *Schema) Resource(name string) (*Type, error) {
	return s.protocol.block(s.resources[name].child(schemaBlock))
}

var collections = map[int]Kind{nestingList: List, nestingSet: Set, nestingMap: Map}

func nest(body *Type, mode int) *Type {
	if kind, ok := collections[mode]; ok {
		return &Type{Kind: kind, Element: body}
	}
	return body
}

func object(fields []*Field) *Type {
	slices.SortFunc(fields, func(a, b *Field) int { return cmp.Compare(a.Name, b.Name) })
	return &Type{Kind: Object, Fields: fields}
}

func (p protocol) block(block message) (*Type, error) {
	var fields []*Field
	for attribute := range block.each(blockAttributes) {
		field, err := p.attribute(attribute)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	for nested := range block.each(blockNested) {
		body, err := p.block(nested.child(nestedBlock))
		if err != nil {
			return nil, err
		}
		mode, minItems := nested.integer(nestedMode), nested.integer(nestedMinItems)
		fields = append(fields, &Field{
			Name: nested.text(nestedName), Type: nest(body, mode), Nested: true, Block: true,
			Required: minItems > 0, Optional: minItems == 0, MinItems: minItems, Group: mode == nestingGroup,
		})
	}
	return object(fields), nil
}

func (p protocol) attribute(m message) (*Field, error) {
	field := &Field{
		Name: m.text(attributeName), Required: m.flag(attributeRequired), Optional: m.flag(attributeOptional),
		Computed: m.flag(attributeComputed), Sensitive: m.flag(attributeSensitive), WriteOnly: m.flag(p.writeOnlyField),
	}
	if nested := m.child(p.nestedTypeField); nested != nil {
		var fields []*Field
		for attribute := range nested.each(objectAttributes) {
			inner, err := p.attribute(attribute)
			if err != nil {
				return nil, err
			}
			fields = append(fields, inner)
		}
		field.Type, field.Nested = nest(object(fields), nested.integer(objectMode)), true
		return field, nil
	}
	declared, err := ctyjson.UnmarshalType(m.child(attributeType))
	if err != nil {
		return nil, fmt.Errorf("the type of %q: %w", field.Name, err)
	}
	field.Type = typeOf(declared)
	return field, nil
}

var primitives = map[cty.Type]Kind{cty.String: String, cty.Number: Number, cty.Bool: Bool}

func typeOf(t cty.Type) *Type {
	switch {
	case t.IsPrimitiveType():
		return &Type{Kind: primitives[t]}
	case t.IsListType():
		return &Type{Kind: List, Element: typeOf(t.ElementType())}
	case t.IsSetType():
		return &Type{Kind: Set, Element: typeOf(t.ElementType())}
	case t.IsMapType():
		return &Type{Kind: Map, Element: typeOf(t.ElementType())}
	case t.IsObjectType():
		var fields []*Field
		for name, inner := range t.AttributeTypes() {
			fields = append(fields, &Field{Name: name, Type: typeOf(inner), Optional: true})
		}
		return object(fields)
	case t.IsTupleType():
		return &Type{Kind: List, Element: &Type{Kind: Dynamic}}
	}
	return &Type{Kind: Dynamic}
}
