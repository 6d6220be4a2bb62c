package planjson_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
	"pgregory.net/rapid"

	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
)

func TestReadAgreesWithTerraformJSON(t *testing.T) {
	paths, _ := filepath.Glob("../../../testdata/cases/*/plan*.json")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		var oracle tfjson.Plan
		plans, err := planjson.Read(bytes.NewReader(content))
		if err != nil || oracle.UnmarshalJSON(content) != nil {
			t.Fatalf("%s: %v", path, err)
		}
		want := slices.DeleteFunc(oracle.ResourceChanges, func(c *tfjson.ResourceChange) bool { return c.Mode != "managed" || c.Change.Actions.NoOp() })
		if got := plans[0]; len(got.Changes) != len(want) || len(got.Drift) != len(oracle.ResourceDrift) || got.Partial {
			t.Fatalf("%s: %d changes, want %d; partial %t", path, len(got.Changes), len(want), got.Partial)
		}
		for i, got := range plans[0].Changes {
			encoded, _ := json.Marshal(want[i].Change.Before)
			before, _ := planjson.ParseValue(encoded)
			if string(got.Address) != want[i].Address || (got.Action == plan.Replace) != want[i].Change.Actions.Replace() ||
				len(got.Forcing) != len(want[i].Change.ReplacePaths) || !got.Before.Equal(before) {
				t.Errorf("%s: %s differs from the oracle's", path, got.Address)
			}
			for name, value := range before.Fields() {
				if object := plans[0].State.Object(got.Address); !object.Source.Field(name).Equal(value) {
					t.Errorf("%s: the state's %s of %s differs", path, name, got.Address)
				}
			}
		}
	}
}

const sample = `{"format_version":"0.1","terraform_version":"0.12.31","planned_values":{},
"resource_changes":[{"address":"module.m.t.n[1]","mode":"managed","change":{"actions":["create","delete"],
 "before":{"n":9007199254740993,"l":[1]},"after":{"l":[null]},"after_unknown":{"n":true,"l":[true]},"before_sensitive":{"l":true}}}],
"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[{"address":"t.n","index":1,"tainted":true,"values":{"a":{"id":"inner"},"id":"outer"}}],"address":"module.m"}]}}}}`

func TestFieldIsNotFooledByWhatLooksLikeItsName(t *testing.T) {
	for _, decoy := range []string{`"a\"id":"inner"`, `"a":"{\"id\":\"inner\"}"`, `"a":[{"id":"}"}]`} {
		plans, err := planjson.Read(strings.NewReader(strings.Replace(sample, `"a":{"id":"inner"}`, decoy, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if id := plans[0].State.Object(plans[0].Changes[0].Address).Source.Field("id").Text(); id != "outer" {
			t.Errorf("after %s, id = %q", decoy, id)
		}
	}
}

func TestReadOldPlan(t *testing.T) {
	plans, err := planjson.Read(strings.NewReader(sample))
	if err != nil {
		t.Fatal(err)
	}
	c := plans[0].Changes[0]
	if got := c.Before.String() + c.After.String(); got != "{ l = (sensitive value), n = 9007199254740993 }{ l = [(known after apply)], n = (known after apply) }" {
		t.Errorf("got %s", got)
	}
	if id := plans[0].State.Object(c.Address).Source.Field("id").Text(); !c.CreateFirst || c.Reason != plan.Tainted || id != "outer" {
		t.Errorf("create first %t, reason %q, id %q", c.CreateFirst, c.Reason, id)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample)
	f.Add(`{"version":4,"resources":[{"instances":[{"attributes":{"a":1}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		plans, err := planjson.Read(strings.NewReader(text))
		if (err == nil) == (len(plans) == 0) {
			t.Fatalf("%d plans with error %v", len(plans), err)
		}
		for _, p := range plans {
			for _, change := range p.Changes {
				change.Differences()
			}
			for _, object := range p.State.Objects {
				object.Source.Values()
				object.Source.Secrets()
			}
		}
		_, _ = planjson.ReadState([]byte(text))
	})
}

func TestPlannedValuesMayHoldAnythingInAnyChunks(t *testing.T) {
	text := strings.Replace(sample, `"planned_values":{}`, `"planned_values" : {"a":"}\\","b":["\"}{",{"c":"`+strings.Repeat(`\\\"}`, 40_000)+`"}]}`, 1)
	for _, r := range []io.Reader{strings.NewReader(text + text), iotest.OneByteReader(strings.NewReader(text + text))} {
		if plans, err := planjson.Read(r); err != nil || len(plans) != 2 || len(plans[1].Changes) != 1 {
			t.Errorf("%d plans: %v", len(plans), err)
		}
	}
	if _, err := planjson.Read(strings.NewReader(text[:1000])); err == nil || !strings.Contains(err.Error(), "cut off") {
		t.Errorf("cut off inside planned_values: %v", err)
	}
}

func TestAProvidersHostNamesNoEngine(t *testing.T) {
	plans, err := planjson.Read(strings.NewReader(`{"format_version": "1.2", "terraform_version": "1.11.5", "planned_values": {}, "resource_changes": [
		{"address": "a_b.c", "mode": "managed", "provider_name": "registry.terraform.io/hashicorp/a", "change": {"actions": ["create"], "after": {}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if p := plans[0]; p.Engine != "" || len(p.Changes) != 1 {
		t.Errorf("the engine is %q, with %d changes", p.Engine, len(p.Changes))
	}
}

func TestALargeStateKeepsEveryValueAndSecret(t *testing.T) {
	const objects = 3000
	var resources []string
	for i := range objects {
		resources = append(resources, fmt.Sprintf(`{"address":"t%d.n%d","type":"t%[1]d","values":{"disk":[{"id":"inner","key":"k-%[2]d"},{"key":""}],"filler":%[3]q,"id":"id-%[2]d"},
			"sensitive_values":{"disk":[{"key":true},{"key":true}]}}`, i%3, i, strings.Repeat("f", 1000)))
	}
	plans, err := planjson.Read(strings.NewReader(`{"planned_values":{},"prior_state":{"values":{"root_module":{"resources":[` + strings.Join(resources, ",") + `]}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for i := range objects {
		source := plans[0].State.Object(plan.Address(fmt.Sprintf("t%d.n%d", i%3, i))).Source
		id, key := plan.String(fmt.Sprint("id-", i)), plan.String(fmt.Sprint("k-", i))
		if source.Field("id") != id || source.Values().Field("id") != id || !slices.Equal(source.Secrets(), []plan.Value{key}) {
			t.Fatalf("object %d has the id %s, and the secrets %v", i, source.Field("id"), source.Secrets())
		}
		has := func(want string) bool { return source.HasText(func(text []byte) bool { return string(text) == want }) }
		if !has(key.Text()) || has("k-") {
			t.Fatalf("object %d has other texts", i)
		}
	}
}

func TestValuesAreSkippedToTheirEndWhateverTheyHold(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	text := rapid.StringOf(rapid.RuneFrom([]rune(`{}"\[]a é`)))
	rapid.Check(t, func(t *rapid.T) {
		inner, _ := json.Marshal(rapid.MapOf(text, rapid.MapOf(text, text)).Draw(t, "inner"))
		document := strings.Replace(sample, `"planned_values":{}`, `"planned_values":`+string(inner), 1)
		plans, err := planjson.Read(strings.NewReader(strings.Replace(document, `{"id":"inner"}`, string(inner), 1)))
		if err != nil {
			t.Fatal(err)
		}
		if id := plans[0].State.Object(plans[0].Changes[0].Address).Source.Field("id").Text(); id != "outer" {
			t.Fatalf("id = %q", id)
		}
	})
}
