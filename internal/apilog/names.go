package apilog

import (
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
)

// canonical evens out case, separators, plurals and the place of "enabled",
// in which providers and APIs differ.
func canonical(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '_' || r == '-':
			return -1
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		}
		return r
	}, name)
	if rest, ok := strings.CutPrefix(name, "enable"); ok && len(rest) > 1 {
		return rest + "enabled"
	}
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ss", "ss"}, {"s", ""}, {"allowed", "allow"}, {"denied", "deny"}} {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok {
			return stem + ending[1]
		}
	}
	return name
}

var wrappers = []string{"property", "attribute", "data", "spec", "metadata", "resource", "configuration"}

// isWrapper reports whether a field holds more of the same object, whose type
// is kind. Both are canonical.
func isWrapper(key, kind string) bool {
	if slices.Contains(wrappers, key) || namesKind(key, kind) {
		return true
	}
	if owner, ok := strings.CutSuffix(key, "reference"); ok {
		return namesKind(owner, kind)
	}
	return strings.HasSuffix(key, "result") || strings.HasSuffix(key, "response")
}

func namesKind(noun, kind string) bool { return len(noun) > 2 && strings.HasSuffix(kind, noun) }

// isDecorated reports whether a field is an argument's name with a word for its
// shape or its owner, as in tagSet, PolicyDocument and groupDescription. All are canonical.
func isDecorated(key, name, kind string) bool {
	if shape, ok := strings.CutPrefix(key, name); ok {
		return shape == "set" || shape == "list" || shape == "document"
	}
	owner, ok := strings.CutSuffix(key, name)
	return ok && namesKind(owner, kind)
}

// member finds an argument in an object of the API, and returns the API's name for it.
func member(object plan.Value, name, kind string) (field string, value plan.Value) {
	if value := object.Field(name); !value.IsNull() {
		return name, value
	}
	want := canonical(name)
	for key, value := range object.Fields() {
		if canonical(key) == want {
			return key, value
		}
	}
	for key, value := range object.Fields() {
		if isDecorated(canonical(key), want, kind) {
			return key, value
		}
	}
	for key, inner := range object.Fields() {
		// EC2 takes the tags of a new object in a list, by the type that they are for.
		if canonical(key) == want+"specification" && len(inner.Items()) == 1 {
			field, value = member(inner.Items()[0], name, kind)
			return key + "." + field, value
		}
		if inner.Kind() != plan.KindObject {
			continue
		}
		// sku_name is sku.name, and routing_mode is routingConfig.routingMode.
		outer := canonical(key)
		rest, isPrefix := strings.CutPrefix(want, outer)
		group := strings.TrimSuffix(strings.TrimSuffix(outer, "config"), "summary")
		switch {
		case isWrapper(outer, kind), group != outer && group != "" && strings.HasPrefix(want, group):
			field, value = member(inner, name, kind)
		case isPrefix:
			field, value = member(inner, rest, kind)
		}
		if !value.IsNull() {
			return key + "." + field, value
		}
	}
	return "", plan.Value{}
}

// lookup follows a path of the provider's through an object of the API. Where
// a list has several elements it follows them all, since their order may differ.
func lookup(v plan.Value, path plan.Path, kind string) (field string, value plan.Value) {
	switch {
	case len(path) == 0:
		return "", v
	case v.Kind() == plan.KindList && slices.ContainsFunc(path, func(s plan.Step) bool { return !s.IsIndex }):
		return lookupInEach(v.Items(), path, kind)
	case path[0].IsIndex:
		return lookup(v, path[1:], kind)
	}
	outer, inner := member(v, path[0].Name, kind)
	if outer == "" {
		return "", plan.Value{}
	}
	field, value = lookup(inner, path[1:], kind)
	return strings.TrimSuffix(outer+"."+field, "."), value
}

func lookupInEach(items []plan.Value, path plan.Path, kind string) (field string, value plan.Value) {
	var found []plan.Value
	for _, item := range items {
		if name, value := lookup(item, path, kind); !value.IsNull() {
			field, found = name, append(found, value)
		}
	}
	if len(items) == 1 && len(found) == 1 {
		return field, found[0]
	}
	return field, plan.List(found...)
}

// renamed finds an argument that the API calls by another name: a field that
// holds its value and has a word of its name.
func renamed(object plan.Value, name string, values ...plan.Value) (field string, value plan.Value) {
	for key, value := range object.Fields() {
		if isWrapper(canonical(key), "") {
			if field, value := renamed(value, name, values...); field != "" {
				return key + "." + field, value
			}
		}
		const distinctive = 4
		if value.Kind() != plan.KindString || len(value.Text()) < distinctive || !slices.ContainsFunc(values, value.Equal) {
			continue
		}
		for word := range strings.SplitSeq(name, "_") {
			if len(word) > 2 && strings.Contains(canonical(key), canonical(word)) {
				return key, value
			}
		}
	}
	return "", plan.Value{}
}

// echoes reports whether got holds all that want does. The API may add fields,
// leave out zero values, and write numbers as strings or a block as an object.
func echoes(want, got plan.Value) bool {
	if want.Kind() == plan.KindList && got.Kind() == plan.KindObject && len(want.Items()) == 1 {
		want = want.Items()[0]
	}
	switch want.Kind() {
	case plan.KindObject:
		for key, field := range want.Fields() {
			if _, answer := member(got, key, ""); !echoes(field, answer) {
				return false
			}
		}
		return true
	case plan.KindList:
		return slices.EqualFunc(want.Items(), got.Items(), echoes)
	default:
		sameText := want.IsScalar() && got.IsScalar() && want.Text() == got.Text()
		return sameText || want.Equivalent(got)
	}
}
