package publish

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

func valueOf(t *testing.T, text string) plan.Value {
	t.Helper()
	value, ok := planjson.ParseValue([]byte(text))
	if !ok {
		t.Fatalf("no JSON: %s", text)
	}
	return value
}

func rule(port int, cidr string) string {
	return fmt.Sprintf(`{"cidr_blocks":[%q],"description":"","from_port":%d,"protocol":"tcp","security_groups":[],"to_port":%[2]d}`, cidr, port)
}

func TestDifferingParts(t *testing.T) {
	const ssh = `{ cidr_blocks = ["0.0.0.0/0"], from_port = 22, protocol = "tcp", to_port = 22 }`
	rules := func(each ...string) plan.Value { return valueOf(t, "["+strings.Join(each, ",")+"]") }
	policy := func(statement string) plan.Value {
		return plan.String(`{"Statement":[{"Sid":"List","Effect":"Allow","Action":"s3:ListBucket"},{"Sid":"Read","Effect":"Allow",` + statement + `}]}`)
	}
	web, open, script := rule(443, "10.0.0.0/8"), rule(22, "0.0.0.0/0"), "#!/bin/sh\nset -eu\napt-get update\n"
	const read = `Sid = "Read", Effect = "Allow"`
	for name, test := range map[string]struct {
		before, after plan.Value
		want          []report.Part
	}{
		"a rule is added":      {rules(web), rules(open, web), []report.Part{{After: ssh}}},
		"the first rule":       {plan.Value{}, rules(open), []report.Part{{After: ssh}}},
		"a rule is removed":    {rules(web, open), rules(web), []report.Part{{Before: ssh}}},
		"a rule takes a place": {rules(web), rules(open), []report.Part{{Before: `{ cidr_blocks = ["10.0.0.0/8"], from_port = 443, protocol = "tcp", to_port = 443 }`}, {After: ssh}}},
		"a rule is widened": {rules(rule(22, "10.0.0.0/8"), web), rules(web, open), []report.Part{
			{Path: "[1].cidr_blocks", Where: `from_port = 22, protocol = "tcp", to_port = 22`, Before: `"10.0.0.0/8"`},
			{Path: "[1].cidr_blocks", Where: `from_port = 22, protocol = "tcp", to_port = 22`, After: `"0.0.0.0/0"`},
		}},
		"a policy gains an action": {policy(`"Action":["s3:GetObject"]`), policy(`"Action": ["s3:DeleteObject", "s3:GetObject"]`), []report.Part{
			{Path: "Statement[1].Action", Where: read, After: `"s3:DeleteObject"`},
		}},
		"false counts in a document": {policy(`"Secure":false`), policy(`"Other":1`), []report.Part{
			{Path: "Statement[1].Other", Where: read, Before: "null", After: "1"}, {Path: "Statement[1].Secure", Where: read, Before: "false", After: "null"},
		}},
		"YAML": {plan.String("replicas: 2\nimage:\n  tag: v1\n  name: shop\n"), plan.String("replicas: 2\nimage:\n  tag: v2\n  name: shop\n"), []report.Part{
			{Path: "image.tag", Before: `"v1"`, After: `"v2"`},
		}},
		"a long element": {rules(`{"a":{"b":"` + strings.Repeat("x", 400) + `","c":1}}`), rules(`{"a":{"b":"` + strings.Repeat("x", 400) + `","c":2}}`), []report.Part{
			{Path: "[0].a.c", Before: "1", After: "2"},
		}},
		"a script":          {plan.String(script + "reboot\n"), plan.String(script + "halt\n"), []report.Part{{Where: "line = 4", Before: `"reboot\n"`, After: `"halt\n"`}}},
		"only line endings": {plan.String(script), plan.String(strings.ReplaceAll(script, "\n", "\r\n")), nil},
		"only order":        {rules(web, open), rules(open, web), nil},
		"only layout":       {policy(`"Action":"a"`), policy(` "Action": "a"`), nil},
		"short":             {valueOf(t, `["a","b"]`), valueOf(t, `["a"]`), nil},
		"unknown":           {rules(web), plan.Unknown(), nil},
	} {
		if diff := cmp.Diff(test.want, differingParts(test.before, test.after, &secret.Set{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestPartsShowNoSecret(t *testing.T) {
	secrets := &secret.Set{}
	secrets.Add("canary<1>")
	secrets.Add("k9z")
	secrets.Add("canary one\ncanary two")
	document := func(fields string) plan.Value {
		return plan.String(`{"description":"long enough to be narrowed",` + fields + `}`)
	}
	block := func(value plan.Value) plan.Value {
		return plan.List(plan.Object(map[string]plan.Value{"name": plan.String("long enough to be narrowed"), "value": value}))
	}
	marked, public := plan.Sensitive(plan.String("canary marked")), plan.String(strings.Repeat("public ", 10))
	indented := "kind: Job\nscript: |-\n  canary one\n  canary two\n"
	for name, sides := range map[string][2]plan.Value{
		"escaped in JSON":      {document(`"a":"canary before"`), document(`"a":"canary\u003c1\u003e"`)},
		"as a key":             {document(`"a":1`), document(`"a":1,"canary\u003c1\u003e":1`)},
		"short":                {document(`"a":["b"]`), document(`"a":["k9z"]`)},
		"by its pair's name":   {document(`"env":[]`), document(`"env":[{"value":"canary","name":"DB_PASSWORD"}]`)},
		"as a landmark":        {document(`"a":[{"b":"k9z","c":1,"name":"n"}]`), document(`"a":[{"b":"k9z","c":2,"name":"n"}]`)},
		"indented in YAML":     {plan.String("kind: Job\nscript: canary before\n"), plan.String(indented)},
		"YAML and other text":  {plan.String("#!/bin/sh\ncanary before\n"), plan.String(indented)},
		"marked on one side":   {block(plan.String("canary before")), block(marked)},
		"in a marked's place":  {plan.List(public, plan.String("canary before")), plan.List(public, marked)},
		"marked in each block": {block(plan.Sensitive(plan.String("canary before"))), block(marked)},
	} {
		shown := fmt.Sprint(differingParts(sides[0], sides[1], secrets))
		if shown == "[]" || strings.Contains(shown, "canary") || strings.Contains(shown, "k9z") {
			t.Errorf("%s: %s", name, shown)
		}
	}
}
