package provider

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/provider/plugin"
	"github.com/planblame/planblame/internal/provider/sandbox"
)

// pair is two different values for one argument.
type pair [2]string

func spell(pattern string) pair {
	pattern = strings.NewReplacer("NAME", sandbox.Marker, "UUID", sandbox.MadeUpID).Replace(pattern)
	return pair{strings.ReplaceAll(pattern, "#", "1"), strings.ReplaceAll(pattern, "#", "2")}
}

// formats are shapes of string. One is tried when its pattern matches an
// argument's name, or a provider's complaint about the argument.
var formats = []struct {
	name, complaint *regexp.Regexp
	values          pair
}{
	{ends("arn"), words(`ARN`), spell("arn:aws:iam::123456789012:role/NAME#")},
	{ends("json|policy|policy_data|document|definition|schema"), words(`JSON|invalid character`), spell(`{"NAME":"#"}`)},
	{ends("cidr|cidr_block|cidr_range|ip_range"), words(`CIDR`), pair{"10.1.0.0/16", "10.1.0.0/20"}},
	{ends("ip|ip_address"), words(`IP|IPv4`), spell("10.0.0.#")},
	{ends("time|timestamp|date"), words(`RFC ?3339|parsing time`), spell("203#-01-01T00:00:00Z")},
	{ends("duration|ttl|period|timeout|interval"), words(`duration`), spell("#00000s")},
	{ends("url|uri"), words(`URL|URI`), spell("https://NAME#.invalid/")},
	{ends("uuid|tenant_id|object_id"), words(`UUID|GUID`), pair{sandbox.MadeUpID, strings.Replace(sandbox.MadeUpID, "4000", "4001", 1)}},
	{ends("base64"), words(`base64`), pair{"eHByb2JlMQ==", "eHByb2JlMg=="}},
	{ends("version"), words(`version`), spell("#.0.0")},
	{ends("port|count|size"), words(`Atoi|ParseInt|integer`), spell("#")},
}

func ends(names string) *regexp.Regexp { return regexp.MustCompile(`(^|_)(` + names + `)s?$`) }
func words(list string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + list + `)\b`) }

var (
	plainStrings = []pair{spell("NAME#"), spell("#")}
	plainNumbers = []pair{spell("#"), spell("#00")}
	plainBools   = []pair{{"false", "true"}}

	enumComplaint  = regexp.MustCompile(`(?is)(?:one of|valid values)[^\[]{0,8}\[([^\]]+)\]`)
	enumMember     = regexp.MustCompile(`"([^"]*)"|([^\s",]+)`)
	rangeComplaint = regexp.MustCompile(`range \((-?\d+) - (-?\d+)\)|between (-?\d+) and (-?\d+)`)
	exampleID      = regexp.MustCompile(`(?m)^> (/\S+)$`)
)

// suggested returns the values that a provider's complaint points to.
func suggested(complaint string, kind plugin.Kind) (pair, bool) {
	if match := enumComplaint.FindStringSubmatch(complaint); match != nil {
		var members []string
		for _, member := range enumMember.FindAllStringSubmatch(match[1], -1) {
			if text := member[1] + member[2]; text != "" {
				members = append(members, text)
			}
		}
		// Some providers list the members in the order of a Go map.
		slices.Sort(members)
		fitType := kind != plugin.Number || strings.Trim(strings.Join(members, ""), "0123456789") == ""
		if len(members) > 0 && fitType {
			return pair{members[0], members[len(members)-1]}, true
		}
	}
	if match := rangeComplaint.FindStringSubmatch(complaint); match != nil && kind == plugin.Number {
		return pair{match[1] + match[3], match[2] + match[4]}, true
	}
	if kind == plugin.Number {
		return pair{}, false
	}
	if match := exampleID.FindStringSubmatch(complaint); match != nil {
		return spell(match[1] + "NAME#"), true
	}
	for _, format := range formats {
		if format.complaint.MatchString(complaint) {
			return format.values, true
		}
	}
	return pair{}, false
}

// sampler makes up values, and remembers for each argument which to try next.
type sampler struct {
	// untried holds an argument's remaining pairs; the first is in use.
	untried map[*plugin.Field][]pair
	taught  map[*plugin.Field]bool
}

func newSampler() *sampler {
	return &sampler{untried: map[*plugin.Field][]pair{}, taught: map[*plugin.Field]bool{}}
}

func leafKind(t *plugin.Type) plugin.Kind {
	for t.Element != nil {
		t = t.Element
	}
	return t.Kind
}

func (s *sampler) pairs(field *plugin.Field) []pair {
	if pairs, known := s.untried[field]; known {
		return pairs
	}
	var pairs []pair
	switch leafKind(field.Type) {
	case plugin.Bool, plugin.Object:
		pairs = plainBools
	case plugin.Number:
		pairs = plainNumbers
	default:
		for _, format := range formats {
			if format.name.MatchString(field.Name) {
				pairs = append(pairs, format.values)
			}
		}
		pairs = append(pairs, plainStrings...)
	}
	s.untried[field] = pairs
	return pairs
}

// hasDirection reports whether a change between an argument's samples may differ
// from the change back. One made-up name for another cannot.
func (s *sampler) hasDirection(field *plugin.Field) bool {
	return field.Nested || s.pairs(field)[0] != plainStrings[0]
}

// advance moves on to an argument's next pair, if it has one.
func (s *sampler) advance(field *plugin.Field) bool {
	pairs := s.pairs(field)
	if len(pairs) > 1 {
		s.untried[field] = pairs[1:]
	}
	return len(pairs) > 1
}

// learn takes the first usable complaint about each argument of t, and returns
// the arguments whose values changed.
func (s *sampler) learn(t *plugin.Type, rejection plugin.Rejection) []*plugin.Field {
	var changed []*plugin.Field
	for _, diagnostic := range rejection {
		field := fieldAt(t, diagnostic.Path)
		if field == nil || s.taught[field] || slices.Contains([]plugin.Kind{plugin.Bool, plugin.Object}, leafKind(field.Type)) {
			continue
		}
		if values, ok := suggested(diagnostic.Text, leafKind(field.Type)); ok && values != s.pairs(field)[0] {
			s.untried[field], s.taught[field] = append([]pair{values}, s.pairs(field)...), true
			changed = append(changed, field)
		}
	}
	return changed
}

func fieldAt(t *plugin.Type, path plan.Path) (field *plugin.Field) {
	for _, step := range path {
		if inner := t.Field(step.Name); inner != nil {
			field, t = inner, inner.Type
		} else if t.Element != nil {
			t = t.Element
		}
	}
	return field
}

// value returns the first or second sample of an argument.
func (s *sampler) value(field *plugin.Field, which int) plan.Value {
	body := field.Type
	for body.Element != nil {
		body = body.Element
	}
	var leaf plan.Value
	switch text := s.pairs(field)[0][which]; {
	case field.Nested:
		return s.nested(field, s.minimal(body, which))
	case body.Kind == plugin.Object:
		for _, inner := range body.Fields {
			leaf = with(leaf, inner.Name, s.value(inner, which))
		}
	case body.Kind == plugin.Bool:
		leaf = plan.Bool(text == "true")
	case body.Kind == plugin.Number:
		leaf = plan.Number(text)
	default:
		leaf = plan.String(text)
	}
	return wrap(field.Type, leaf)
}

// nested returns a nested field that holds element, and as many more as it must.
func (s *sampler) nested(field *plugin.Field, element plan.Value) plan.Value {
	if field.MinItems > 1 {
		return plan.List(element, s.minimal(field.Body(), 1))
	}
	return wrap(field.Type, element)
}

// minimal returns an object with only its required arguments.
func (s *sampler) minimal(t *plugin.Type, which int) plan.Value {
	fields := map[string]plan.Value{}
	for _, field := range t.Fields {
		if field.Required {
			fields[field.Name] = s.value(field, which)
		}
	}
	return plan.Object(fields)
}

// wrap puts leaf in as many collections as t has.
func wrap(t *plugin.Type, leaf plan.Value) plan.Value {
	switch {
	case t.Element == nil:
		return leaf
	case t.Kind == plugin.Map:
		return plan.Object(map[string]plan.Value{sandbox.Marker: wrap(t.Element, leaf)})
	}
	return plan.List(wrap(t.Element, leaf))
}

// with returns object with one field set.
func with(object plan.Value, name string, value plan.Value) plan.Value {
	fields := maps.Collect(object.Fields())
	fields[name] = value
	return plan.Object(fields)
}
