package apilog

import (
	"bytes"
	"encoding/xml"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

// maxDepth bounds the nesting of a body. A deeper one is no evidence.
const maxDepth = 100

// decodeBody reads a JSON, XML or form body. One that is cut off is null,
// because what it lacks proves nothing.
func decodeBody(body []byte) plan.Value {
	switch body = bytes.TrimSpace(body); {
	case len(body) == 0:
		return plan.Value{}
	case body[0] == '{' || body[0] == '[':
		return decodeJSON(body)
	case body[0] == '<':
		return decodeXML(body)
	}
	return decodeForm(string(body))
}

// decodeJSON ignores what the logger wrote after the value.
func decodeJSON(body []byte) plan.Value {
	raw, err := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)).ReadValue()
	if err != nil {
		return plan.Value{}
	}
	document, _ := planjson.ParseValue(raw)
	return withTagMaps(document)
}

func withTagMaps(value plan.Value) plan.Value {
	value = value.Map(func(_ plan.Step, item plan.Value) plan.Value { return withTagMaps(item) })
	if value.Kind() == plan.KindList {
		return listOrMap(value.Items())
	}
	return value
}

// listOrMap turns a list of key and value pairs, as tags come, into a map.
func listOrMap(items []plan.Value) plan.Value {
	fields := map[string]plan.Value{}
	for _, item := range items {
		keys := item.Keys()
		if len(keys) != 2 || !strings.EqualFold(keys[0], "key") || !strings.EqualFold(keys[1], "value") {
			return plan.List(items...)
		}
		fields[item.Items()[0].Text()] = item.Items()[1]
	}
	if len(items) == 0 {
		return plan.List()
	}
	return plan.Object(fields)
}

// unboxed returns the flag that EC2 puts in an object, and the policy that IAM escapes.
func unboxed(value plan.Value) plan.Value {
	if keys := value.Keys(); len(keys) == 1 && strings.EqualFold(keys[0], "value") {
		return value.Items()[0]
	}
	if text := value.Text(); strings.HasPrefix(text, "%7B") {
		if policy, err := url.PathUnescape(text); err == nil {
			return plan.String(policy)
		}
	}
	return value
}

func isListWrapper(name string) bool { return name == "member" || name == "item" || name == "entry" }

func decodeXML(body []byte) plan.Value {
	in := xml.NewDecoder(bytes.NewReader(body))
	for {
		token, err := in.Token()
		if err != nil {
			return plan.Value{}
		}
		if _, isRoot := token.(xml.StartElement); isRoot {
			document, _ := readElement(in, 0)
			return document
		}
	}
}

func readElement(in *xml.Decoder, depth int) (plan.Value, bool) {
	var text []byte
	children := map[string][]plan.Value{}
	for depth <= maxDepth {
		token, err := in.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			child, ok := readElement(in, depth+1)
			if !ok {
				return plan.Value{}, false
			}
			children[token.Name.Local] = append(children[token.Name.Local], child)
		case xml.EndElement:
			return elementValue(text, children), true
		}
	}
	return plan.Value{}, false
}

func elementValue(text []byte, children map[string][]plan.Value) plan.Value {
	if len(children) == 0 {
		return plan.String(string(text))
	}
	fields := map[string]plan.Value{}
	for name, values := range children {
		areItems := isListWrapper(name) || name == "Tag" || len(values) > 1
		if areItems && len(children) == 1 {
			return listOrMap(values)
		}
		if fields[name] = values[0]; len(values) > 1 {
			fields[name] = listOrMap(values)
		}
	}
	return plan.Object(fields)
}

// decodeForm reads the query protocol of AWS, with keys such as Tags.member.1.Key.
func decodeForm(body string) plan.Value {
	form, err := url.ParseQuery(body)
	if err != nil || !strings.Contains(body, "=") {
		return plan.Value{}
	}
	flat := map[string]string{}
	for key := range form {
		if strings.Count(key, ".") > maxDepth {
			return plan.Value{}
		}
		flat[key] = form.Get(key)
	}
	if name := flat["AttributeName"]; name != "" && form.Has("AttributeValue") && !strings.Contains(name, ".") {
		flat[name] = flat["AttributeValue"]
	}
	return nestForm(flat)
}

func nestForm(flat map[string]string) plan.Value {
	if value, isLeaf := flat[""]; isLeaf {
		return plan.String(value)
	}
	groups := map[string]map[string]string{}
	for key, value := range flat {
		name, rest, _ := strings.Cut(key, ".")
		if groups[name] == nil {
			groups[name] = map[string]string{}
		}
		groups[name][rest] = value
	}
	var items []plan.Value
	for groups[strconv.Itoa(len(items)+1)] != nil {
		items = append(items, nestForm(groups[strconv.Itoa(len(items)+1)]))
	}
	if len(items) > 0 {
		return listOrMap(items)
	}
	names := slices.Sorted(maps.Keys(groups))
	for _, name := range names {
		items = append(items, nestForm(groups[name]))
	}
	if len(names) == 1 && isListWrapper(names[0]) {
		return items[0]
	}
	return plan.ObjectOf(names, items)
}
