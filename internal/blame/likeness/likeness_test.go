package likeness_test

import (
	"testing"

	"github.com/planblame/planblame/internal/blame/likeness"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func TestSpellingsAndTheirLookAlikes(t *testing.T) {
	// Each row is a text, another spelling of it, and something else.
	for _, row := range [][3]string{
		{"Ops@acme.example", "ops@acme.example", "ops2@acme.example"},
		{"a.example.", "a.example", "a.example.b"},
		{"line\n", "line", "line\nmore"},
		{"West Europe", "westeurope", "westeurope2"},
		{"1024Mi", "1Gi", "1G"},
		{"600s", "PT10M", "PT10H"},
		{"86400s", "1d", "2d"},
		{"2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", "2030-01-01T01:00:00Z"},
		{"2030-01-01 00:00:00+00", "2030-01-01", "2030-01-01 00:00:00+01"},
		{"10.0.0.1/32", "10.0.0.1", "10.0.0.2"},
		{"https://api.example/v1/projects/p/networks/hub", "projects/p/networks/hub", "projects/p/networks/ub"},
		{"/zones/z1", "z1", "/z1"},
		{"https://api.example/zones/z1/", "/zones/z1/", "/"},
		{"projects/123456789012/topics/t", "projects/acme-prod/topics/t", "projects/acme-prod/topics/u"},
		{`{"a":1,"b":["x"]}`, "{\n \"b\": \"x\", \"a\": 1.0\n}", `{"a":2,"b":["x"]}`},
		{"a:\n  b: 1\nc: 2\n", "c: 2\na: {b: 1}\n", "a:\n  b: 1\n  c: 2\n"},
	} {
		if r := likeness.Relate(plan.String(row[0]), plan.String(row[1])); r.Shape != likeness.Respelled {
			t.Errorf("%q and %q are not taken for spellings of one value", row[0], row[1])
		}
		if r := likeness.Relate(plan.String(row[0]), plan.String(row[2])); r.Alike() {
			t.Errorf("%q and %q are taken to differ only in %s", row[0], row[2], r.Spelling)
		}
	}
}

func TestSynonymsAndTheirLookAlikes(t *testing.T) {
	// Each row is a text, a synonym of it, and something else.
	for _, row := range [][3]string{
		{"public.orders", "orders", "ders"},
		{`"SHOP"."PUBLIC"."ORDERS"`, "orders", "shop"},
		{"www.acme.example", "www", "acme.example"},
		{"acme.example", "@", "acme"},
		{"integer", "INT", "bigint"},
		{"character varying(20)", "varchar(20)", "varchar(30)"},
	} {
		text, synonym, other := plan.String(row[0]), plan.String(row[1]), plan.String(row[2])
		if !likeness.SeemSynonyms(text, synonym) || !likeness.SeemSynonyms(synonym, text) {
			t.Errorf("%s and %s are not taken for synonyms", text, synonym)
		}
		if likeness.SeemSynonyms(text, other) {
			t.Errorf("%s and %s are taken for synonyms", text, other)
		}
	}
}

func TestShapes(t *testing.T) {
	for pair, want := range map[[2]string]likeness.Shape{
		{`{"a":""}`, `{"a":null}`}: likeness.Same, {`[1,2]`, `[2,1]`}: likeness.Reordered, {`[1,1,2]`, `[2,1]`}: likeness.Lost,
		{`[]`, `[{"on":false}]`}: likeness.Gained, {`{"a":1}`, `{"b":1}`}: likeness.Swapped, {`[1]`, `[1,0]`}: likeness.Gained,
	} {
		from, _ := planjson.ParseValue([]byte(pair[0]))
		to, _ := planjson.ParseValue([]byte(pair[1]))
		if got := likeness.Relate(from, to).Shape; got != want {
			t.Errorf("%v: shape %d, want %d", pair, got, want)
		}
	}
}
