package audit_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planblame/planblame/internal/audit"
	"github.com/planblame/planblame/internal/config"
	"github.com/planblame/planblame/internal/fix"
	"github.com/planblame/planblame/internal/plan"
	"github.com/planblame/planblame/internal/plan/planjson"
	"github.com/planblame/planblame/internal/provider/facts"
	"github.com/planblame/planblame/internal/report"
	"github.com/planblame/planblame/internal/secret"
)

const forced = facts.ReplacementForced

var (
	held     = facts.Argument{Optional: true, Replacement: forced, DefaultKind: facts.DefaultValue, Default: plan.String("s")}
	fillable = facts.Argument{Optional: true, Replacement: forced, DefaultKind: facts.DefaultNone}
	onlySize = facts.Resource{"size": held}
)

// stored spells a resource of a state file, with an instance for each JSON object.
func stored(address string, attributes ...string) string {
	parsed, _ := plan.Address(address).Parse()
	var instances []string
	for i, values := range attributes {
		key := ""
		if len(attributes) > 1 {
			key = fmt.Sprintf(`"index_key": %d,`, i)
		}
		instances = append(instances, fmt.Sprintf(`{%s "attributes": %s}`, key, values))
	}
	module := ""
	if prefix := parsed.Module.Prefix(); prefix != "" {
		module = fmt.Sprintf(`"module": %q,`, strings.TrimSuffix(prefix, "."))
	}
	return fmt.Sprintf(`{%s "mode": "managed", "type": %q, "name": %q, "instances": [%s]}`, module, parsed.Type, parsed.Name, strings.Join(instances, ","))
}

// evidence gives every resource the same facts. Both module folders hold one x_a.a.
func evidence(t *testing.T, source string, known facts.Resource, resources ...string) (audit.Evidence, *config.Worlds) {
	t.Helper()
	module := []byte("resource \"x_a\" \"a\" {\n}\n")
	loaded, err := config.Load(&config.Overlay{Contents: map[string][]byte{"main.tf": []byte(source), "m/main.tf": module, "../m/main.tf": module}}, config.Options{Parser: &config.Parser{}})
	check(t, err)
	state, err := planjson.ReadState([]byte(`{"version": 4, "resources": [` + strings.Join(resources, ",") + `]}`))
	check(t, err)
	inputs, err := loaded.Inputs(nil)
	check(t, err)
	worlds := config.WorldsOf(&plan.Plan{State: state})
	e := audit.Evidence{Now: config.NewEvaluator(loaded, inputs, worlds.At(config.Refreshed)), State: state, Secrets: &secret.Set{}, Facts: map[plan.Address]facts.Resource{}}
	e.Secrets.Add("S3CR3T-canary")
	for address := range state.Objects {
		e.Facts[address.Block()] = known
	}
	return e, worlds
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestKinds(t *testing.T) {
	const others = `
data "x_image" "newest" { most_recent = true }
data "x_image" "named" { name = "a" }
data "x_image" "waiting" { depends_on = [x_b.b] }
data "x_image" "chained" { name = data.x_image.newest.name }
data "x_iam_policy_document" "fixed" { text = "a" }
resource "x_b" "b" {}
`
	known := facts.Resource{
		"image": fillable, "note": {Optional: true, Replacement: facts.ReplacementInPlace, DefaultKind: facts.DefaultNone},
		"disk": {Optional: true, Computed: true, Block: true, Nested: true, Type: "list", Replacement: forced}, "disk.size": held,
	}
	for body, want := range map[string]string{
		``:                                              "image open-to-fill",
		`image = null`:                                  "image open-to-fill",
		`lifecycle { ignore_changes = [image] }`:        "",
		"image = \"a\"\nnote = timestamp()":             "",
		`image = "a-${uuid()}"`:                         "image unstable-function uuid()",
		`image = path.cwd`:                              "image machine-dependent path.cwd",
		`image = data.x_image.newest.id`:                "image moving-lookup data.x_image.newest",
		`image = data.x_image.chained.id`:               "image moving-lookup data.x_image.newest",
		`image = data.x_image.named.id`:                 "image lookup data.x_image.named",
		`image = data.x_image.waiting.id`:               "image deferred-read data.x_image.waiting",
		`image = data.x_iam_policy_document.fixed.json`: "",
		"image = \"a\"\ndisk {}":                        "disk[0].size provider-default",
		"image = \"a\"\ndisk { size = \"s\" }":          "",
	} {
		e, _ := evidence(t, "resource \"x_a\" \"a\" {\n"+body+"\n}\n"+others, known, stored("x_a.a", `{"disk": [{"size": "s"}]}`))
		var got []string
		for _, risk := range audit.Find(e) {
			got = append(got, risk.Argument, string(risk.Kind), risk.Source)
		}
		if got := strings.TrimSpace(strings.Join(got, " ")); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestRankingAndFolding(t *testing.T) {
	want := []string{"x_disk.data", "x_z.needed", "x_a.a", "x_a.b", "x_a.c", "x_a.careful"}
	var source string
	var resources []string
	for _, address := range want {
		source += fmt.Sprintf("resource %s {\nlifecycle { create_before_destroy = %t }\n}\n", strings.Replace(address, ".", " ", 1), address == "x_a.careful")
		resources = append(resources, stored(address, `{"size": "s"}, "dependencies": ["x_z.needed"]`))
	}
	e, _ := evidence(t, source, onlySize, resources...)
	risks := audit.Find(e)
	var got []string
	for _, risk := range risks {
		got = append(got, risk.Address)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, all := range []bool{false, true} {
		var text strings.Builder
		check(t, report.WriteAudit(&text, audit.Outcome(risks, nil, nil, nil), "text", all, report.Options{}))
		tooWide := slices.ContainsFunc(strings.Split(text.String(), "\n"), func(line string) bool { return len(line) > 80 })
		if strings.Contains(text.String(), "x_a.careful: 1 argument") == all || tooWide {
			t.Errorf("with all = %t:\n%s", all, &text)
		}
	}
}

func TestTheTextShowsOnlyWhatCallsForAction(t *testing.T) {
	known := facts.Resource{"size": held, "image": fillable, "stamp": fillable, "zone": fillable,
		"spot": {Optional: true, Replacement: forced, DefaultKind: facts.DefaultValue, Default: plan.Bool(false)}}
	const source = "data \"x_zone\" \"z\" {}\nresource \"x_a\" \"a\" {\nstamp = timestamp()\nzone = data.x_zone.z.id\n}\n"
	e, _ := evidence(t, source, known, stored("x_a.a", `{"size": "s", "spot": false}`))
	for _, all := range []bool{false, true} {
		var text strings.Builder
		check(t, report.WriteAudit(&text, audit.Outcome(audit.Find(e), nil, nil, nil), "text", all, report.Options{}))
		for word, want := range map[string]bool{"stamp,": true, "size =": true, "image": all, "spot": all, "zone,": all, "3 remote risks": !all} {
			if strings.Contains(text.String(), word) != want {
				t.Errorf("with all = %t, %q should show: %t\n%s", all, word, want, &text)
			}
		}
	}
}

func TestPins(t *testing.T) {
	const one, two = "resource \"x_a\" \"a\" {\n}\n", "resource \"x_a\" \"a\" {\n  count = 2\n}\n"
	const small, large = `{"size": "s"}`, `{"size": "l"}`
	for name, c := range map[string]struct {
		source    string
		resources []string
		reason    string
	}{
		"alike":     {two, []string{stored("x_a.a", large, large)}, ""},
		"different": {two, []string{stored("x_a.a", small, large)}, "different values"},
		"two calls": {"module a { source = \"./m\" }\nmodule b { source = \"./m\" }", []string{stored("module.a.x_a.a", small), stored("module.b.x_a.a", large)}, "different values"},
		"shared":    {`module a { source = "../m" }`, []string{stored("module.a.x_a.a", small)}, "other configurations"},
		"empty":     {one, []string{stored("x_a.a", `{"size": ""}`)}, "no value"},
		"secret":    {one, []string{stored("x_a.a", `{"size": "a S3CR3T-canary"}`)}, "secret"},
	} {
		t.Run(name, func(t *testing.T) {
			e, worlds := evidence(t, c.source, onlySize, c.resources...)
			risks := audit.Find(e)
			pins, left := audit.Pins(e, risks, worlds)
			var text strings.Builder
			check(t, report.WriteAudit(&text, audit.Outcome(risks, pins, left, nil), "text", true, report.Options{}))
			if len(pins)+len(left) != 1 || (len(pins) == 1) != (c.reason == "") || strings.Contains(text.String(), "S3CR3T") {
				t.Fatal(text.String())
			}
			if c.reason != "" {
				if !strings.Contains(left[0].Reason, c.reason) {
					t.Errorf("the reason is %q", left[0].Reason)
				}
				return
			}
			contents, err := fix.Apply(e.Now.Config.Files, pins[0].Edits)
			if written := string(contents["main.tf"]); err != nil || strings.Count(written, `size = "l"`) != 1 || len(audit.Without(risks, pins)) > 0 {
				t.Errorf("%v\n%s", err, written)
			}
		})
	}
}
