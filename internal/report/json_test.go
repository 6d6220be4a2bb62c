package report

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func decode(t fataler, text string) any {
	t.Helper()
	v, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// at follows object keys and array indexes.
func at(v any, path ...any) any {
	for _, step := range path {
		if i, isIndex := step.(int); isIndex {
			v = v.([]any)[i]
		} else {
			fields, _ := v.(object)
			v = fields[step.(string)]
		}
	}
	return v
}

const schemaFile = "../../docs/report.schema.json"

func TestJSONMatchesSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	for name, r := range samples() {
		if err := schema.Validate(decode(t, render(t, r, "json", Options{}))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	r := connectorReport()
	r.Plans[0].Changes[0].Verdict = ""
	if schema.Validate(decode(t, render(t, r, "json", Options{}))) == nil {
		t.Error("the schema accepts an empty verdict")
	}
}

func TestSchemaDescribesEveryField(t *testing.T) {
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	schema := decode(t, string(text))
	var check func(reflect.Type, any)
	check = func(model reflect.Type, definition any) {
		for field := range model.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if at(definition, "properties", name) == nil {
				t.Errorf("%s lacks %s.%s", schemaFile, model.Name(), name)
			}
			inner := field.Type
			if inner.Kind() == reflect.Slice || inner.Kind() == reflect.Pointer {
				inner = inner.Elem()
			}
			if inner.Kind() == reflect.Struct {
				check(inner, at(schema, "$defs", strings.ToLower(inner.Name())))
			}
		}
	}
	check(reflect.TypeFor[Report](), schema)
}

func TestReadReturnsWhatWasWritten(t *testing.T) {
	for name, want := range samples() {
		got, err := Read(strings.NewReader(render(t, want, "json", Options{})))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestReadFailsClosed(t *testing.T) {
	const good = `{"format_version":"1","later":1,"plans":[{"name":"a","changes":[{"action":"delete","verdict":"unknown","later":[],"blocked":true}]}]}`
	if r, err := Read(strings.NewReader(good)); err != nil || !r.Blocked() {
		t.Fatalf("a report with fields from a later version: %+v, %v", r, err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"1"`, `"2"`, `format_version "2"`},
		{`"format_version":"1",`, ``, "no format_version"},
		{`"verdict":"unknown",`, ``, "verdict must be"},
		{`"unknown"`, `"Requested"`, "verdict must be"},
		{`,"blocked":true`, ``, `"blocked"`},
		{`true`, `null`, `"blocked"`},
		{`true`, `true,"blocked":false`, "duplicate"},
		{`"action":"delete",`, ``, `"action"`},
		{`"changes"`, `"other"`, "no list of changes"},
		{`"changes":[`, `"changes":[null,`, "verdict must be"},
		{`"plans"`, `"other"`, "no plan"},
		{`}]}]}`, `}]}`, "EOF"},
		{good, good + good, "after top-level"},
		{good, ``, "EOF"},
	} {
		input := strings.Replace(good, c.old, c.new, 1)
		if _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", input, err, c.want)
		}
	}
}
